package scene

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

// Box is an axis-aligned box. The zero Box is empty.
type Box struct {
	Min, Max mgl32.Vec3
}

// Empty reports whether b is the zero Box.
func (b Box) Empty() bool { return b == Box{} }

// Center returns the middle of the box.
func (b Box) Center() mgl32.Vec3 { return vecmath.AABB(b).Center() }

// Radius returns that of the sphere through the box's corners.
func (b Box) Radius() float32 { return vecmath.AABB(b).Size().Len() / 2 }

// Union returns the smallest box that holds both.
func (b Box) Union(other Box) Box {
	if b.Empty() {
		return other
	}
	if other.Empty() {
		return b
	}
	both := vecmath.AABB(b)
	both.AddPoint(other.Min)
	both.AddPoint(other.Max)
	return Box(both)
}

// Transformed returns the box around b as m moves it, or an empty one if that is not finite.
func (b Box) Transformed(m mgl32.Mat4) Box {
	rows := vecmath.RowsOf(m)
	return vecmath.Transformed(b, &rows)
}

// Bounds returns the box around the primitive's vertices.
func (p *Primitive) Bounds() Box {
	b := boxAround(p.Positions)
	return Box(b.OrZero())
}

// boxAround shares a long list among the cores.
func boxAround(positions []mgl32.Vec3) vecmath.AABB {
	const grain = 1 << 17
	b := vecmath.EmptyAABB
	if len(positions) <= grain {
		for _, position := range positions {
			b.AddPoint(position)
		}
		return b
	}
	parts := make([]vecmath.AABB, (len(positions)+grain-1)/grain)
	parallel.For(len(positions), grain, func(first, end int) { parts[first/grain] = boxAround(positions[first:end]) })
	for i := range parts {
		b.Add(&parts[i])
	}
	return b
}

// MeshToWorld returns the transform that places a node's mesh. It is the node's own,
// unless the mesh is skinned: that stands in its bind pose, where its first joint puts it.
func (s *Scene) MeshToWorld(id NodeID) mgl32.Mat4 {
	if s.has(id) && !s.slots[id.index].skinned {
		return s.log.Worlds[id.index]
	}
	return s.MeshToWorldFrom(id, mgl64.Vec3{})
}

// MeshToWorldFrom is [Scene.MeshToWorld] with positions measured from a point of the world.
func (s *Scene) MeshToWorldFrom(id NodeID, origin mgl64.Vec3) mgl32.Mat4 {
	if s.has(id) && s.slots[id.index].skinned {
		if skin := s.content(id.index).Skin; len(skin.Joints) > 0 && len(skin.InverseBind) > 0 {
			return s.WorldFrom(skin.Joints[0], origin).Mul4(skin.InverseBind[0])
		}
	}
	return s.WorldFrom(id, origin)
}

// Bounds returns the box around all meshes that are not hidden, as they are posed now.
// It reads every vertex, so keep the result.
func (s *Scene) Bounds() Box { return s.BoundsOf(NodeID{}) }

// BoundsOf is [Scene.Bounds] for a node and everything under it. The box is in the world's space.
func (s *Scene) BoundsOf(root NodeID) Box { return s.BoundsFrom(root, mgl64.Vec3{}) }

// BoundsFrom is [Scene.BoundsOf] with positions measured from a point of the world.
func (s *Scene) BoundsFrom(root NodeID, origin mgl64.Vec3) Box {
	all, known := Box{}, map[*Mesh]Box{}
	for id := range s.Meshes(root) {
		all = all.Union(s.meshBounds(id.index, origin, known))
	}
	return all
}

func (s *Scene) meshBounds(i int32, origin mgl64.Vec3, known map[*Mesh]Box) Box {
	n := &s.content(i).Node
	if s.slots[i].hidden {
		return Box{}
	}
	if n.deformed() {
		return s.posedBounds(s.id(i), n, origin)
	}
	b, ok := known[n.Mesh]
	if !ok {
		for i := range n.Mesh.Primitives {
			b = b.Union(n.Mesh.Primitives[i].Bounds())
		}
		known[n.Mesh] = b
	}
	return b.Transformed(s.WorldFrom(s.id(i), origin))
}
