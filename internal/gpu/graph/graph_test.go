package graph

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

var square = Size{Width: 16, Height: 16} // 1 KiB of RGBA8.

// filter declares a pass that reads some images and makes another.
func filter(g *Graph, name string, queue gpu.Queue, inputs ...Image) Image {
	p := g.Compute(name, noShader, queue)
	p.Sample(inputs...)
	return p.Create(name, gpu.RGBA8, square)
}

// show declares a pass that makes an output from some images.
func show(g *Graph, inputs ...Image) {
	p := g.Compute("show", noShader, Main)
	p.Sample(inputs...)
	g.Output(p.Write(g.Image("screen", gpu.RGBA8, square, Persistent)))
}

func TestPassesThatLeadToNoOutputAreDropped(t *testing.T) {
	g := &Graph{}
	base := filter(g, "base", Main)
	filter(g, "end of an unread chain", Main, filter(g, "start of an unread chain", Async, base))
	replaced := filter(g, "replaced before it is read", Main)
	replaced = g.Compute("replacement", noShader, Main).Write(replaced)

	previous, current := g.ImageHistory("read", gpu.RGBA8, square)
	g.Compute("read in the next frame", noShader, Main).Write(current)
	_, current = g.ImageHistory("unread", gpu.RGBA8, square)
	g.Compute("read in no frame", noShader, Main).Write(current)

	cache := g.Image("cache", gpu.RGBA8, square, Persistent)
	show(g, base, replaced, previous, cache)
	g.Compute("fills the cache for the next frame", noShader, Main).Write(cache)

	p := compile(t, g, true)
	var steps, targets []string
	for _, s := range p.steps {
		steps = append(steps, s.name)
	}
	for _, target := range p.Targets() {
		targets = append(targets, target.Name)
	}
	if want := []string{"base", "replacement", "read in the next frame", "show", "fills the cache for the next frame"}; !slices.Equal(steps, want) {
		t.Errorf("the steps are %q, want %q", steps, want)
	}
	if want := []string{"base", "replaced before it is read", "read", "read (previous)", "cache", "screen"}; !slices.Equal(targets, want) {
		t.Errorf("the targets are %q, want %q", targets, want)
	}
}

func TestMistakesInDeclarationsAreNamed(t *testing.T) {
	pass := func(g *Graph) *Pass { return g.Compute("culprit", noShader, Main) }
	blank := func(g *Graph) Image { return g.Image("blank", gpu.RGBA8, square, Transient) }
	array := func(g *Graph) Image { return g.NewImage("array", pyramids, Transient) }
	for _, c := range []struct {
		want    string
		declare func(*Graph)
	}{
		{"a level or a layer that array does not have", func(g *Graph) { pass(g).Store(array(g).Level(3)) }},
		{"a level or a layer that array does not have", func(g *Graph) { pass(g).Write(array(g).Level(0).Layer(-1)) }},
		{"a level or a layer that volume does not have", func(g *Graph) { pass(g).Sample(g.NewImage("volume", volume, Persistent).Layer(0)) }},
		{"culprit writes 3 levels of array at once", func(g *Graph) { pass(g).Write(array(g)) }},
		{"culprit draws to array, and a target must be 2D", func(g *Graph) { g.Raster("culprit").Draw(array(g).Level(0), gpu.Clear) }},
		{"culprit selects a part of a texture", func(g *Graph) { pass(g).Sample(Texture(&gpu.Binding{}).Level(1)) }},
		{"host has no layout to be left in", func(g *Graph) { g.ImportImage("host", pyramids, new(*gpu.Image), gpu.Undefined, gpu.Undefined) }},
		{"culprit reads array before anything writes it", func(g *Graph) {
			m := clearTo(g, array(g).Levels(0, 2), 0)
			pass(g).Sample(m)
		}},
		{"culprit writes array and uses it a second time", func(g *Graph) {
			m, p := clearTo(g, array(g), 0), pass(g)
			p.Sample(m.Layer(1))
			p.Write(m.Level(1))
		}},
		{"culprit uses a resource that was never declared", func(g *Graph) { pass(g).Sample(Image{}) }},
		{"culprit uses a resource that was never declared", func(g *Graph) { g.Raster("culprit").Draw(Image{}, gpu.Clear) }},
		{"culprit reads blank before anything writes it", func(g *Graph) { pass(g).Sample(blank(g)) }},
		{"culprit reads blank before anything writes it", func(g *Graph) { pass(g).Modify(blank(g)) }},
		{"culprit reads blank before anything writes it", func(g *Graph) { g.Raster("culprit").Draw(blank(g), gpu.Keep) }},
		{"culprit draws, and is not a raster pass", func(g *Graph) { pass(g).Draw(blank(g), gpu.Clear) }},
		{"culprit has nothing to record", func(g *Graph) { g.Raster("culprit").Draw(blank(g), gpu.Clear) }},
		{"culprit has nothing to record, and no threads", func(g *Graph) { pass(g).CreateBuffer("counts", 16) }},
		{"the output a is transient", func(g *Graph) { g.Output(filter(g, "a", Main)) }},
		{"an output is never written", func(g *Graph) { g.Output(Image{}) }},
		{"an output is never written", func(g *Graph) { g.Output(g.Image("a", gpu.RGBA8, square, Persistent)) }},
		{"culprit writes a and uses it a second time", func(g *Graph) {
			a, p := filter(g, "a", Main), pass(g)
			p.Sample(a)
			p.Write(a)
		}},
		{"culprit uses a version of a that has been overwritten", func(g *Graph) {
			a := filter(g, "a", Main)
			g.Compute("b", noShader, Main).Modify(a)
			pass(g).Sample(a)
		}},
		{"culprit writes a (previous), which belongs to the last frame", func(g *Graph) {
			previous, _ := g.ImageHistory("a", gpu.RGBA8, square)
			pass(g).Write(previous)
		}},
		{"culprit uses a after a does, and was declared before it", func(g *Graph) {
			p := pass(g)
			p.Sample(filter(g, "a", Main))
		}},
		{"culprit uses a after b does, and was declared before it", func(g *Graph) {
			a, p := filter(g, "a", Main), pass(g)
			filter(g, "b", Main, a)
			p.Write(a)
		}},
	} {
		for _, poison := range []*float32{nil, new(float32)} {
			g := &Graph{Poison: poison}
			c.declare(g)
			_, err := g.Compile(fakeHardware{}, true)
			// With poison, the later pass that is named may be the one that poisons.
			if want, _, _ := strings.Cut(c.want, " after "); err == nil || !strings.Contains(err.Error(), want) || poison == nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("poison %v: got %v, want %q", poison != nil, err, c.want)
			}
		}
	}
}

