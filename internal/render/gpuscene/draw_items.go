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

// Triangles returns the number in the piece.
func (p *DrawItem) Triangles() int {
	if p.Topology != scene.Triangles {
		return 0
	}
	return int(p.indices / 3)
}

// Draw records its draw.
func (p *DrawItem) Draw(c *gpu.Commands) {
	c.DrawIndexed(int(p.firstIndex), int(p.indices), int(p.firstVertex), p.group, 1)
}

// DrawItems yields those of a bin that are not hidden.
func (w *Scene) DrawItems(b *Batch, yield func(DrawItem)) {
	for i, job := range b.groups.items {
		if job.Instance == 0 || job.FirstCluster != 0 || w.nodes[job.Instance].hidden {
			continue
		}
		p := &w.submeshes.items[job.Submesh]
		bounds := vecmath.Transformed(scene.Box{Min: p.Center.Sub(p.Extent), Max: p.Center.Add(p.Extent)}, &w.instances.items[job.Instance].ToWorld)
		yield(DrawItem{b, w.materialAt[p.Material], bounds, int(b.FirstGroup) + i, p.FirstIndex, p.Indices, p.FirstVertex})
	}
}
