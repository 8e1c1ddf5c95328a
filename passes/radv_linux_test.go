package passes

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/settings"
)

// noMemory stands in for RADV's null device, which crashes when asked what an image needs.
type noMemory struct{}

func (noMemory) ImageNeeds(gpu.ImageDesc) (gpu.Needs, error) {
	return gpu.Needs{Size: 1, Align: 1}, nil
}
func (noMemory) BufferNeeds(gpu.BufferDesc) (gpu.Needs, error) {
	return gpu.Needs{Size: 1, Align: 1}, nil
}

// everyConfig has each choice on which a shader or one of its constants depends.
func everyConfig() (all []drawing.Config) {
	for _, geometry := range []settings.Geometry{settings.RasterGeometry, settings.ComputeGeometry} {
		for _, view := range []uint32{spirv.ViewFinal, spirv.ViewNits, spirv.ViewOccluded} {
			for _, s := range []settings.Settings{settings.Campaign(), settings.Multiplayer(), settings.Classic()} {
				s.Geometry, s.Scopes, s.TAA = geometry, view == spirv.ViewNits, s.SSR
				all = append(all, drawing.Config{Width: 64, Height: 64, Settings: s, Outputs: 1<<len(outputFormats) - 1, View: view, Custom: &hostpass.Set{}})
			}
		}
	}
	return all
}

func startEveryPipeline(t *testing.T, device *gpu.Device) {
	r := &renderer{world: &gpuscene.Scene{}}
	for _, config := range everyConfig() {
		f := r.newFrame(device, config)
		plan, err := f.graph.Compile(noMemory{}, false)
		if err != nil {
			t.Fatal(err)
		}
		plan.StartPipelines(device)
		f.materials.startTwins(device)
		for mix := range spirv.FluidPermutations {
			device.StartPipeline(f.mixShader(mix))
		}
	}
	for _, shader := range []string{spirv.CustomFrame, spirv.Copy} { // Only a host's passes need these.
		device.StartPipeline(gpu.PipelineDesc{Name: "for custom passes", Compute: shader})
	}
}

// With -v, this prints each shader's registers.
func TestEveryPipelineCompilesOnRADV(t *testing.T) {
	manifests, _ := filepath.Glob("/usr/share/vulkan/icd.d/radeon_icd*.json")
	binaries, _ := filepath.Glob("../internal/data/spirv/bin/*.spv")
	driver := cmp.Or(os.Getenv("KEEL_RADV"), strings.Join(manifests, ":"))
	if driver == "" || len(binaries) == 0 {
		t.Fatal("RADV is missing; install mesa-vulkan-drivers, or name its manifest in KEEL_RADV")
	}
	t.Setenv("VK_DRIVER_FILES", driver)
	for _, family := range []string{"polaris10", "navi21"} {
		t.Run(family, func(t *testing.T) {
			t.Setenv("RADV_FORCE_FAMILY", family)
			device, err := gpu.Open(gpu.Options{Name: family, CompileOnly: true})
			if err != nil {
				t.Fatal(err)
			}
			startEveryPipeline(t, device)
			compiled, lines := map[string]bool{}, map[string]bool{}
			for desc, p := range device.Pipelines() {
				if err := p.Wait(); err != nil {
					t.Fatal(err)
				}
				compiled[desc.Compute], compiled[desc.Vertex], compiled[desc.Fragment] = true, true, true
				stages, err := device.Statistics(p)
				if err != nil || len(stages) == 0 || stages[0].Counts["VGPRs"] == 0 {
					t.Fatalf("%s has the statistics %v: %v", desc.Name, stages, err)
				}
				for _, s := range stages {
					lines[fmt.Sprintf("%-24s %v %-16s %3d VGPRs, %3d SGPRs, %d spilled", desc.Name, desc.Constants, s.Stage, s.Counts["VGPRs"], s.Counts["SGPRs"], s.Counts["Spilled VGPRs"])] = true
				}
			}
			t.Logf("%s, %s:\n%s", device.Name, device.Driver, strings.Join(slices.Sorted(maps.Keys(lines)), "\n"))
			for _, path := range binaries {
				if code, _ := os.ReadFile(path); !compiled[string(code)] {
					t.Errorf("no pipeline has %s", filepath.Base(path))
				}
			}
			if err := device.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}
