package gpuscene

import (
	"fmt"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

const maxBlocks = 65535 // Vulkan guarantees no longer a dispatch.

// allocateBlocks moves a batch that has outgrown its room.
func (sc *Scene) allocateBlocks(b *Batch) error {
	blocks := (len(b.groups.items) + spirv.BlockGroups - 1) / spirv.BlockGroups
	if blocks <= b.room.count {
		return nil
	}
	was, room := b.room, span{count: blocks + min(blocks, b.room.count)/4}
	if end := sc.blocks.End() + room.count; end > maxBlocks {
		return fmt.Errorf("its instances make %d cluster groups of up to %d triangles, and the limit is %d",
			end*spirv.BlockGroups, spirv.GroupClusters<<spirv.TriangleBits, maxBlocks*spirv.BlockGroups)
	} else if err := sc.reserveGroups(end); err != nil {
		return err
	}
	room.first, _ = sc.blocks.Take(room.count)
	sc.blocks.Give(was.first, was.count)
	b.room = room
	b.groups.touchAll()
	if was.count > 0 {
		sc.relocations = append(sc.relocations, relocation{was, room.first})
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
func (sc *Scene) FollowGroups(words **gpu.Buffer, name string) error {
	const blockBytes = spirv.BlockGroups * wordBytes
	if err := sc.device.Extend(words, name, sc.blocks.Size()*blockBytes); err != nil || len(sc.relocations) == 0 {
		return err
	}
	return sc.device.Setup(func(c *gpu.Commands) {
		for _, r := range sc.relocations {
			c.CopyPart(*words, r.to*blockBytes, *words, r.from.first*blockBytes, r.from.count*blockBytes)
			c.Fence()
		}
	})
}

// reserveGroups makes room for blocks of cluster groups. What lies between batches must be zeros, or
// groups that once were.
func (sc *Scene) reserveGroups(blocks int) error {
	if blocks <= sc.blocks.Size() {
		return nil
	}
	blocks += blocks / 4
	err := sc.device.Extend(&sc.groups, "the scene's cluster groups", gpu.SizeOf[spirv.ClusterGroup](blocks*spirv.BlockGroups))
	if err == nil {
		sc.blocks.Resize(blocks)
	}
	return err
}
