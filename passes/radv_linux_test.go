package passes

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/passes/internal/fluid"
	"github.com/keel/keel/settings"
)

// withEveryEffect turns on what campaign leaves off, so that a new effect needs no entry here.
func withEveryEffect() settings.Settings {
	s := settings.Campaign()
	for _, info := range settings.All() {
		if info.Default == "off" || info.Default == "0" {
			_, _ = s.Set(info.Name, "on"), s.Set(info.Name, "1") // One of them suits a switch or a strength.
		}
	}
	return s
}

// everyConfig has each choice on which a shader or one of its constants depends.
func everyConfig() (all []frame.Config) {
	withoutGI := settings.Campaign()
	withoutGI.GI = false
	for _, geometry := range []settings.Geometry{settings.RasterGeometry, settings.ComputeGeometry} {
		for _, view := range []uint32{spirv.ViewFinal, spirv.ViewNits, spirv.ViewOccluded} {
			for _, s := range []settings.Settings{withEveryEffect(), withoutGI, settings.Multiplayer(), settings.Classic()} {
				s.Geometry, s.Scopes, s.TAA = geometry, view == spirv.ViewNits, s.SSR
				all = append(all, frame.Config{Settings: s, ViewConfig: frame.ViewConfig{Width: 64, Height: 64, Outputs: 1<<(spirv.EncodeScRGB+1) - 1, Shown: view}})
			}
		}
	}
	several := frame.Viewports{Others: 2, Each: [frame.MaxViews]frame.Viewport{{Size: image.Pt(32, 32)}, {Role: frame.InMirror}, {Role: frame.InTexture}}}
	supersampled := settings.Campaign()
	supersampled.Supersample = 2
	all = append(all, frame.Config{Settings: supersampled, ViewConfig: frame.ViewConfig{Width: 64, Height: 64, Outputs: 1}, Viewports: several})
	for _, bakes := range []bool{false, true} {
		all = append(all, frame.Config{Settings: settings.Neutral(), ViewConfig: frame.ViewConfig{Width: 64, Height: 64, Outputs: 1, Reference: true, Bakes: bakes}})
	}
	return all
}

func startEveryPipeline(t *testing.T, device *gpu.Device, traits frame.Traits) {
	for _, config := range everyConfig() {
		plan := (&frame.Context{Scene: &gpuscene.Scene{}}).Declare(device, config, declare)
		_, err := plan.Compile(device, rendertest.NoMemory{}) // RADV's null device crashes when asked what an image needs.
		rendertest.Check(t, err)
		plan.Materials.Start(device, frame.MaterialKey{Traits: traits})
		for permutation := range uint32(spirv.FluidPermutations) {
			device.StartPipeline(fluid.Pipeline(permutation))
		}
	}
	// No plan has the rest.
	read := func(path string) string {
		code, err := os.ReadFile(path + ".spv")
		rendertest.Check(t, err)
		return string(code)
	}
	for _, path := range []string{"internal/host/spv/custom_frame", "internal/host/spv/copy", "../internal/render/prefilter/spv/cube_tree"} {
		device.StartPipeline(gpu.PipelineDesc{Name: path, Compute: read(path + ".comp")})
	}
	device.StartPipeline(gpu.PipelineDesc{
		Name: "copy-depth", Vertex: read("internal/host/spv/screen.vert"), Fragment: read("internal/host/spv/copy_depth.frag"), Targets: gpu.Targets{Depth: gpu.D32F},
	})
}

// isNeeded reports whether a module is the plain one of its shader, or the one with all of some traits.
func isNeeded(path string, traits frame.Traits) bool {
	source, rest, _ := strings.Cut(path, ".comp.")
	others, _ := filepath.Glob(source + ".comp.*.spv")
	isFullest := !slices.ContainsFunc(others, func(other string) bool { return len(other) > len(path) })
	return rest == "" || rest == "spv" || isFullest && traits&frame.ShapedLights != 0
}

// mostRegisters is what a shader may take on Navi 21. With 128, four waves share a SIMD, and with 256 two.
func mostRegisters(desc gpu.PipelineDesc) uint64 {
	if desc.Name == "path-trace" || desc.Name == "bake" {
		return 256
	}
	return 128
}

// On Navi 21 none may spill, or take more than its registers. With -v, this prints each shader's registers.
func TestEveryPipelineCompilesOnRADV(t *testing.T) {
	slow.Test(t)
	manifests, _ := filepath.Glob("/usr/share/vulkan/icd.d/radeon_icd*.json")
	binaries, _ := filepath.Glob("internal/*/spv/*.spv")
	shared, _ := filepath.Glob("../internal/*/*/spv/*.spv")
	binaries = append(binaries, shared...)
	driver := cmp.Or(os.Getenv("KEEL_RADV"), strings.Join(manifests, ":"))
	if driver == "" || len(binaries) == 0 {
		t.Fatal("RADV is missing; install mesa-vulkan-drivers, or name its manifest in KEEL_RADV")
	}
	t.Setenv("VK_DRIVER_FILES", driver)
	// The variants for shaped lights and lobes take long, so one family has them.
	for family, traits := range map[string]frame.Traits{"polaris10": frame.Baked, "navi21": frame.Baked | frame.ShapedLights | frame.Lobes} {
		t.Run(family, func(t *testing.T) {
			t.Setenv("RADV_FORCE_FAMILY", family)
			device, err := gpu.Open(gpu.Options{Name: family, CompileOnly: true})
			if err != nil {
				t.Fatal(err)
			}
			startEveryPipeline(t, device, traits)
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
					if registers, spilled := s.Counts["VGPRs"], s.Counts["Spilled VGPRs"]; family == "navi21" && (registers > mostRegisters(desc) || spilled > 0) {
						t.Errorf("%s %v takes %d registers of its %d, and spills %d", desc.Name, desc.Constants, registers, mostRegisters(desc), spilled)
					}
					lines[fmt.Sprintf("%-24s %v %-16s %3d VGPRs, %3d SGPRs, %d spilled", desc.Name, desc.Constants, s.Stage, s.Counts["VGPRs"], s.Counts["SGPRs"], s.Counts["Spilled VGPRs"])] = true
				}
			}
			t.Logf("%s, %s:\n%s", device.Name, device.Driver, strings.Join(slices.Sorted(maps.Keys(lines)), "\n"))
			for _, path := range binaries {
				if code, _ := os.ReadFile(path); !compiled[string(code)] && isNeeded(path, traits) {
					t.Errorf("no pipeline has %s", filepath.Base(path))
				}
			}
			if err := device.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}
