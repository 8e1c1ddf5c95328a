package gpu

import "testing"

func TestALimitedDeviceGivesAllThatItHasAndNoMore(t *testing.T) {
	d := openDevice(t)
	if budget, used := d.MemoryBudget(); budget < 256<<20 || budget > d.MemoryBytes || used != 0 {
		t.Errorf("of %d bytes, the budget is %d, and %d are used", d.MemoryBytes, budget, used)
	}
	const limit = blockSize + 5<<20
	d.LimitMemory(limit)
	needs := must(d.ImageNeeds(ImageDesc{Format: RGBA8, Width: 512, Height: 512, Usage: Sampled}))(t)
	var taken []Memory
	for range limit / needs.Size {
		taken = append(taken, must(d.Allocate("a texture", needs))(t))
	}
	_, err := d.Allocate("one more", needs)
	wantKind(t, err, ErrOutOfMemory)
	wantError(t, err, "limited to 37 MiB")
	if budget, used := d.MemoryBudget(); budget != limit || used != limit {
		t.Errorf("the budget is %d, and %d are used", budget, used)
	}
	for _, m := range taken {
		d.Free(m)
	}
	needs.Size = limit
	d.Free(must(d.Allocate("all of it", needs))(t))
}

func TestAFullDriverIsGivenTheUnusedBlocksAndAskedAgain(t *testing.T) {
	d := openDevice(t)
	needs := must(d.ImageNeeds(ImageDesc{Format: RGBA8, Width: 4096, Height: 2048, Usage: Sampled}))(t)
	d.NoteFrame() // While frames are drawn, an empty block is kept, or freed between two.
	d.Free(must(d.Allocate("the old targets", needs))(t))
	defer Inject(func(command string) error {
		d.tables.Lock()
		defer d.tables.Unlock()
		if command == "AllocateMemory" && len(d.spare)+len(d.freeing) > 0 {
			return ErrOutOfMemory
		}
		return nil
	})()
	needs.Size *= 2
	d.Free(must(d.Allocate("the new ones", needs))(t))
}
