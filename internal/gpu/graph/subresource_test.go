package graph

import (
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

// corners declares an output with a texel for each level and layer of an array.
func corners(g *Graph, array Image) Image {
	desc := g.resources[array.index()].ImageDesc
	p := g.Compute("corners", cornersShader, Async)
	p.Sample(array)
	all := p.Write(g.Image("corners", gpu.R32F, Size{Width: desc.Levels, Height: desc.Layers}, Persistent))
	g.Output(all)
	return all
}

// pyramids have levels that are whole groups of the add shader.
var pyramids = ImageDesc{Format: gpu.R32F, Size: Size{Width: 64, Height: 32}, Levels: 3, Layers: 2}

// fillLevels makes each level of a layer from the one before it, on alternate queues.
func fillLevels(g *Graph, m Image, layer int, addend Buffer) Image {
	for level := 1; level < pyramids.Levels; level++ {
		m = add(g, gpu.Queue(level%2), m.Layer(layer).Level(level-1), addend, m.Layer(layer).Level(level))
	}
	return m
}

func TestEachLevelIsMadeFromTheLastAndTheWholeIsSampled(t *testing.T) {
	device, poison := openDevice(t), float32(-7)
	for _, poison := range []*float32{nil, &poison} {
		g := &Graph{Poison: poison}
		one, ten, m := constant(g, 1), constant(g, 10), g.NewImage("pyramids", pyramids, Transient)
		m = fillLevels(g, clearTo(g, m.Level(0).Layer(0), 100), 0, one)
		m = fillLevels(g, clearTo(g, m.Level(0).Layer(1), 200), 1, ten)
		first := corners(g, m)
		m = g.NewImage("aliased", pyramids, Transient)
		m = clearTo(g, clearTo(g, m.Levels(1, 0), 5).Level(0), 6)
		second := corners(g, m)

		r := start(t, device, g)
		if m := r.Memory(); m.Transient >= m.Unaliased && !device.AsyncCompute {
			t.Errorf("nothing is aliased: %+v", m)
		}
		runFrames(t, r, 3)
		wantTexels[float32](t, r, first, 100, 101, 102, 200, 210, 220)
		wantTexels[float32](t, r, second, 6, 5, 5)
		if n := testing.AllocsPerRun(5, func() { succeed(t, r.Run(1, false)) }); n != 0 {
			t.Errorf("%v allocations in a frame", n)
		}
	}
}

func TestAPassDrawsToOneLevelOfOneLayer(t *testing.T) {
	device := openDevice(t)
	for _, format := range []gpu.Format{gpu.R32F, gpu.D32F} {
		g, desc := &Graph{}, pyramids
		desc.Format = format
		m := clearTo(g, g.NewImage("array", desc, Transient), 0.25).Level(2).Layer(1)
		p, size := g.Raster("draw"), g.SizeOf(m)
		p.Record(func(c *Context) {
			c.Targets[0].ClearValue = 0.75
			c.BeginRaster(c.InUse(size), c.Targets)
			c.EndRaster()
		})
		all := corners(g, p.Draw(m, gpu.Clear))
		r := start(t, device, g)
		runFrames(t, r, 2)
		wantTexels[float32](t, r, all, 0.25, 0.25, 0.25, 0.25, 0.25, 0.75)
	}
}

func TestPoisonFillsOnlyTheSubresourcesThatHoldNothing(t *testing.T) {
	poison := float32(-7)
	g := &Graph{Poison: &poison}
	m := clearTo(g, g.NewImage("array", pyramids, Transient).Level(1).Layer(0), 3)
	p := g.Transfer("leaves it", Main)
	p.Record(recordNothing)
	all := corners(g, p.ClearTo(m))
	r := start(t, openDevice(t), g)
	runFrames(t, r, 2)
	wantTexels[float32](t, r, all, -7, 3, -7, -7, -7, -7)
}

var volume = ImageDesc{Format: gpu.R32F, Size: Size{Width: 4, Height: 2, DynamicWidth: true}, Depth: 5, Levels: 2}

// accumulateVolume declares a history whose two levels each gain a ramp in every frame.
func accumulateVolume(g *Graph) (previous, current Image) {
	previous, current = g.NewImageHistory("volume", volume)
	for level := range volume.Levels {
		p := g.Compute("volume", volumeShader, Async)
		p.Sample(previous.Level(level))
		current = p.Write(current.Level(level))
	}
	g.Output(current)
	return previous, current
}

func ramp(width, height, depth, times int) (texels []float32) {
	for i := range width * height * depth {
		texels = append(texels, float32(times*(1+i%width+10*(i/width%height)+100*(i/width/height))))
	}
	return texels
}

func TestAPassOverA3DImageRunsInThreeDimensions(t *testing.T) {
	g := &Graph{}
	_, total := accumulateVolume(g)
	p := g.Compute("front", volumeShader, Main).Over3D(volume.Size, 2)
	p.Sample(total)
	front := p.Store(g.NewImage("front", volume, Persistent).Level(0))
	g.Output(front)
	r := start(t, openDevice(t), g)
	runFrames(t, r, 3)
	wantTexels(t, r, total, ramp(4, 2, 5, 3)...)
	wantTexels(t, r, total.Level(1), ramp(2, 1, 2, 3)...)
	wantTexels(t, r, front, slices.Concat(ramp(4, 2, 2, 4), make([]float32, 4*2*3))...)
}

func TestACubeIsWrittenByFaceOrWholeAndSampledByDirection(t *testing.T) {
	g, desc := &Graph{}, ImageDesc{Format: gpu.R32F, Size: Size{Width: 2, Height: 2}, Levels: 2, Cube: true}
	source := g.NewImage("source", desc, Transient)
	for face := range 6 {
		source = clearTo(g, source.Layer(face), float32(10*face))
	}
	p := g.Compute("faces", facesShader, Main)
	p.Sample(source)
	faces := p.Write(g.NewImage("faces", desc, Persistent).Level(1))
	g.Output(faces)
	r := start(t, openDevice(t), g)
	runFrames(t, r, 2)
	wantTexels[float32](t, r, faces.Level(1), 11, 1, 31, 21, 51, 41)
	wantTexels[float32](t, r, faces.Level(0), 0)
}

func TestNeighbouringSubresourcesShareABarrier(t *testing.T) {
	g := &Graph{}
	m := clearTo(g, g.NewImage("array", ImageDesc{Format: gpu.R8, Size: square, Levels: 3, Layers: 4}, Transient), 0)
	show(g, g.Compute("one", noShader, Main).Write(m.Level(2).Layer(1)))
	p := compile(t, g, false)
	for step, want := range [][]gpu.Part{
		{{}},
		{{Level: 2, Levels: 1, Layer: 1, Layers: 1}},
		{{Levels: 2}, {Level: 2, Levels: 1, Layers: 1}, {Level: 2, Levels: 1, Layer: 1, Layers: 1}, {Level: 2, Levels: 1, Layer: 2, Layers: 2}},
	} {
		var got []gpu.Part
		for _, b := range p.steps[step].barriers {
			if b.resource == m.index() {
				got = append(got, b.part)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("step %d has barriers for %v, want %v", step, got, want)
		}
	}
}

func TestAPassWhoseLevelIsNeverReadIsDropped(t *testing.T) {
	g := &Graph{}
	m := g.NewImage("pyramids", pyramids, Transient)
	m = g.Compute("read", noShader, Main).Write(m.Level(0))
	m = g.Compute("unread", noShader, Main).Write(m.Level(1))
	show(g, m.Level(0))
	if p := compile(t, g, false); len(p.steps) != 2 || p.steps[0].name != "read" {
		t.Errorf("got\n%s", listing(p))
	}
}
