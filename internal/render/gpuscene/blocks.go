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
		return fmt.Errorf("its instances take %d places for their primitives, and the limit is %d", end*spirv.BlockGroups, maxBlocks*spirv.BlockGroups)
	} else if err := sc.reserveGroups(end); err != nil {
		return err
	}
	room.first, _ = sc.blocks.Take(room.count)
	sc.blocks.Give(was.first, was.count)
	b.room = room
	blockBytes := gpu.SizeOf[spirv.ClusterGroup](spirv.BlockGroups)
	return sc.device.Setup(func(c *gpu.Commands) { // Sending a large batch again would have the frame wait for the last.
		c.Fence()
		c.CopyPart(sc.groups, room.first*blockBytes, sc.groups, was.first*blockBytes, was.count*blockBytes)
		c.Fence()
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
