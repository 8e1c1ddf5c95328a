package resident

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Piece is one primitive of one instance, at its finest.
type Piece struct {
	*Bin
	Bounds scene.Box

	job                              int
	firstIndex, indices, firstVertex uint32
}

// Triangles returns the number in the piece.
func (p *Piece) Triangles() int {
	if p.Topology != scene.Triangles {
		return 0
	}
	return int(p.indices / 3)
}

// Draw records its draw.
func (p *Piece) Draw(c *gpu.Commands) {
	c.DrawIndexed(int(p.firstIndex), int(p.indices), int(p.firstVertex), p.job, 1)
}

// Pieces yields those of a bin that are not hidden.
func (w *World) Pieces(b *Bin, yield func(Piece)) {
	for i, job := range b.jobs.items {
		if job.Instance == 0 || job.FirstCluster != 0 || w.nodes[job.Instance].hidden {
			continue
		}
		p := &w.parts.items[job.Part]
		bounds := placed(scene.Box{Min: p.Center.Sub(p.Extent), Max: p.Center.Add(p.Extent)}, &w.instances.items[job.Instance].ToWorld)
		yield(Piece{b, bounds, int(b.FirstJob) + i, p.FirstIndex, p.Indices, p.FirstVertex})
	}
}
