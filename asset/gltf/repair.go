package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// complete repairs what would shade as black or NaN, and generates what is missing.
func (r *geometryReader) complete() error {
	for i, position := range r.Positions {
		if !allFinite(position) {
			return fmt.Errorf("the position of vertex %d is not finite", r.window.first+i)
		}
	}
	r.repairValues()
	r.repairNormals()
	r.repairTangents()
	r.repairInfluences()
	if r.Topology != scene.Triangles {
		return nil
	}
	if r.Normals == nil {
		r.GenerateNormals()
	}
	if r.Tangents == nil && r.needs.tangents {
		r.GenerateTangents(r.needs.tangentUVSet)
		for i := range r.Targets {
			r.Targets[i].Tangents = r.tangentOffsets(r.Targets[i])
		}
	}
	return nil
}

// tangentOffsets returns how generated tangents change in a morph target.
func (r *geometryReader) tangentOffsets(target scene.MorphTarget) []mgl32.Vec3 {
	if target.Positions == nil && target.Normals == nil {
		return nil
	}
	morphed := scene.Primitive{Indices: r.Indices, Positions: slices.Clone(r.Positions), Normals: slices.Clone(r.Normals), UV: r.UV}
	for i, offset := range target.Positions {
		morphed.Positions[i] = r.Positions[i].Add(offset)
	}
	for i, offset := range target.Normals {
		if normal := r.Normals[i].Add(offset); normalize(normal[:]) {
			morphed.Normals[i] = normal
		}
	}
	morphed.GenerateTangents(r.needs.tangentUVSet) // It may split vertices, but keeps the corners.
	offsets := make([]mgl32.Vec3, len(r.Positions))
	for corner, vertex := range r.Indices {
		offsets[vertex] = morphed.Tangents[morphed.Indices[corner]].Sub(r.Tangents[vertex]).Vec3()
	}
	zeroNonFinite(offsets)
	return offsets
}

func (r *geometryReader) repairValues() {
	for _, uv := range r.UV {
		if zeroNonFinite(uv) {
			r.note("repaired texture coordinates that were not finite")
		}
	}
	if zeroNonFinite(r.Colors) {
		r.note("repaired colours that were not finite")
	}
	for i, c := range r.Colors {
		r.Colors[i] = mgl32.Vec4{vecmath.Saturate(c[0]), vecmath.Saturate(c[1]), vecmath.Saturate(c[2]), vecmath.Saturate(c[3])}
	}
	for _, target := range r.Targets {
		for _, offsets := range [...][]mgl32.Vec3{target.Normals, target.Tangents} {
			if zeroNonFinite(offsets) {
				r.note("repaired morph targets that were not finite")
			}
		}
	}
}

// repairNormals makes each of unit length. One with no direction takes that of its faces.
func (r *geometryReader) repairNormals() {
	var broken []bool
	for i := range r.Normals {
		if !normalize(r.Normals[i][:]) {
			if broken == nil {
				broken = make([]bool, len(r.Normals))
			}
			broken[i], r.Normals[i] = true, mgl32.Vec3{}
		}
	}
	if broken == nil {
		return
	}
	r.note("repaired normals that were zero or not finite")
	for i := 0; r.Topology == scene.Triangles && i < len(r.Indices); i += 3 {
		corners := r.Indices[i : i+3]
		a, b, c := r.Positions[corners[0]], r.Positions[corners[1]], r.Positions[corners[2]]
		byArea := b.Sub(a).Cross(c.Sub(a))
		for _, vertex := range corners {
			if broken[vertex] {
				r.Normals[vertex] = r.Normals[vertex].Add(byArea)
			}
		}
	}
	for i := range r.Normals {
		if broken[i] && !normalize(r.Normals[i][:]) {
			r.Normals[i] = mgl32.Vec3{0, 1, 0}
		}
	}
}

// repairTangents makes each of unit length, with a W of 1 or -1. Only one that spans no
// frame with its normal is generated: the normal map was baked against the others.
func (r *geometryReader) repairTangents() {
	var generated []mgl32.Vec4
	for i := range r.Tangents {
		tangent := &r.Tangents[i]
		if normalize(tangent[:3]) && vecmath.Finite(tangent.W()) && mgl32.Abs(tangent.Vec3().Dot(r.Normals[i])) < 0.99999 {
			tangent[3] = float32(math.Copysign(1, float64(tangent.W())))
			continue
		}
		if generated == nil {
			if r.needs.tangents { // Otherwise exporters write anything, and nothing shows it.
				r.note("repaired tangents that were zero, not finite or along their normals")
			}
			spare := scene.Primitive{Indices: r.Indices, Positions: r.Positions, Normals: r.Normals, UV: r.UV}
			spare.GenerateTangents(r.needs.tangentUVSet)
			generated = spare.Tangents
		}
		*tangent = generated[i]
	}
}

// repairInfluences makes each vertex's weights sum to 1, and finds the highest joint in use.
// A joint without weight becomes joint 0, since exporters leave anything there.
func (r *geometryReader) repairInfluences() {
	for vertex := 0; len(r.Influences) > 0 && vertex < len(r.Positions); vertex++ {
		var sum float64
		for _, set := range r.Influences {
			for k, weight := range set[vertex].Weights {
				if weight > 0 && vecmath.Finite(weight) {
					sum += float64(weight)
					r.lastJoint = max(r.lastJoint, int(set[vertex].Joints[k]))
				} else {
					set[vertex].Joints[k], set[vertex].Weights[k] = 0, 0
				}
			}
		}
		if sum == 0 {
			r.note("bound vertices that had no weight to the first joint")
			r.Influences[0][vertex].Weights[0], sum = 1, 1
		}
		for _, set := range r.Influences {
			for k, weight := range set[vertex].Weights {
				set[vertex].Weights[k] = float32(float64(weight) / sum)
			}
		}
	}
}

// normalize scales v to unit length, or reports that it has no direction.
func normalize(v []float32) bool {
	var squared float64
	for _, x := range v {
		squared += float64(x) * float64(x)
	}
	if !(squared > 0 && squared <= math.MaxFloat64) {
		return false
	}
	scale := 1 / math.Sqrt(squared)
	for i, x := range v {
		v[i] = float32(float64(x) * scale)
	}
	return true
}

// zeroNonFinite zeroes each value that has a NaN or an infinity, and reports whether any did.
func zeroNonFinite[V vector](values []V) (found bool) {
	for i, v := range values {
		if !allFinite(v) {
			values[i], found = *new(V), true
		}
	}
	return found
}
