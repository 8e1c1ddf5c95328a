package graph

import (
	"fmt"
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

// twoViews declares a chain of passes twice. Each view's count adds to one buffer, and its last pass writes one image.
func twoViews(disjoint bool) *Graph {
	g := &Graph{}
	total, screen := g.Buffer("total", 64, Persistent), g.Image("screen", gpu.RGBA8, row, Persistent)
	for view := range 2 {
		g.Prefix = fmt.Sprint(view, " ")
		drawn := g.Compute("draw", noShader, Main).Write(g.Image("drawn", gpu.RGBA8, row, Transient))
		p := g.Compute("count", noShader, Async)
		p.Sample(drawn)
		counted := p.Write(g.Image("counted", gpu.RGBA8, row, Transient))
		if total = p.StoreBuffer(total, true); disjoint {
			p.Disjoint()
		}
		p = g.Compute("show", noShader, Main)
		p.Sample(counted)
		screen = p.Store(screen)
	}
	g.Output(screen)
	return g
}

func TestNamesakesShareAStepUnlessOneMustFollow(t *testing.T) {
	for disjoint, want := range map[bool][]string{
		false: {"draw", "0 count", "0 show", "1 count", "1 show"},
		true:  {"draw", "count", "0 show", "1 show"},
	} {
		p, err := twoViews(disjoint).Compile(fakeHardware{}, true)
		succeed(t, err)
		var got []string
		for _, s := range p.steps {
			got = append(got, s.name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the steps are %q, want %q", got, want)
		}
		if m := p.Memory(); m.Transient != m.Unaliased && disjoint {
			t.Errorf("targets that are in use together share memory: %+v", m)
		}
		succeed(t, check(p))
	}
}
