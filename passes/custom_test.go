package passes

import (
	"regexp"
	"testing"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/hostpass"
)

type anyHardware struct{}

func (anyHardware) ImageNeeds(gpu.ImageDesc) (gpu.Needs, error) {
	return gpu.Needs{Size: 256, Align: 256}, nil
}

func (anyHardware) BufferNeeds(gpu.BufferDesc) (gpu.Needs, error) {
	return gpu.Needs{Size: 256, Align: 256}, nil
}

// A CPU device has one queue, so this looks at the plan for a device that has two.
func TestAnAsyncCustomPassTakesItsClearsAndCopiesToTheComputeQueue(t *testing.T) {
	sums := hostpass.Binding{Resource: &hostpass.Resource{Name: "Sums", Bytes: 4}, Access: hostpass.Modify}
	color := hostpass.Binding{Resource: hostpass.Resolved.Resource(), Access: hostpass.Modify}
	pass := func(name string, async bool) hostpass.Pass {
		return hostpass.Pass{Name: name, At: hostpass.AfterTAA, Code: name, Shader: &gpu.Shader{}, Bindings: []hostpass.Binding{sums, color}, Async: async}
	}
	size := graph.Size{Width: 8, Height: 8}
	f := &frame{sceneSize: size, outputSize: size}
	f.Custom = &hostpass.Set{Passes: []hostpass.Pass{pass("aside", true), pass("inline", false)}}
	g := &f.graph
	f.inputs.constants, f.inputs.lastExposure = g.Buffer("Constants", 4, graph.Persistent), g.Buffer("Exposure", 4, graph.Persistent)
	f.hosted = f.customFrame()
	resolved := g.Compute("taa", "taa", graph.Main).Write(g.Image("Resolved", gpu.RGBA16F, size, graph.Persistent))
	f.customPasses(hostpass.AfterTAA, &surfaces{}, &resolved)
	present := g.Compute("present", "present", graph.Main)
	present.Sample(resolved)
	g.Output(present.Write(g.Image("Output", gpu.RGBA8, size, graph.Persistent)))
	plan, err := g.Compile(anyHardware{}, true)
	if err != nil {
		t.Fatal(err)
	}
	lane := func(name string) string {
		match := regexp.MustCompile(` y="(\d+)"[^>]*>` + name + `<`).FindSubmatch(plan.SVG())
		if match == nil {
			t.Fatalf("the plan has no %s", name)
		}
		return string(match[1])
	}
	for name, async := range map[string]bool{"clear Sums": true, "aside-copy": true, "aside": true, "inline": false} {
		if (lane(name) != lane("taa")) != async {
			t.Errorf("%s is on the wrong queue", name)
		}
	}
}
