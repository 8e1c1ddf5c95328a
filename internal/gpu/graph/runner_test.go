package graph

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

// row is two of the shader's groups wide.
var row = Size{Width: 16, Height: 8, DynamicWidth: true}

// openDevice fails the test if there is no device, or if validation has anything to say by its end.
func openDevice(t *testing.T) *gpu.Device {
	t.Helper()
	device, err := gpu.Open(gpu.Options{Validate: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	return device
}

func start(t *testing.T, device *gpu.Device, g *Graph) *Runner {
	t.Helper()
	plan, err := g.Compile(device, device.AsyncCompute)
	if err != nil {
		t.Fatal(err)
	}
	r, err := NewRunner(device, plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// runAndRead runs some frames, and returns the first and last texels of an output's top row.
func runAndRead(t *testing.T, r *Runner, frames int, scale float64, output Image) (left, right float32) {
	t.Helper()
	for range frames {
		if err := r.Run(scale, scale < 1); err != nil {
			t.Fatal(err)
		}
	}
	texels, err := r.Read(output)
	if err != nil {
		t.Fatal(err)
	}
	at := func(x int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(texels[4*x:])) }
	return at(0), at(row.Width - 1)
}

func upload(g *Graph, value *float32) Buffer {
	p := g.Transfer("upload", Main)
	b := p.CopyTo(g.Buffer("addend", 4, Transient))
	p.Record(func(c *Context) { c.Write(c.Buffer(b), 0, gpu.BytesOf(value)) })
	return b
}

func add(g *Graph, queue gpu.Queue, source Image, addend Buffer, sum Image) Image {
	p := g.Compute("add", addShader, queue)
	p.Sample(source)
	p.Read(addend)
	return p.Write(sum)
}

// accumulator adds *step to the last frame's total four times, by way of aliased images and both queues.
func accumulator(g *Graph, step *float32) Image {
	addend := upload(g, step)
	m, total := g.ImageHistory("total", gpu.R32F, row)
	for _, queue := range []gpu.Queue{Main, Async, Main} {
		m = add(g, queue, m, addend, g.Image("partial", gpu.R32F, row, Transient))
	}
	total = add(g, Async, m, addend, total)
	g.Output(total)
	return total
}

func TestHistoryCarriesEachFrameToTheNext(t *testing.T) {
	device, nan := openDevice(t), float32(math.NaN())
	for _, poison := range []*float32{nil, &nan} {
		g := &Graph{Poison: poison}
		var step, want float32
		total := accumulator(g, &step)
		r := start(t, device, g)
		// Poison is written before the wait that would let two queues share.
		if m := r.Memory(); m.Transient >= m.Unaliased && (poison == nil || !device.AsyncCompute) {
			t.Errorf("nothing is aliased: %+v", m)
		}
		for _, frames := range []int{1, 1, 1, 4, 5} { // Both halves of the pair are read back.
			step++
			want += 4 * step * float32(frames)
			if left, right := runAndRead(t, r, frames, 1, total); left != want || right != want {
				t.Fatalf("after frame %d: %v and %v, want %v", r.frames, left, right, want)
			}
		}
	}
}

func TestANarrowFrameLeavesTheRestAloneAndPoisonShowsThere(t *testing.T) {
	poison, one := float32(100), float32(1)
	g := &Graph{Poison: &poison}
	addend := upload(g, &one)
	narrow := add(g, Main, g.Image("zeros", gpu.R32F, row, Persistent), addend, g.Image("narrow", gpu.R32F, row, Transient))
	wide := add(g, Main, narrow, addend, g.Image("wide", gpu.R32F, Size{Width: row.Width, Height: row.Height}, Persistent))
	g.Output(wide)
	r := start(t, openDevice(t), g)
	for scale, want := range map[float64]float32{1: 2, 0.5: 101} {
		if left, right := runAndRead(t, r, 1, scale, wide); left != 2 || right != want {
			t.Errorf("at scale %v: %v and %v, want 2 and %v", scale, left, right, want)
		}
	}
}

func TestRasterClearsOnlyWhatIsInUse(t *testing.T) {
	poison, one := float32(100), float32(1) // Depth cannot hold 100, and is poisoned with 1.
	g := &Graph{Poison: &poison}
	addend := upload(g, &one)
	p := g.Raster("clear")
	depth := p.Draw(g.Image("depth", gpu.D32F, row, Transient), gpu.Clear)
	p.Record(func(c *Context) {
		c.BeginRaster(c.InUse(row), c.Targets)
		c.EndRaster()
	})
	sum := add(g, Async, depth, addend, g.Image("sum", gpu.R32F, Size{Width: row.Width, Height: row.Height}, Persistent))
	g.Output(sum)
	if left, right := runAndRead(t, start(t, openDevice(t), g), 3, 0.5, sum); left != 1 || right != 2 {
		t.Errorf("got %v and %v, want 1 and 2", left, right)
	}
}

func TestAnImportedBufferMayBeReplacedBetweenFrames(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	var addend *gpu.Buffer
	sum := add(g, Async, g.Image("zeros", gpu.R32F, row, Persistent), g.Import("addend", &addend), g.Image("sum", gpu.R32F, row, Persistent))
	g.Output(sum)
	r := start(t, device, g)
	for _, want := range []float32{3, 7} {
		var err error
		if addend, err = device.NewBufferWith("addend", gpu.StorageRead, gpu.BytesOf(&want)); err != nil {
			t.Fatal(err)
		}
		defer addend.Close()
		if err := device.Flush(); err != nil {
			t.Fatal(err)
		}
		if got, _ := runAndRead(t, r, 1, 1, sum); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestASteadyFrameAllocatesNothingAndIsTimed(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	total := accumulator(g, new(float32))
	r := start(t, device, g)
	runAndRead(t, r, FramesInFlight, 1, total)
	before := device.Allocations()
	var timings []Timing
	if n := testing.AllocsPerRun(20, func() {
		err := r.Run(0.5, false)
		if err == nil {
			timings, err = r.Timings(timings[:0], 1)
		}
		if err != nil {
			t.Fatal(err)
		}
	}); n != 0 || device.Allocations() != before {
		t.Errorf("%v allocations in Go, and %d in Vulkan", n, device.Allocations()-before)
	}
	var dynamic []bool
	for i, timing := range timings {
		if dynamic = append(dynamic, timing.DynamicWidth); timing.End < timing.Start || i > 0 && timing.Start < timings[i-1].Start {
			t.Errorf("out of order: %+v", timings)
		}
	}
	want := []bool{false, true} // On one queue the four passes named "add" are timed as one.
	if device.AsyncCompute {
		want = []bool{false, true, true, true, true}
	}
	if !slices.Equal(dynamic, want) || timings[0].Name != "upload" || timings[0].Start != 0 {
		t.Errorf("got %+v", timings)
	}
}

func TestBindingsThatTheShaderDoesNotWantAreRefused(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	addend := upload(g, new(float32))
	p := g.Compute("muddled", addShader, Main)
	p.Read(addend)
	g.Output(p.Write(g.Image("sum", gpu.R32F, row, Persistent)))
	plan, err := g.Compile(device, false)
	if err != nil {
		t.Fatal(err)
	}
	const want = "muddled gives binding 0 a storage buffer, and its shader wants a sampled image"
	if _, err := NewRunner(device, plan); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runFrames(t *testing.T, r *Runner, frames int) {
	t.Helper()
	for i := range frames {
		succeed(t, r.Run(1, i%2 == 1))
	}
}

// wantTexels compares an output's channels with want, which repeats to fill it.
func wantTexels[T comparable](t *testing.T, r *Runner, output Image, want ...T) {
	t.Helper()
	data, err := r.Read(output)
	succeed(t, err)
	got := make([]T, len(data)/gpu.SizeOf[T](1))
	copy(gpu.Bytes(got), data)
	if len(got) == 0 || !slices.Equal(got, slices.Repeat(want, len(got)/len(want))) {
		t.Errorf("%s, part %+v, holds %v, want %v", r.placements[output.index()].name, output.part, got, want)
	}
}

func clearTo(g *Graph, m Image, value float32) Image {
	p := g.Transfer("clear", Main)
	p.Record(func(c *Context) { c.Clear(c.Image(m), value) })
	return p.ClearTo(m)
}

func constant(g *Graph, value float32) Buffer { return upload(g, &value) }

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// newTexture returns an image that holds one value, and is laid out for sampling.
func newTexture(t *testing.T, device *gpu.Device, desc gpu.ImageDesc, value float32) *gpu.Image {
	t.Helper()
	m, err := device.NewFilledTexture(desc, value)
	succeed(t, err)
	t.Cleanup(func() { device.Retire(m) })
	succeed(t, device.Flush())
	return m
}
