package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
)

// morphWeights returns the weights in force.
func (n *Node) morphWeights() []float32 {
	if n.Weights == nil && n.Mesh != nil {
		return n.Mesh.Weights
	}
	return n.Weights
}

// deformed reports whether the node's mesh may differ from its vertices by more than a transform.
func (n *Node) deformed() bool {
	return n.Skin != nil || slices.ContainsFunc(n.morphWeights(), func(w float32) bool { return w != 0 }) ||
		slices.ContainsFunc(n.Mesh.Primitives, func(p Primitive) bool { return p.Cache != nil })
}

// posedBounds returns the box around a node's vertices, as they are posed, measured from a point of the world.
func (s *Scene) posedBounds(id NodeID, n *Node, origin mgl64.Vec3) Box {
	var joints []mgl32.Mat4
	if n.Skin != nil {
		for i := range min(len(n.Skin.Joints), len(n.Skin.InverseBind)) {
			joints = append(joints, s.WorldFrom(n.Skin.Joints[i], origin).Mul4(n.Skin.InverseBind[i]))
		}
	}
	b := vecmath.EmptyAABB
	rigid, seconds := s.MeshToWorldFrom(id, origin), s.CacheTime(id)
	for i := range n.Mesh.Primitives {
		p := &n.Mesh.Primitives[i]
		for vertex := range p.Positions {
			position := p.morphed(vertex, seconds, n.morphWeights()).Vec4(1)
			world := p.skinned(vertex, position, joints)
			if world.W() == 0 { // No joint pulls on it.
				world = rigid.Mul4x1(position)
			}
			b.AddPoint(world.Vec3())
		}
	}
	return Box(b.OrZero())
}

func (p *Primitive) morphed(vertex int, seconds float64, weights []float32) mgl32.Vec3 {
	position := p.CachedPosition(vertex, seconds)
	for i, weight := range weights[:min(len(weights), len(p.Targets))] {
		if offsets := p.Targets[i].Positions; weight != 0 && vertex < len(offsets) {
			position = position.Add(offsets[vertex].Mul(weight))
		}
	}
	return position
}

func (p *Primitive) skinned(vertex int, position mgl32.Vec4, joints []mgl32.Mat4) (sum mgl32.Vec4) {
	for _, set := range p.Influences {
		if vertex >= len(set) {
			continue
		}
		for k, joint := range set[vertex].Joints {
			if weight := set[vertex].Weights[k]; weight != 0 && int(joint) < len(joints) {
				sum = sum.Add(joints[joint].Mul4x1(position).Mul(weight))
			}
		}
	}
	return sum
}
