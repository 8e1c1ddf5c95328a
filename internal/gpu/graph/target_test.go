package graph

import (
	"math"
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

func checkIntegerFormat[T uint8 | uint16 | uint32](t *testing.T, device *gpu.Device, format gpu.Format, channels int) {
	g, size := &Graph{Poison: new(float32)}, Size{Width: 2, Height: 2}
	decrement := func(name string, fill func(Image) Image) Image {
		source := fill(g.NewImage(name, ImageDesc{Format: format, Size: size, Levels: 2}, Transient))
		p := g.Compute(name, decrementShader, Main)
		p.Sample(source)
		difference := p.Write(g.Image(name+" less", format, size, Persistent))
		g.Output(difference)
		return difference
	}
	cleared := decrement("cleared", func(m Image) Image { return clearTo(g, m, 200.9) })
	clamped := decrement("clamped", func(m Image) Image { return clearTo(g, m, 1<<32) })
	poisoned := decrement("poisoned", func(m Image) Image {
		p := g.Transfer("leaves it", Main)
		p.Record(recordNothing)
		return p.ClearTo(m)
	})
	p := g.Raster("draw")
	drawn := p.Draw(g.Image("drawn", format, size, Persistent), gpu.Clear)
	p.Record(func(c *Context) {
		c.Targets[0].ClearValue = 9
		c.BeginRaster(c.InUse(size), c.Targets)
		c.EndRaster()
	})
	g.Output(drawn)

	r, most := start(t, device, g), ^T(0)
	runFrames(t, r, 1)
	wantTexels(t, r, cleared, []T{199, 198, 197, 196}[:channels]...)
	wantTexels(t, r, clamped, []T{most - 1, most - 2, most - 3, most - 4}[:channels]...)
	wantTexels(t, r, poisoned, []T{most - 1, most - 2, most - 3, most - 4}[:channels]...)
	wantTexels(t, r, drawn, T(9))
}

func TestIntegerImagesAreClearedPoisonedSampledAndStored(t *testing.T) {
	device := openDevice(t)
	checkIntegerFormat[uint8](t, device, gpu.R8UI, 1)
	checkIntegerFormat[uint16](t, device, gpu.R16UI, 1)
	checkIntegerFormat[uint32](t, device, gpu.R32UI, 1)
	checkIntegerFormat[uint32](t, device, gpu.RG32UI, 2)
	checkIntegerFormat[uint32](t, device, gpu.RGBA32UI, 4)
}

func TestFloatFormatsAreClearedAsFloatsAndFloatBitsIsStoredAsIntegers(t *testing.T) {
	g := &Graph{}
	cleared := func(format gpu.Format) Image {
		m := clearTo(g, g.Image(format.String(), format, row, Persistent), 1.5)
		g.Output(m)
		return m
	}
	half, single, bits := cleared(gpu.RG16F), cleared(gpu.RG32F), cleared(gpu.FloatBits)
	source := clearTo(g, g.Image("source", gpu.R32UI, row, Transient), 1<<30)
	p := g.Compute("store", decrementShader, Main)
	p.Sample(source)
	stored := p.Create("stored", gpu.FloatBits, row)
	sampled := add(g, Main, stored, constant(g, 0), g.Image("sampled", gpu.R32F, row, Persistent))
	g.Output(sampled)

	r := start(t, openDevice(t), g)
	runFrames(t, r, 1)
	wantTexels[uint16](t, r, half, 0x3e00)
	wantTexels[float32](t, r, single, 1.5)
	wantTexels[float32](t, r, bits, 1.5)
	wantTexels(t, r, sampled, math.Float32frombits(1<<30-1))
}

func TestBlendingLaysColourOverEveryTargetAndLeavesDepth(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	desc := gpu.PipelineDesc{
		Name: "tint", Vertex: coverShader, Fragment: tintShader, Targets: gpu.Targets{Depth: gpu.D32F}, Blends: true,
	}
	want := slices.Repeat([][]float32{{1.625, 2, 1.5, 1.75}}, 5) // (0.125, 0.5, 0, 0.25) over 2.
	p := g.Raster("tint")
	var targets []Image
	for i := range want {
		desc.Colors[i] = gpu.RGBA32F
		targets = append(targets, p.Draw(g.Image("color", gpu.RGBA32F, row, Persistent), gpu.Clear))
	}
	depth := p.Draw(g.Image("depth", gpu.D32F, row, Persistent), gpu.Clear)
	g.Output(depth)
	pipeline, err := device.Pipeline(desc)
	succeed(t, err)
	p.Record(func(c *Context) {
		for i := range want {
			c.Targets[i].ClearValue = 2
		}
		c.BeginRaster(c.InUse(row), c.Targets)
		c.Use(pipeline)
		c.Draw(3)
		c.EndRaster()
	})
	r := start(t, device, g)
	runFrames(t, r, 1)
	for i, m := range targets {
		wantTexels(t, r, m, want[i]...)
	}
	wantTexels[float32](t, r, depth, 0)

	desc.Colors[1] = gpu.R32UI
	_, err = device.Pipeline(desc)
	wantError(t, err, "cannot blend into VK_FORMAT_R32_UINT")
}
