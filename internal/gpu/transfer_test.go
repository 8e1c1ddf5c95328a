package gpu

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data) // It cannot fail.
	return data
}

func TestAnUploadLargerThanStagingArrivesWhole(t *testing.T) {
	d := openDevice(t)
	data := noise(2*(8*sendBytes) + 12)
	b := must(d.NewBufferWith("large", CopySource, data))(t)
	defer b.Close()
	back := must(d.NewBuffer(BufferDesc{Name: "back", Bytes: len(data), Usage: CopyTarget, Location: Readback}, Memory{}))(t)
	defer back.Close()
	succeed(t, d.Flush())
	succeed(t, d.Setup(func(c *Commands) {
		c.vk.CmdCopyBuffer(c.handle, b.handle, back.handle, 1, vk.Plain(c.scratch(), vk.BufferCopy{Size: uint64(len(data))}))
	}))
	succeed(t, d.Flush())
	if !bytes.Equal(back.Mapped, data) {
		t.Error("what came back differs")
	}
}

func TestStagingGrowsWithinAFrameAndThenStays(t *testing.T) {
	d := openDevice(t)
	data := noise(2 * minStagingBytes)
	b := must(d.NewBuffer(BufferDesc{Name: "target", Bytes: len(data), Usage: CopyTarget, Location: Readback}, Memory{}))(t)
	defer b.Close()
	r := must(d.NewRecorder(0))(t)
	defer r.Close()
	frame := func() (allocations int) {
		before := d.Allocations()
		clear(b.Mapped)
		succeed(t, r.Reset())
		c := must(r.Begin(Graphics))(t)
		c.Barriers(Barrier{Before: Everything, After: Everything})
		const piece = 100_003 // Odd, so that pieces must be padded in staging.
		for at := 0; at < len(data); at += piece {
			c.Write(b, at, data[at:min(at+piece, len(data))])
		}
		c.Barriers(Barrier{Before: Everything, After: Scope{vk.PipelineStage2HostBit, vk.Access2HostReadBit}})
		must(r.Submit(c, 0))(t)
		succeed(t, r.Wait())
		if !bytes.Equal(b.Mapped, data) {
			t.Error("what arrived differs")
		}
		return d.Allocations() - before
	}
	if counts := []int{frame(), frame(), frame(), frame()}; counts[0] == 0 || counts[2] != 0 || counts[3] != 0 {
		t.Errorf("allocations in each frame: %v", counts)
	}
}

func TestAnEmptyBufferCanBeMade(t *testing.T) {
	b := must(openDevice(t).NewBufferWith("empty", StorageRead, nil))(t)
	defer b.Close()
	if b.handle == 0 {
		t.Error("there is nothing to bind")
	}
}

func TestReadReturnsTightRowsOfEachFormat(t *testing.T) {
	d := openDevice(t)
	for _, c := range []struct {
		format Format
		cube   bool
		ones   []byte
	}{
		{R8, false, []byte{0xff}},
		{RGBA8, true, bytes.Repeat([]byte{0xff}, 4*6)},
		{RGBA16F, false, bytes.Repeat([]byte{0x00, 0x3c}, 4)},
		{R11G11B10F, false, []byte{0xc0, 0x03, 0x1e, 0x78}},
		{D32F, false, []byte{0, 0, 0x80, 0x3f}},
	} {
		m := must(d.NewImage(ImageDesc{Name: "ones", Format: c.format, Width: 3, Height: 3, Cube: c.cube, Usage: Sampled | CopySource | CopyTarget}, Memory{}))(t)
		succeed(t, d.Setup(func(c *Commands) {
			c.Barriers(Barrier{After: CopyTarget.Scope(false), Image: m, To: CopyTarget.Layout()})
			c.Clear(m, 1)
		}))
		for range 2 { // The first leaves the layout as it was.
			if got := must(d.Read(m, CopyTarget.Layout()))(t); !bytes.Equal(got, bytes.Repeat(c.ones, 9)) {
				t.Errorf("%v: got % x", c.format, got)
			}
		}
		m.Close()
	}
}

func TestATextureWithALevelOfTheWrongSizeIsRefused(t *testing.T) {
	_, err := openDevice(t).NewTexture(ImageDesc{Name: "short", Format: RGBA8, Width: 4, Height: 2}, [][]byte{noise(32), noise(4)})
	wantError(t, err, "short: level 1 has 4 bytes, and needs 8")
}

func TestAShaderSeesItsTextureBuffersAndConstants(t *testing.T) {
	d := openDevice(t)
	levels := [][]byte{make([]byte, 4*10*2), Bytes([]float32{1, 2, 3, 4, 5})}
	texture := must(d.NewTexture(ImageDesc{Name: "source", Format: R32F, Width: 10, Height: 2}, levels))(t)
	defer texture.Close()
	factor := must(d.NewBufferWith("factor", Uniform, Bytes([]float32{10})))(t)
	defer factor.Close()
	numbers := must(d.NewBufferWith("numbers", StorageRead, Bytes([]float32{100, 200, 300, 400, 500})))(t)
	defer numbers.Close()
	result := must(d.NewImage(ImageDesc{Name: "result", Format: R32F, Width: 5, Height: 1, Usage: StorageWrite | CopySource}, Memory{}))(t)
	defer result.Close()
	pipeline := must(d.Pipeline(PipelineDesc{Name: "gather", Compute: gatherShader, Constants: Constants{1: 1}}))(t)

	succeed(t, d.Flush())
	succeed(t, d.Setup(func(c *Commands) {
		c.Barriers(Barrier{After: StorageWrite.Scope(false), Image: result, To: StorageWrite.Layout()})
		c.Bind(0, Binding{Image: texture}, Binding{Buffer: factor}, Binding{Buffer: numbers})
		c.Bind(5, Binding{Image: result})
		c.Use(pipeline)
		c.Push(Bytes([]float32{0.5}))
		c.Dispatch(5, 1) // A group and a quarter.
	}))
	got, want := make([]float32, 5), []float32{510.5, 420.5, 330.5, 240.5, 150.5}
	if copy(Bytes(got), must(d.Read(result, StorageWrite.Layout()))(t)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAReservedBufferGainsTheUsagesThatItLacks(t *testing.T) {
	d := openDevice(t)
	var b *Buffer
	succeed(t, d.Reserve(&b, "counts", StorageRead, 16))
	succeed(t, d.Reserve(&b, "counts", Indirect, 16))
	defer d.Retire(b)
	both := b
	if succeed(t, d.Reserve(&b, "counts", StorageRead, 16)); b != both || b.Usage&(StorageRead|Indirect) != StorageRead|Indirect {
		t.Errorf("its usages are %b, and it was replaced again: %v", b.Usage, b != both)
	}
}
