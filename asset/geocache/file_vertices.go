package geocache

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/scene"
)

const directionStep, uvStep, colorStep = 0x1p-10, 0x1p-16, 0x1p-12

// unplaced undoes [part.placed]. In their own spaces, copies of a piece are the same bytes, which deflate to little.
func unplaced(p scene.Primitive, cache *animcache.Cache) part {
	p.Positions, p.Normals, p.Tangents = slices.Clone(p.Positions), slices.Clone(p.Normals), slices.Clone(p.Tangents)
	for v := range p.Positions {
		track := cache.Track(v)
		back := track[0].Rotation.Conjugate()
		if p.Positions[v] = track.Local(p.Positions[v]); len(p.Normals) > 0 {
			p.Normals[v] = back.Rotate(p.Normals[v])
		}
		if len(p.Tangents) > 0 {
			p.Tangents[v] = back.Rotate(p.Tangents[v].Vec3()).Vec4(p.Tangents[v].W())
		}
	}
	return part{Primitive: p, tracks: cache.Tracks()}
}

func (w *writer) part(p *part, material int, tolerance float32) {
	w.int(int64(material))
	w.int(int64(p.Topology))
	w.int(int64(attributesOf(&p.Primitive)))
	w.indices("vertices", p.tracks, mostVertices)
	w.indices("indices", p.Indices, mostIndices)
	writeVectors(w, p.Positions, vertexStep*float64(tolerance))
	writeVectors(w, p.Normals, directionStep)
	writeVectors(w, p.Tangents, directionStep)
	writeVectors(w, p.UV[0], uvStep)
	writeVectors(w, p.UV[1], uvStep)
	writeVectors(w, p.Colors, colorStep)
}

func (r *reader) part(materials []*scene.Material, motion *animcache.Motion) (p part) {
	p.Material = materials[r.within("a material's number", r.int(), len(materials))]
	p.Topology = scene.Topology(r.within("a topology", r.int(), int(scene.Points)+1))
	has := attributes(r.within("a set of attributes", r.int(), 2*int(hasColors)))
	p.tracks = r.indices("vertices", mostVertices, len(motion.Tracks))
	p.Indices = r.indices("indices", mostIndices, len(p.tracks))
	count := func(attribute attributes) int { return len(p.tracks) * int(min(has&attribute, 1)) }
	p.Positions = readVectors[mgl32.Vec3](r, len(p.tracks), vertexStep*float64(motion.Tolerance))
	p.Normals = readVectors[mgl32.Vec3](r, count(hasNormals), directionStep)
	p.Tangents = readVectors[mgl32.Vec4](r, count(hasTangents), directionStep)
	p.UV[0] = readVectors[mgl32.Vec2](r, count(hasUV0), uvStep)
	p.UV[1] = readVectors[mgl32.Vec2](r, count(hasUV1), uvStep)
	p.Colors = readVectors[mgl32.Vec4](r, count(hasColors), colorStep)
	return p
}

func (w *writer) indices(things string, list []uint32, most int) {
	w.int(int64(w.count(things, len(list), most)))
	var last int64
	for _, index := range list {
		w.int(int64(index) - last)
		last = int64(index)
	}
}

func (r *reader) indices(things string, most, end int) []uint32 {
	list := make([]uint32, r.count(things, 1, most))
	var last int64
	for i := range list {
		last = r.steps(last)
		list[i] = uint32(r.within("an index", last, end))
	}
	return list
}

type vector interface {
	mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4
}

// writeVectors predicts each from the one before.
func writeVectors[V vector](w *writer, list []V, step float64) {
	var last [4]int64
	for _, v := range list {
		for i := 0; i < len(v); i++ {
			steps := w.round(v[i], step)
			w.int(steps - last[i])
			last[i] = steps
		}
	}
}

func readVectors[V vector](r *reader, count int, step float64) []V {
	var v V
	if count*len(v) > len(r.data) {
		r.fail("it has no room for %d vertices", count)
	}
	if count == 0 || r.err != nil {
		return nil
	}
	list, last := make([]V, count), [4]int64{}
	for j := range list {
		for i := 0; i < len(v); i++ {
			last[i] = r.steps(last[i])
			list[j][i] = float32(float64(last[i]) * step)
		}
	}
	return list
}
