package gpuscene

import (
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// DrawItem is one primitive of one instance, at its finest.
type DrawItem struct {
	*Batch
	Material *Material
	Bounds   scene.Box

	group                            int
	firstIndex, indices, firstVertex uint32
}

// Triangles returns the number in the item.
func (d *DrawItem) Triangles() int {
	if d.Topology != scene.Triangles {
		return 0
	}
	return int(d.indices / 3)
}

// Draw records its draw.
func (d *DrawItem) Draw(c *gpu.Commands) {
	c.DrawIndexed(int(d.firstIndex), int(d.indices), int(d.firstVertex), d.group, 1)
}

// DrawItems yields those of a batch that are not hidden.
func (sc *Scene) DrawItems(b *Batch, yield func(DrawItem)) {
	for i, group := range b.groups.items {
		if group.Instance == 0 || group.FirstCluster != 0 || sc.nodes[group.Instance].hidden {
			continue
		}
		p := &sc.submeshes.items[group.Submesh]
		bounds := vecmath.Transformed(scene.Box{Min: p.Center.Sub(p.Extent), Max: p.Center.Add(p.Extent)}, &sc.instances.items[group.Instance].ToWorld)
		yield(DrawItem{b, sc.materialAt[p.Material], bounds, int(b.FirstGroup) + i, p.FirstIndex, p.Indices, p.FirstVertex})
	}
}
