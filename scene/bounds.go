package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Box is an axis-aligned box. The zero Box is empty.
type Box struct {
	Min, Max mgl32.Vec3
}

// Empty reports whether b is the zero Box.
func (b Box) Empty() bool { return b == Box{} }

// Center returns the middle of the box.
func (b Box) Center() mgl32.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Radius returns that of the sphere through the box's corners.
func (b Box) Radius() float32 { return b.Max.Sub(b.Min).Len() / 2 }

// Union returns the smallest box that holds both.
func (b Box) Union(other Box) Box {
	if b.Empty() {
		return other
	}
	if other.Empty() {
		return b
	}
	return b.including(other.Min).including(other.Max)
}

func (b Box) including(p mgl32.Vec3) Box {
	for axis := range 3 {
		b.Min[axis], b.Max[axis] = min(b.Min[axis], p[axis]), max(b.Max[axis], p[axis])
	}
	return b
}

// Transformed returns the box around b as m moves it, or an empty one if that is not finite.
func (b Box) Transformed(m mgl32.Mat4) Box {
	if b.Empty() {
		return b
	}
	center := m.Mul4x1(b.Center().Vec4(1)).Vec3()
	half := m.Mat3().Abs().Mul3x1(b.Max.Sub(b.Min).Mul(0.5))
	if sum := center.Add(half).Dot(mgl32.Vec3{1, 1, 1}); math.IsNaN(float64(sum * 0)) {
		return Box{}
	}
	return Box{center.Sub(half), center.Add(half)}
}

// Bounds returns the box around the primitive's vertices.
func (p *Primitive) Bounds() Box {
	if len(p.Positions) == 0 {
		return Box{}
	}
	b := Box{p.Positions[0], p.Positions[0]}
	for _, position := range p.Positions {
		b = b.including(position)
	}
	return b
}

// MeshToWorld returns the transform that places a node's mesh. It is the node's own,
// unless the mesh is skinned: that stands in its bind pose, where its first joint puts it.
func (s *Scene) MeshToWorld(id NodeID) mgl32.Mat4 {
	if s.has(id) && s.slots[id.index].skinned {
		if skin := s.content(id.index).Skin; len(skin.Joints) > 0 && len(skin.InverseBind) > 0 {
			return s.World(skin.Joints[0]).Mul4(skin.InverseBind[0])
		}
	}
	return s.World(id)
}

// Bounds returns the box around all meshes that are not hidden, as they are posed now.
// It reads every vertex, so keep the result.
func (s *Scene) Bounds() Box { return s.BoundsOf(NodeID{}) }

// BoundsOf is [Scene.Bounds] for a node and everything under it. The box is in the world's space.
func (s *Scene) BoundsOf(root NodeID) Box {
	if !s.hasOrIsRoot(root) || s.slots == nil {
		return Box{}
	}
	known := map[*Mesh]Box{}
	all := s.meshBounds(root.index, known)
	for i := s.after(root.index, root.index); i != 0; i = s.after(i, root.index) {
		all = all.Union(s.meshBounds(i, known))
	}
	return all
}

func (s *Scene) meshBounds(i int32, known map[*Mesh]Box) Box {
	n := &s.content(i).Node
	if n.Mesh == nil || s.slots[i].hidden {
		return Box{}
	}
	if n.deformed() {
		return s.posedBounds(s.id(i), n)
	}
	b, ok := known[n.Mesh]
	if !ok {
		for i := range n.Mesh.Primitives {
			b = b.Union(n.Mesh.Primitives[i].Bounds())
		}
		known[n.Mesh] = b
	}
	return b.Transformed(s.slots[i].world)
}
