package scene

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// GenerateTangents derives tangents from UV[uvSet] as MikkTSpace does, which is what normal
// maps are baked against. Vertices keep their indices; one on the seam of a mirrored texture
// gets a copy at the end, for the other side. Where the texture coordinates give no direction,
// the tangent is any that is perpendicular to the normal. Missing normals are generated
// first, and lines and points are left as they are.
//
// The primitive must pass [Primitive.Validate]. Its slices are replaced, never written to,
// so a shallow copy leaves the original whole.
func (p *Primitive) GenerateTangents(uvSet int) {
	if p.Topology != Triangles {
		return
	}
	if len(p.Normals) == 0 {
		p.GenerateNormals()
	}
	p.dropTangents()
	var uv []mgl32.Vec2
	if uvSet == 0 || uvSet == 1 {
		uv = p.UV[uvSet]
	}
	if len(uv) == 0 {
		uv = make([]mgl32.Vec2, len(p.Positions))
	}

	welded := p.weld(uv)
	sums, faces := p.sumTangents(uv, welded)
	sources, hands := p.splitMirrored(faces)
	p.Tangents = make([]mgl32.Vec4, len(sources))
	for i, source := range sources {
		sum, hand := &sums[welded[source]], hands[i]
		if hand == eitherHand {
			hand = rightHand
			if sum[rightHand] == (mgl32.Vec3{}) && sum[leftHand] != (mgl32.Vec3{}) {
				hand = leftHand
			}
		}
		p.Tangents[i] = tangentNear(vecmath.Widen(&sum[hand]), vecmath.Widen(&p.Normals[i])).Vec3().Vec4(1 - 2*float32(hand))
	}
}

// handedness tells a texture that reads normally on a face from one that is mirrored.
type handedness uint8

const (
	rightHand  handedness = iota // W is 1.
	leftHand                     // W is -1.
	eitherHand                   // The face has no area in the texture.
)

// weld returns, for each vertex, the first that has the same position, normal and texture
// coordinates. They share a tangent, so the result does not depend on how a mesh is indexed.
func (p *Primitive) weld(uv []mgl32.Vec2) []uint32 {
	first := make([]uint32, len(p.Positions))
	// Open addressing, at most half full; entries are a vertex plus one. A Go map with
	// these keys would cost more than all the rest of the work.
	table := make([]uint32, 2<<bits.Len(uint(len(first))))
	mask, seed := uint64(len(table)-1), maphash.MakeSeed()
	key := func(i uint32) [8]uint32 {
		// Adding zero turns -0 into 0.
		of := func(f float32) uint32 { return math.Float32bits(f + 0) }
		at, n, t := &p.Positions[i], &p.Normals[i], &uv[i]
		return [8]uint32{of(at[0]), of(at[1]), of(at[2]), of(n[0]), of(n[1]), of(n[2]), of(t[0]), of(t[1])}
	}
	for i := range uint32(len(first)) {
		wanted := key(i)
		at := maphash.Comparable(seed, wanted) & mask
		for table[at] != 0 && key(table[at]-1) != wanted {
			at = (at + 1) & mask
		}
		if table[at] == 0 {
			table[at] = i + 1
		}
		first[i] = table[at] - 1
	}
	return first
}

// sumTangents adds each face's direction of +U to its welded vertices, apart for each hand,
// weighted by the angle of its corner as seen along the vertex's normal.
func (p *Primitive) sumTangents(uv []mgl32.Vec2, welded []uint32) (sums [][2]mgl32.Vec3, faces []handedness) {
	sums = make([][2]mgl32.Vec3, len(p.Positions))
	faces = make([]handedness, len(p.Indices)/3)
	for face := range faces {
		corners := p.Indices[3*face:][:3]
		a, b, c := vecmath.Widen(&p.Positions[corners[0]]), vecmath.Widen(&p.Positions[corners[1]]), vecmath.Widen(&p.Positions[corners[2]])
		ta, tb, tc := &uv[corners[0]], &uv[corners[1]], &uv[corners[2]]
		du1, dv1 := float64(tb[0]-ta[0]), float64(tb[1]-ta[1])
		du2, dv2 := float64(tc[0]-ta[0]), float64(tc[1]-ta[1])
		alongU := b.Sub(a).Mul(dv2).Sub(c.Sub(a).Mul(dv1))

		// V runs down the image and the bitangent up it, so an unmirrored face has negative area.
		hand := eitherHand
		if area := du1*dv2 - du2*dv1; area < 0 {
			hand, alongU = rightHand, alongU.Mul(-1)
		} else if area > 0 {
			hand = leftHand
		}
		if faces[face] = hand; hand == eitherHand {
			continue
		}
		for _, vertex := range corners {
			normal := vecmath.Widen(&p.Normals[vertex])
			tangent, next, previous := alongU.Reject(normal), b.Sub(a).Reject(normal), c.Sub(a).Reject(normal)
			cosine := next.Dot(previous) / math.Sqrt(next.Dot(next)*previous.Dot(previous))
			// The weight is NaN or infinite where one of the three lies along the normal.
			if weight := arcCosine(cosine) / math.Sqrt(tangent.Dot(tangent)); weight <= math.MaxFloat64 {
				sum := &sums[welded[vertex]][hand]
				sum[0] += float32(tangent.X * weight)
				sum[1] += float32(tangent.Y * weight)
				sum[2] += float32(tangent.Z * weight)
			}
			a, b, c = b, c, a
		}
	}
	return sums, faces
}

// splitMirrored copies each vertex that faces of both hands use, so that each has one hand.
// It returns, for every vertex, the one that it came from and its hand.
func (p *Primitive) splitMirrored(faces []handedness) (sources []uint32, hands []handedness) {
	count := len(p.Positions)
	sources, hands = identity(count), slices.Repeat([]handedness{eitherHand}, count)
	var copies []uint32 // Zero for a vertex that has none.
	for corner, vertex := range p.Indices {
		hand := faces[corner/3]
		if hands[vertex] == eitherHand {
			hands[vertex] = hand
		}
		if hand == hands[vertex] || hand == eitherHand {
			continue
		}
		if copies == nil {
			copies, p.Indices = make([]uint32, count), slices.Clone(p.Indices)
		}
		if copies[vertex] == 0 {
			copies[vertex] = uint32(len(sources))
			sources, hands = append(sources, vertex), append(hands, hand)
		}
		p.Indices[corner] = copies[vertex]
	}
	if copies != nil {
		p.gather(sources)
	}
	return sources, hands
}

// tangentNear returns the unit vector perpendicular to normal that is nearest to wanted.
func tangentNear(wanted, normal vecmath.Vec[float64]) vecmath.Vec[float64] {
	for _, candidate := range [...]vecmath.Vec[float64]{wanted, {X: 1}, {Y: 1}} {
		if flat := candidate.Reject(normal); flat.Dot(flat) > 0.01*candidate.Dot(candidate) {
			return flat.Unit()
		}
	}
	return vecmath.Vec[float64]{X: 1}
}

// arcCosine is within 0.0001 of math.Acos, and several times as fast (Abramowitz and Stegun, 4.4.45).
func arcCosine(cosine float64) float64 {
	x := math.Abs(cosine)
	angle := math.Sqrt(math.Abs(1-x)) * (1.5707288 + x*(-0.2121144+x*(0.0742610-x*0.0187293)))
	return math.Pi/2 - math.Copysign(math.Pi/2-angle, cosine)
}
