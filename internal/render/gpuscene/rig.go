package gpuscene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// speck keeps the box of a point at the origin from counting as empty.
var speck = mgl32.Vec3{1e-6, 1e-6, 1e-6}

// rig is what deforming a primitive takes.
type rig struct {
	influences, sets, offsets, morphs uint32
	morphsSurface                     bool   // Its morphs hold texture coordinates and colours too.
	slopes                            uint32 // With spacing, for a material that moves its vertices.
	spacing                           float32

	rest       scene.Box
	byJoint    []scene.Box  // Around the vertices that each joint pulls.
	morphReach []mgl32.Vec3 // How far each morph moves any vertex along each axis.
	sweep      *sweep       // Nil without a cache.
}

// rigOf is packRig, and what a material that moves the vertices needs besides.
func (n geometryNeeds) rigOf(p *scene.Primitive) (r rig, data []uint32) {
	if r, data = packRig(p); n.Displaced {
		var slopes []mgl32.Vec4
		r.slopes = uint32(len(data))
		r.spacing, slopes = uvSlopes(p)
		for _, slope := range slopes {
			for _, x := range slope {
				data = append(data, math.Float32bits(x))
			}
		}
	}
	return r, data
}

// packRig returns the joints, weights and morph offsets of the vertices, as deform.comp reads them.
func packRig(p *scene.Primitive) (r rig, data []uint32) {
	if p.Cache != nil {
		return packCache(p)
	}
	r = rig{sets: uint32(len(p.Influences)), morphs: uint32(len(p.Targets)), rest: vecmath.Grown(p.Bounds(), speck)}
	floats := func(values []float32) {
		for _, x := range values {
			data = append(data, math.Float32bits(x))
		}
	}
	for v := 0; r.sets > 0 && v < len(p.Positions); v++ {
		position, pulled := p.Positions[v], false
		for _, set := range p.Influences {
			joints := set[v].Joints
			data = append(data, uint32(joints[0])|uint32(joints[1])<<16, uint32(joints[2])|uint32(joints[3])<<16)
			floats(set[v].Weights[:])
			for i, joint := range joints {
				if set[v].Weights[i] != 0 {
					r.attach(int(joint), position)
					pulled = true
				}
			}
		}
		if !pulled {
			r.attach(0, position)
		}
	}
	r.offsets = uint32(len(data))
	r.morphsSurface = slices.ContainsFunc(p.Targets, func(t scene.MorphTarget) bool { return len(t.UV[0])+len(t.UV[1])+len(t.Colors) > 0 })
	for _, target := range p.Targets {
		var reach mgl32.Vec3
		for v := range p.Positions {
			for _, offsets := range [...][]mgl32.Vec3{target.Positions, target.Normals, target.Tangents} {
				offset := valueOr(offsets, v, mgl32.Vec3{})
				floats(offset[:])
			}
			if r.morphsSurface {
				first, second, color := valueOr(target.UV[0], v, mgl32.Vec2{}), valueOr(target.UV[1], v, mgl32.Vec2{}), valueOr(target.Colors, v, mgl32.Vec4{})
				floats([]float32{first[0], first[1], second[0], second[1], color[0], color[1], color[2], color[3]})
			}
			for axis, x := range valueOr(target.Positions, v, mgl32.Vec3{}) {
				reach[axis] = max(reach[axis], mgl32.Abs(x))
			}
		}
		r.morphReach = append(r.morphReach, reach)
	}
	return r, data
}

func (r *rig) attach(joint int, position mgl32.Vec3) {
	r.byJoint = append(r.byJoint, make([]scene.Box, max(joint+1-len(r.byJoint), 0))...)
	r.byJoint[joint] = r.byJoint[joint].Union(vecmath.Grown(scene.Box{Min: position, Max: position}, speck))
}

// posedBounds returns the box around the primitive in a pose. A skinned vertex is a mean of
// places that its joints would each put it in, so it lies within the union of their boxes.
func (r *rig) posedBounds(p pose) scene.Box {
	var reach mgl32.Vec3
	for i, most := range r.morphReach {
		reach = reach.Add(most.Mul(mgl32.Abs(p.weights()[i][0])))
	}
	rest := r.rest
	if r.sweep != nil {
		rest = r.sweep.boxes[r.sweep.slice(p.seconds)]
	}
	switch {
	case p.joints == 0:
		return vecmath.Grown(rest, reach)
	case len(r.byJoint) == 0:
		return vecmath.Transformed(vecmath.Grown(rest, reach), p.joint(0))
	}
	bounds := vecmath.EmptyAABB
	for j, box := range r.byJoint {
		if !box.Empty() {
			box = vecmath.Grown(box, reach)
			bounds.AddTransformed((*vecmath.AABB)(&box), p.joint(j))
		}
	}
	return scene.Box(bounds.OrZero())
}

// pose is three rows for each joint, and then a weight for each morph.
type pose struct {
	vectors []mgl32.Vec4
	joints  int
	seconds float32 // Within a cache.
}

// joint returns the transform from the mesh's space to the world's, by way of one joint.
func (p pose) joint(j int) *vecmath.Rows {
	return (*vecmath.Rows)(p.vectors[3*min(max(j, 0), p.joints-1):])
}

func (p pose) weights() []mgl32.Vec4 { return p.vectors[3*p.joints:] }
