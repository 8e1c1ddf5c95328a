package gpuscene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// DrawItem is one primitive of one instance, at its finest.
type DrawItem struct {
	*Batch
	Material *Material
	Bounds   scene.Box

	// Group is its first cluster group.
	Group, FirstIndex uint32
	Layers            uint32

	indices uint32
}

// Corners returns 3 for triangles, 2 for lines and 1 for points.
func (d *DrawItem) Corners() int { return 3 - int(d.Topology) }

// Primitives returns the number of its triangles, lines or points.
func (d *DrawItem) Primitives() int { return int(d.indices) / d.Corners() }

// DrawItems yields those of a batch that are not hidden.
func (sc *Scene) DrawItems(b *Batch, yield func(DrawItem)) {
	for i, group := range b.groups.items {
		if group.Instance == 0 || sc.nodes[group.Instance].hidden || sc.nodes[group.Instance].outOfRange {
			continue
		}
		p := &sc.submeshes.items[group.Submesh]
		bounds := vecmath.Transformed(scene.Box{Min: p.Center.Sub(p.Extent), Max: p.Center.Add(p.Extent)}, &sc.instances.items[group.Instance].ToWorld)
		if reach := reachOf(p.Sway); reach > 0 {
			bounds = vecmath.Grown(bounds, mgl32.Vec3{reach, reach, reach})
		}
		yield(DrawItem{b, sc.materialAt[p.Material], bounds, b.FirstGroup + uint32(i), p.FirstIndex, sc.appearanceOf(int(group.Instance)).Flags & spirv.AllLayers, p.Indices})
	}
}
