package gpu

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// The model is one flag for each byte.
func TestFreeListIsFirstFitAndMergesGaps(t *testing.T) {
	const total = 256
	rapid.Check(t, func(t *rapid.T) {
		list, used := freeList{{0, total}}, make([]bool, total)
		var taken []span
		mark := func(s span, value bool) {
			for i := s.offset; i < s.end(); i++ {
				used[i] = value
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				size, align := rapid.Uint64Range(1, 96).Draw(t, "size"), uint64(1)<<rapid.IntRange(0, 6).Draw(t, "align")
				want := span{0, size}
				for want.end() <= total && slices.Contains(used[want.offset:want.end()], true) {
					want.offset += align
				}
				got, ok := list.take(size, align)
				if ok != (want.end() <= total) || ok && got != want {
					t.Fatalf("got %v, %v; want %v", got, ok, want)
				}
				if ok {
					taken = append(taken, got)
					mark(got, true)
				}
			},
			"give": func(t *rapid.T) {
				if len(taken) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(taken)-1).Draw(t, "which")
				list.give(taken[i])
				mark(taken[i], false)
				taken = slices.Delete(taken, i, i+1)
			},
			"": func(t *rapid.T) {
				var gaps freeList
				for i := range uint64(total) {
					if !used[i] && (i == 0 || used[i-1]) {
						gaps = append(gaps, span{i, 1})
					} else if !used[i] {
						gaps[len(gaps)-1].size++
					}
				}
				if !slices.Equal(list, gaps) {
					t.Fatalf("the gaps are %v, want %v", list, gaps)
				}
			},
		})
	})
}

func TestSmallBuffersShareABlockThatGoesBackWhenEmpty(t *testing.T) {
	d := openDevice(t)
	newBuffer := func(bytes int) *Buffer {
		return must(d.NewBuffer(BufferDesc{Name: "tenant", Bytes: bytes, Usage: CopySource, Location: Upload}, Memory{}))(t)
	}
	var buffers []*Buffer
	for i := range 100 {
		b := newBuffer(1 + 499*i)
		copy(b.Mapped, bytes.Repeat([]byte{byte(i)}, b.Bytes))
		buffers = append(buffers, b)
	}
	if len(d.blocks) != 1 || d.UsedBytes() < 499*4950 {
		t.Errorf("%d bytes in %d blocks", d.UsedBytes(), len(d.blocks))
	}
	large := newBuffer(blockSize/2 + 1)
	if len(d.blocks) != 2 || d.blocks[1].size >= blockSize {
		t.Error("a large buffer has no block of its own size")
	}
	large.Close()
	for i, b := range buffers {
		if bytes.Count(b.Mapped, []byte{byte(i)}) != b.Bytes {
			t.Errorf("buffer %d was overwritten", i)
		}
		b.Close()
	}
	if len(d.blocks) != 0 || d.UsedBytes() != 0 {
		t.Errorf("%d bytes are left in %d blocks", d.UsedBytes(), len(d.blocks))
	}
}

func TestAFullBlockIsFollowedByAnother(t *testing.T) {
	d := openDevice(t)
	var all []Memory
	for _, wantBlocks := range []int{1, 1, 2} {
		all = append(all, must(d.Allocate("half", Needs{Size: blockSize / 2, Align: 256}))(t))
		if len(d.blocks) != wantBlocks {
			t.Errorf("%d halves take %d blocks", len(all), len(d.blocks))
		}
	}
	for _, m := range all {
		d.Free(m)
	}
}

func TestMemoryTypesOfADiscreteGPU(t *testing.T) {
	const host = vk.MemoryPropertyHostVisibleBit | vk.MemoryPropertyHostCoherentBit
	d := Device{core: &core{}}
	d.properties.Limits.BufferImageGranularity = 1024
	for i, flags := range []vk.MemoryPropertyFlags{0, vk.MemoryPropertyDeviceLocalBit, host, host | vk.MemoryPropertyHostCachedBit} {
		d.memory.MemoryTypes[i].PropertyFlags = flags
		d.memory.MemoryTypeCount++
	}
	for _, c := range []struct {
		where         Location
		allowed, want uint32
	}{{OnDevice, 0b1111, 1}, {OnDevice, 0b1100, 2}, {Upload, 0b1111, 2}, {Upload, 0b1011, 3}, {Readback, 0b1111, 3}, {Readback, 0b0111, 2}} {
		got := d.needs(vk.MemoryRequirements{Size: 1025, Alignment: 16, MemoryTypeBits: c.allowed}, c.where)
		if want := (Needs{Size: 2048, Align: 1024, Type: c.want}); got != want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAnEmptyBlockServesAgainWhileFramesAreDrawn(t *testing.T) {
	d := openDevice(t)
	cycle := func(size uint64) (made int) {
		d.NoteFrame()
		before := d.Allocations()
		d.Free(must(d.Allocate("a texture", Needs{Size: size, Align: 256}))(t))
		return d.Allocations() - before
	}
	if first, again, larger := cycle(20<<20), cycle(20<<20), cycle(24<<20); first != 1 || again != 0 || larger != 1 {
		t.Errorf("they make %d, %d and %d blocks", first, again, larger)
	}
	if n := testing.AllocsPerRun(1, func() { // It runs twice, and counts the second time.
		for range spareFrames/2 + 1 {
			d.NoteFrame()
		}
	}); n != 0 {
		t.Errorf("the frames in which they expire allocate %v times", n)
	}
	if len(d.spare) != 0 || d.committed != 0 {
		t.Errorf("long after, %d blocks and %d bytes are left", len(d.spare), d.committed)
	}
	d.LimitMemory(30 << 20)
	cycle(20 << 20)
	cycle(24 << 20) // It fits only if the other gives way.
}
