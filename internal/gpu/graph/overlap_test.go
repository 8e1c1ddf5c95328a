package graph

import (
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

func TestIndependentRasterPassesHaveNoBarrierBetweenThem(t *testing.T) {
	g := &Graph{OverlapsRaster: true}
	draw := func(name string, from ...Image) Image {
		cull := g.Compute("cull-"+name, noShader, Main)
		for _, m := range from {
			cull.Sample(m)
		}
		list := cull.Write(g.Image("list of "+name, gpu.RGBA8, row, Transient))
		p := g.Raster(name)
		p.Long()
		p.Record(recordNothing)
		p.Sample(list)
		return p.Draw(g.Image(name, gpu.RGBA8, row, Transient), gpu.Clear)
	}
	late := draw("late", draw("early"))
	shadows := draw("shadows")
	p := g.Compute("light", noShader, Main)
	p.Sample(late)
	p.Sample(shadows)
	g.Output(p.Write(g.Image("screen", gpu.RGBA8, row, Persistent)))

	for async, want := range map[bool][]string{
		false: {"cull-early", "cull-shadows", "shadows", "early, at once", "cull-late", "late", "light"},
		true:  {"cull-early", "early", "cull-late", "late", "cull-shadows", "shadows", "light"},
	} {
		plan, err := g.Compile(fakeHardware{}, async)
		succeed(t, err)
		var got []string
		for _, s := range plan.steps {
			got = append(got, s.name+map[bool]string{true: ", at once"}[s.barriers == nil])
		}
		if !slices.Equal(got, want) {
			t.Errorf("the steps are %q, want %q", got, want)
		}
		succeed(t, check(plan))
	}
}
