package gpuscene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// DrawItem is one primitive of one instance, at its finest until it is simplified.
type DrawItem struct {
	*Batch
	Material *Material
	Bounds   scene.Box

	// Group is its first cluster group.
	Group, FirstIndex uint32
	Layers            uint32

	indices uint32
	scene   *Scene
	group   spirv.ClusterGroup
}

// Corners returns 3 for triangles, 2 for lines and 1 for points.
func (d *DrawItem) Corners() int { return 3 - int(d.Topology) }

// Primitives returns the number of its triangles, lines or points.
func (d *DrawItem) Primitives() int { return int(d.indices) / d.Corners() }

// Simplify takes the coarsest level of a translucent one that is off by no more than some length in the world, times its node's Coarseness.
func (d *DrawItem) Simplify(allowed float32) {
	packed, n, instance := &d.scene.submeshes.items[d.group.Submesh], &d.scene.nodes[d.group.Instance], &d.scene.instances[d.group.Instance]
	if packed.Roots == packed.Clusters {
		return
	}
	toWorld := vecmath.MatrixOf(&instance.toWorld)
	allowed *= n.coarseness / max(toWorld.Col(0).Len(), toWorld.Col(1).Len(), toWorld.Col(2).Len())
	for i := range n.model.submeshes {
		if p := &n.model.submeshes[i]; p.FirstCluster == packed.FirstCluster && allowed > 0 {
			first, count := p.hierarchy.RunAt(allowed)
			d.FirstIndex, d.indices = p.FirstIndex+uint32(first), uint32(count)
		}
	}
}

// DrawItems yields those of a batch that are not hidden.
func (sc *Scene) DrawItems(b *Batch, yield func(DrawItem)) {
	for i, group := range b.groups.items {
		if group.Instance == 0 || sc.nodes[group.Instance].hidden || sc.nodes[group.Instance].outOfRange {
			continue
		}
		p := &sc.submeshes.items[group.Submesh]
		bounds := vecmath.Transformed(scene.Box{Min: p.Center.Sub(p.Extent), Max: p.Center.Add(p.Extent)}, &sc.instances[group.Instance].toWorld)
		if reach := reachOf(p.Sway); reach > 0 {
			bounds = vecmath.Grown(bounds, mgl32.Vec3{reach, reach, reach})
		}
		yield(DrawItem{b, sc.materialAt[p.Material], bounds, b.FirstGroup + uint32(i), p.FirstIndex, sc.appearanceOf(int(group.Instance)).Flags & spirv.AllLayers, p.Indices, sc, group})
	}
}
