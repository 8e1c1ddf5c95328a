package host

import (
	"regexp"
	"testing"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/settings"
)

// A CPU device has one queue, so this looks at the plan for a device that has two.
func TestAnAsyncCustomPassTakesItsClearsAndCopiesToTheComputeQueue(t *testing.T) {
	sums := hostpass.Binding{Resource: &hostpass.Resource{Name: "Sums", Bytes: 4}, Access: hostpass.Modify}
	color := hostpass.Binding{Resource: hostpass.Resolved.Resource(), Access: hostpass.Modify}
	pass := func(name string, async bool) hostpass.Pass {
		return hostpass.Pass{Name: name, At: hostpass.AfterTAA, Code: name, Shader: &gpu.Shader{}, Bindings: []hostpass.Binding{sums, color}, Async: async}
	}
	config := frame.Config{Settings: settings.Neutral(), ViewConfig: frame.ViewConfig{
		Width: 8, Height: 8, Custom: &hostpass.Set{Passes: []hostpass.Pass{pass("async", true), pass("inline", false)}},
	}}
	var g *graph.Graph
	new(frame.Context).Declare(nil, config, func(b *frame.Builder) {
		g, b.Common.LastExposure = b.Graph, b.Zeros()
		resolved := g.Compute("taa", "taa", graph.Main).Write(g.Image("Resolved", gpu.RGBA16F, b.OutputSize, graph.Persistent))
		Begin(b).Add(hostpass.AfterTAA, &frame.Surfaces{}, &resolved)
		present := g.Compute("present", "present", graph.Main)
		present.Sample(resolved)
		g.Output(present.Write(g.Image("Output", gpu.RGBA8, b.OutputSize, graph.Persistent)))
	})
	plan, err := g.Compile(rendertest.NoMemory{}, true)
	rendertest.Check(t, err)
	lane := func(name string) string {
		match := regexp.MustCompile(` y="(\d+)"[^>]*>` + name + `<`).FindSubmatch(plan.SVG())
		if match == nil {
			t.Fatalf("the plan has no %s", name)
		}
		return string(match[1])
	}
	for name, async := range map[string]bool{"clear Sums": true, "async-copy": true, "async": true, "inline": false} {
		if (lane(name) != lane("taa")) != async {
			t.Errorf("%s is on the wrong queue", name)
		}
	}
}
