package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// GenerateNormals gives each triangle vertices of its own, with the normal of its face, and
// gives each morph target the offsets that keep the faces flat. It drops the tangents, which
// belonged to other normals. Lines and points are left as they are.
//
// The primitive must pass [Primitive.Validate]. Its slices are replaced, never written to,
// so a shallow copy leaves the original whole.
func (p *Primitive) GenerateNormals() {
	if p.Topology != Triangles {
		return
	}
	p.Normals = nil
	p.dropTangents()
	for i := range p.Targets {
		p.Targets[i].Normals = nil
	}
	p.gather(p.Indices)
	p.Indices = identity(len(p.Indices))

	p.Normals = make([]mgl32.Vec3, len(p.Positions))
	for i := 0; i < len(p.Positions); i += 3 {
		normal := faceNormal([3]mgl32.Vec3(p.Positions[i:]), mgl32.Vec3{0, 1, 0})
		p.Normals[i], p.Normals[i+1], p.Normals[i+2] = normal, normal, normal
	}
	for i, target := range p.Targets {
		if target.Positions != nil {
			p.Targets[i].Normals = p.flatNormalOffsets(target.Positions)
		}
	}
}

// flatNormalOffsets returns how the normals of unshared vertices change when they move.
func (p *Primitive) flatNormalOffsets(moves []mgl32.Vec3) []mgl32.Vec3 {
	offsets := make([]mgl32.Vec3, len(moves))
	for i := 0; i < len(moves); i += 3 {
		var moved [3]mgl32.Vec3
		for k := range moved {
			moved[k] = p.Positions[i+k].Add(moves[i+k])
		}
		offset := faceNormal(moved, p.Normals[i]).Sub(p.Normals[i])
		offsets[i], offsets[i+1], offsets[i+2] = offset, offset, offset
	}
	return offsets
}

// faceNormal returns the normal of a triangle, or fallback if it has no area.
func faceNormal(corners [3]mgl32.Vec3, fallback mgl32.Vec3) mgl32.Vec3 {
	a, b, c := vecmath.Widen(&corners[0]), vecmath.Widen(&corners[1]), vecmath.Widen(&corners[2])
	if normal := vecmath.AreaNormal(a, b, c).Unit(); normal != (vecmath.Vec[float64]{}) {
		return normal.Vec3()
	}
	return fallback
}

// dropTangents also makes Targets the primitive's own, so that its entries may be replaced.
func (p *Primitive) dropTangents() {
	p.Tangents = nil
	p.Targets = slices.Clone(p.Targets)
	for i := range p.Targets {
		p.Targets[i].Tangents = nil
	}
}

// gather replaces the vertices with copies of those that sources names, in its order.
func (p *Primitive) gather(sources []uint32) {
	p.Positions = pick(p.Positions, sources)
	p.Normals = pick(p.Normals, sources)
	p.Tangents = pick(p.Tangents, sources)
	p.UV = [2][]mgl32.Vec2{pick(p.UV[0], sources), pick(p.UV[1], sources)}
	p.Colors = pick(p.Colors, sources)
	p.Cache = p.Cache.picked(sources)
	p.Influences = slices.Clone(p.Influences)
	for i, set := range p.Influences {
		p.Influences[i] = pick(set, sources)
	}
	p.Targets = slices.Clone(p.Targets)
	for i, t := range p.Targets {
		p.Targets[i] = MorphTarget{
			Positions: pick(t.Positions, sources), Normals: pick(t.Normals, sources), Tangents: pick(t.Tangents, sources),
			UV: [2][]mgl32.Vec2{pick(t.UV[0], sources), pick(t.UV[1], sources)}, Colors: pick(t.Colors, sources),
		}
	}
}

func pick[T any](attribute []T, sources []uint32) []T {
	if len(attribute) == 0 {
		return nil
	}
	picked := make([]T, len(sources))
	for i, source := range sources {
		picked[i] = attribute[source]
	}
	return picked
}

// identity returns 0, 1, 2 and so on.
func identity(count int) []uint32 {
	indices := make([]uint32, count)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}
