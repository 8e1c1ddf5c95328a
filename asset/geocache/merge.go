package geocache

import (
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/scene"
)

// attributes is the set of those that a primitive has besides positions.
type attributes uint8

const (
	hasNormals attributes = 1 << iota
	hasTangents
	hasUV0
	hasUV1
	hasColors
)

func attributesOf(p *scene.Primitive) (set attributes) {
	for bit, count := range [...]int{len(p.Normals), len(p.Tangents), len(p.UV[0]), len(p.UV[1]), len(p.Colors)} {
		set |= attributes(min(count, 1)) << bit
	}
	return set
}

// merge joins the parts that one draw can take, and gives the motion their tracks.
func merge(pieces []piece, motion *animcache.Motion) *scene.Mesh {
	type kind struct {
		material   *scene.Material
		topology   scene.Topology
		attributes attributes
	}
	var merged []*part
	byKind := map[kind]*part{}
	for _, piece := range pieces {
		for i := range piece.parts {
			p := &piece.parts[i]
			if len(p.Indices) == 0 {
				continue
			}
			k := kind{p.Material, p.Topology, attributesOf(&p.Primitive)}
			if byKind[k] == nil {
				byKind[k] = &part{Primitive: scene.Primitive{Material: p.Material, Topology: p.Topology}}
				merged = append(merged, byKind[k])
			}
			byKind[k].add(p, uint32(len(motion.Tracks)))
		}
		motion.Tracks = append(motion.Tracks, piece.tracks...)
	}
	mesh := new(scene.Mesh)
	for _, p := range merged {
		mesh.Primitives = append(mesh.Primitives, p.placed(motion))
	}
	return mesh
}

func (p *part) add(other *part, firstTrack uint32) {
	for i, index := range other.Indices {
		if other.mirrored && p.Topology == scene.Triangles {
			index = other.Indices[i-i%3+2-i%3]
		}
		p.Indices = append(p.Indices, index+uint32(len(p.Positions)))
	}
	for _, tangent := range other.Tangents {
		if other.mirrored {
			tangent[3] = -tangent[3]
		}
		p.Tangents = append(p.Tangents, tangent)
	}
	for _, track := range other.tracks {
		p.tracks = append(p.tracks, firstTrack+track)
	}
	p.Positions, p.Normals, p.Colors = append(p.Positions, other.Positions...), append(p.Normals, other.Normals...), append(p.Colors, other.Colors...)
	p.UV[0], p.UV[1] = append(p.UV[0], other.UV[0]...), append(p.UV[1], other.UV[1]...)
}

// placed moves each vertex to where its first key puts it, and returns the primitive with its cache.
func (p *part) placed(motion *animcache.Motion) scene.Primitive {
	for v, index := range p.tracks {
		track := motion.Tracks[index]
		if p.Positions[v] = track.Rest(p.Positions[v]); len(p.Normals) > 0 {
			p.Normals[v] = vecmath.UnitOr(track[0].Rotation.Rotate(p.Normals[v]), up)
		}
		if len(p.Tangents) > 0 {
			p.Tangents[v] = vecmath.UnitOr(track[0].Rotation.Rotate(p.Tangents[v].Vec3()), up).Vec4(p.Tangents[v].W())
		}
	}
	p.Cache = (*scene.Cache)(animcache.NewCache(motion, p.tracks))
	return p.Primitive
}
