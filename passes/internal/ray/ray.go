// Package ray keeps the scene ready for rays.
package ray

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
)

// memoryShare is the part of the device's memory that trees may take, as a divisor.
const memoryShare = 4

const coarsened = "the scene is too large for rays to meet all its triangles, so they meet a coarser level of detail"

// Add returns the trees, as they stand in this frame. The work is done once, for all views.
func Add(b *frame.Builder, m frame.Meshes) frame.Rays {
	return frame.Once(b, func() frame.Rays {
		c, constants := b.View.Context, new(spirv.RayScene)
		trees := frame.PerScene[gpuscene.Trees](c)
		b.OnUpdate(func() {
			if err := trees.Follow(c.Scene, cmp.Or(c.Debug.TreeRoom, int(c.Device.MemoryBytes/memoryShare))); err != nil {
				c.Fail(err)
				return
			}
			if *constants = (spirv.RayScene{Top: trees.Top.Address, Emitters: uint32(trees.EmitterCount)}); trees.Coarser > 0 {
				c.Warn(coarsened)
			}
		})
		rays := frame.Rays{
			Constants: frame.Uniform(b, "RayScene", constants),
			Instances: b.Graph.Import("RayInstances", &trees.Instances), Emitters: b.Graph.Import("Emitters", &trees.Emitters),
		}
		p := b.Compute("refit", graph.Main, refitShader{Meshes: m, Rays: &rays, Refits: frame.List(b, "Refits", 0, &trees.Refits)})
		p.When(func() bool { return len(trees.Refits) > 0 }).Record(func(c *graph.Context) { c.Dispatch(1, len(trees.Refits)) })
		return rays
	})
}
