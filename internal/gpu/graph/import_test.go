package graph

import (
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

var hostPyramids = gpu.ImageDesc{
	Name: "host", Format: gpu.R32F, Width: 64, Height: 32, Levels: 3, Layers: 2, Usage: gpu.StorageWrite | gpu.CopySource, Shared: true,
}

func TestAnImportedImageIsReadWrittenAndReplaced(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	var host *gpu.Image
	m := g.ImportImage("host", pyramids, &host, gpu.Sampled.Layout(), gpu.Sampled.Layout())
	m = fillLevels(g, m, 1, constant(g, 1))
	all := corners(g, m)
	m = clearTo(g, m.Level(0).Layer(1), 50) // For the next frame, and in a layout that must be undone.
	r := start(t, device, g)
	for _, v := range []float32{3, 7} {
		host = newTexture(t, device, hostPyramids, v)
		runFrames(t, r, 1)
		wantTexels(t, r, all, v, v, v, v, v+1, v+2)
		runFrames(t, r, 2)
		wantTexels(t, r, all, v, v, v, 50, 51, 52)
		wantTexels[float32](t, r, m.Level(2).Layer(1), 52)
	}
	if n := testing.AllocsPerRun(5, func() { succeed(t, r.Run(1, false)) }); n != 0 {
		t.Errorf("%v allocations in a frame", n)
	}
}

func TestAnImportedImageIsLeftInItsExitLayout(t *testing.T) {
	device := openDevice(t)
	for _, entry := range []gpu.Layout{gpu.Undefined, gpu.Sampled.Layout()} {
		g, exit := &Graph{}, gpu.StorageRead.Layout()
		host := newTexture(t, device, hostPyramids, 3)
		g.Output(clearTo(g, g.ImportImage("host", pyramids, &host, entry, exit).Level(0), 4))
		runFrames(t, start(t, device, g), 1)
		texels, err := device.Read(host, exit) // Validation knows the layout of every level.
		succeed(t, err)
		if !slices.Equal(texels, gpu.Bytes(slices.Repeat([]float32{4}, 64*32*2))) {
			t.Errorf("from layout %d, it starts with %v", entry, texels[:4])
		}
	}
}

func TestAnImportedImageThatDoesNotFitIsRefused(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	var host *gpu.Image
	all := corners(g, fillLevels(g, g.ImportImage("host", pyramids, &host, gpu.Sampled.Layout(), gpu.Sampled.Layout()), 0, constant(g, 1)))
	r := start(t, device, g)
	wantError(t, r.Run(1, false), "host is nil")
	small, unwritable, unshared := hostPyramids, hostPyramids, hostPyramids
	small.Levels, unwritable.Usage, unshared.Shared = 2, 0, false
	for want, desc := range map[string]gpu.ImageDesc{"was declared as": small, "without the usage": unwritable} {
		host = newTexture(t, device, desc, 0)
		wantError(t, r.Run(1, false), want)
	}
	wantError(t, compile(t, g, true).placements[0].checkImport(newTexture(t, device, unshared, 0)), "must be shared")

	host = newTexture(t, device, hostPyramids, 1)
	runFrames(t, r, 1)
	wantTexels[float32](t, r, all, 1, 2, 3, 1, 1, 1)
}

func TestA3DTextureIsUploadedSliceBySlice(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	levels := [][]byte{gpu.Bytes(ramp(4, 2, 5, 1)), gpu.Bytes(ramp(2, 1, 2, 6))}
	texture, err := device.NewTexture(gpu.ImageDesc{Name: "volume", Format: gpu.R32F, Width: 4, Height: 2, Depth: 5}, levels)
	succeed(t, err)
	defer device.Retire(texture)
	succeed(t, device.Flush())
	source, sum := g.ImportImage("volume", volume, &texture, gpu.Sampled.Layout(), gpu.Sampled.Layout()), g.NewImage("sum", volume, Persistent)
	for level := range levels {
		p := g.Compute("add", volumeShader, Main)
		p.Sample(source.Level(level))
		sum = p.Write(sum.Level(level))
	}
	g.Output(sum)
	r := start(t, device, g)
	runFrames(t, r, 1)
	wantTexels(t, r, sum, ramp(4, 2, 5, 2)...)
	wantTexels(t, r, sum.Level(1), ramp(2, 1, 2, 7)...)
	if len(r.steps) != len(levels) {
		t.Errorf("an image that is only sampled was released:\n%s", listing(r.Plan))
	}
}
