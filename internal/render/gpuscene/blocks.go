package gpuscene

import (
	"fmt"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

const maxBlocks = 65535 // Vulkan guarantees no longer a dispatch.

// allocateBlocks moves a bin that has outgrown its room.
func (w *Scene) allocateBlocks(b *Batch) error {
	groups := (len(b.groups.items) + spirv.BlockGroups - 1) / spirv.BlockGroups
	if groups <= b.room.count {
		return nil
	}
	was, room := b.room, span{count: groups + min(groups, b.room.count)/4}
	if end := w.blocks.End() + room.count; end > maxBlocks {
		return fmt.Errorf("its instances make %d jobs of up to %d triangles, and the limit is %d",
			end*spirv.BlockGroups, spirv.GroupClusters<<spirv.TriangleBits, maxBlocks*spirv.BlockGroups)
	} else if err := w.reserveGroups(end); err != nil {
		return err
	}
	room.first, _ = w.blocks.Take(room.count)
	w.blocks.Give(was.first, was.count)
	b.room = room
	b.groups.touchAll()
	if was.count > 0 {
		w.relocations = append(w.relocations, relocation{was, room.first})
	}
	return nil
}

// relocation is some blocks that have moved since the last frame.
type relocation struct {
	from span
	to   int
}

// FollowGroups keeps a buffer that has a word for each cluster group in step with the layout.
// The words of new groups are zeros, or those of groups that are gone.
func (w *Scene) FollowGroups(words **gpu.Buffer, name string) error {
	const blockBytes = spirv.BlockGroups * wordBytes
	if err := w.device.Extend(words, name, w.blocks.Size()*blockBytes); err != nil || len(w.relocations) == 0 {
		return err
	}
	return w.device.Setup(func(c *gpu.Commands) {
		for _, r := range w.relocations {
			c.CopyPart(*words, r.to*blockBytes, *words, r.from.first*blockBytes, r.from.count*blockBytes)
			c.Fence()
		}
	})
}

// reserveGroups makes room for groups of jobs. What lies between bins must be zeros, or jobs that once were.
func (w *Scene) reserveGroups(groups int) error {
	if groups <= w.blocks.Size() {
		return nil
	}
	groups += groups / 4
	err := w.device.Extend(&w.groups, "the scene's cluster groups", gpu.SizeOf[spirv.ClusterGroup](groups*spirv.BlockGroups))
	if err == nil {
		w.blocks.Resize(groups)
	}
	return err
}