type refusingHardware struct{ fakeHardware }

func (refusingHardware) ImageNeeds(gpu.ImageDesc) (gpu.Needs, error) {
	return gpu.Needs{}, errors.ErrUnsupported
}

func TestCompileReportsWhatTheHardwareRefuses(t *testing.T) {
	if _, err := smallFrame().Compile(refusingHardware{}, true); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestCompileLeavesTheGraphAsItWas(t *testing.T) {
	g := smallFrame()
	first := listing(compile(t, g, true))
	compile(t, g, false)
	if again := listing(compile(t, g, true)); again != first {
		t.Errorf("first:\n%s\nthen:\n%s", first, again)
	}
}

func TestAChainOfFiltersTakesTwoImagesOfMemory(t *testing.T) {
	g := &Graph{}
	m := filter(g, "0", Main)
	for i, name := range []string{"1", "2", "3", "4", "5"} {
		m = filter(g, name, gpu.Queue(i%2), m)
	}
	show(g, m)
	if got, want := compile(t, g, true).Memory(), (Memory{Transient: 2048, Unaliased: 6144, Peak: 2048, Persistent: 1024}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestChainsThatRunSideBySideShareNoMemory(t *testing.T) {
	g := &Graph{}
	left := filter(g, "left 2", Main, filter(g, "left 1", Main))
	right := filter(g, "right 2", Async, filter(g, "right 1", Async))
	show(g, left, right)
	for async, want := range map[bool]uint64{true: 4096, false: 3072} {
		if got := compile(t, g, async).Memory().Transient; got != want {
			t.Errorf("async %v: %d bytes, want %d", async, got, want)
		}
	}
}

func TestASecondReaderNeedsNoBarrier(t *testing.T) {
	g := &Graph{}
	base := filter(g, "base", Main)
	show(g, filter(g, "first", Main, base), filter(g, "second", Main, base))
	p := compile(t, g, false)
	for i, want := range []bool{true, true, false} {
		if got := slices.ContainsFunc(p.steps[i].barriers, func(b barrier) bool { return b.resource == base.index() }); got != want {
			t.Errorf("%s has a barrier for base: %v, want %v", p.steps[i].name, got, want)
		}
	}
}

func TestSizesRoundUp(t *testing.T) {
	if got, want := (Size{17, 16, true}).Divided(8), (Size{3, 2, true}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	for width := 1; width <= 1920; width++ {
		c := Context{scale: float64(width) / 1920}
		full, half, fixed := c.InUse(Size{1920, 9, true}), c.InUse(Size{960, 9, true}), c.InUse(Size{1920, 9, false})
		if full.Dx() != width || half.Dx() != (width+1)/2 || fixed.Dx() != 1920 || full.Dy() != 9 {
			t.Fatalf("at width %d: full %v, half %v, fixed %v", width, full, half, fixed)
		}
	}
}
