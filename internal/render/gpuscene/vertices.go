package gpuscene

import (
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// vertexGrain is the vertices that are worth a core.
const vertexGrain = 1 << 15

// vertexSpans is the room for some vertices. Positions stand apart, so that shadow maps read nothing else.
type vertexSpans struct{ positions, attributes span }

// spareWords is how far shaders/vertices.glsl reads past a vertex.
const spareWords = 1

// reserveVertices takes so many words of each kind.
func (l *loader) reserveVertices(positions, attributes int) (s vertexSpans, err error) {
	if s.positions, err = l.reserve(&l.positions, positions+spareWords); err != nil {
		return s, err
	}
	if s.attributes, err = l.reserve(&l.attributes, attributes+spareWords); err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.giveVertices(s)
		return vertexSpans{}, err
	}
	return s, nil
}

// giveVertices needs the assets locked.
func (a *Assets) giveVertices(s vertexSpans) {
	a.positions.give(s.positions)
	a.attributes.give(s.attributes)
}

// positionsOf returns a copy of a primitive's, with those that simplifying added.
func positionsOf(p *scene.Primitive, h *meshlet.Hierarchy) []mgl32.Vec3 {
	positions := make([]mgl32.Vec3, len(p.Positions), len(p.Positions)+len(h.Added))
	parallel.For(len(positions), 4*vertexGrain, func(first, end int) { copy(positions[first:end], p.Positions[first:]) })
	for _, v := range h.Added {
		positions = append(positions, v.Position)
	}
	return positions
}

func packPositions(s *shape, order []uint32, grid *positionGrid) []uint32 {
	exact := int(s.Vertices.Exact)
	words := make([]uint32, 2*s.vertices+exact)
	parallel.For(s.vertices, vertexGrain, func(first, end int) {
		for i := first; i < end; i++ {
			if p, to := &s.positions[valueOr(order, i, uint32(i))], words[2*i+min(i, exact):]; i < exact {
				to[0], to[1], to[2] = math.Float32bits(p[0]), math.Float32bits(p[1]), math.Float32bits(p[2])
			} else {
				to[0], to[1] = grid.pack(p)
			}
		}
	})
	return words
}

// needsFloatUV is false if 16 bits move no texture of a material's by over a sixteenth of a texel.
func needsFloatUV(m *scene.Material) bool {
	const mostTexels = spirv.StepsPerUV / 8
	for _, source := range mapsOf(m) {
		if source.Image != nil && (isTransformed(source) || max(source.Image.Rect.Dx(), source.Image.Rect.Dy()) > mostTexels) {
			return true
		}
	}
	return m.Shader != nil || m.Hair != nil
}

const floatUVs = spirv.VertexFloatUV | spirv.VertexFloatSecondUV

// attributeFormat returns the smallest that holds a primitive's.
func attributeFormat(p *scene.Primitive, floatUV bool) uint32 {
	needsFloats := func(uvs []mgl32.Vec2) bool {
		const least, most = -0.5, 1.5 - 1.0/spirv.StepsPerUV
		return len(uvs) > 0 && floatUV || slices.ContainsFunc(uvs, func(uv mgl32.Vec2) bool { return !(least <= uv[0] && uv[0] <= most && least <= uv[1] && uv[1] <= most) })
	}
	return withWords(flagIf(needsFloats(p.UV[0]), spirv.VertexFloatUV) | flagIf(len(p.Tangents) > 0, spirv.VertexTangent) |
		flagIf(len(p.UV[1]) > 0, spirv.VertexSecondUV) | flagIf(needsFloats(p.UV[1]), spirv.VertexFloatSecondUV) | flagIf(len(p.Colors) > 0, spirv.VertexColor))
}

// withWords gives a format the size that its flags add up to.
func withWords(format uint32) uint32 {
	words := 2 + uint32(bits.OnesCount32(format&(floatUVs|spirv.VertexTangent|spirv.VertexSecondUV))) + flagIf(format&spirv.VertexColor != 0, 2)
	return format&^spirv.VertexWordsMask | words
}

func packAttributes(p *scene.Primitive, s *shape, order []uint32) []uint32 {
	format := s.Vertices.Format
	stride := int(format & spirv.VertexWordsMask)
	words := make([]uint32, stride*s.vertices)
	parallel.For(s.vertices, vertexGrain, func(first, end int) {
		to := words[first*stride : first*stride]
		for i := first; i < end; i++ {
			v := int(valueOr(order, i, uint32(i)))
			if v >= len(p.Positions) {
				v = int(s.hierarchy.Added[v-len(p.Positions)].Source)
			}
			to = append(to, packDirection(valueOr(p.Normals, v, mgl32.Vec3{})))
			to = appendUV(to, valueOr(p.UV[0], v, mgl32.Vec2{}), format&spirv.VertexFloatUV != 0)
			if format&spirv.VertexTangent != 0 {
				tangent := valueOr(p.Tangents, v, mgl32.Vec4{1, 0, 0, 1})
				to = append(to, packDirection(tangent.Vec3())&^1|flagIf(tangent.W() < 0, 1))
			}
			if format&spirv.VertexSecondUV != 0 {
				to = appendUV(to, valueOr(p.UV[1], v, mgl32.Vec2{}), format&spirv.VertexFloatSecondUV != 0)
			}
			if format&spirv.VertexColor != 0 {
				color := valueOr(p.Colors, v, mgl32.Vec4{1, 1, 1, 1})
				to = append(to, packFractions(color[0], color[1]), packFractions(color[2], color[3]))
			}
		}
	})
	return words
}

func appendUV(to []uint32, uv mgl32.Vec2, floats bool) []uint32 {
	if floats {
		return append(to, math.Float32bits(uv[0]), math.Float32bits(uv[1]))
	}
	const zero = spirv.StepsPerUV/2 + 0.5
	return append(to, uint32(float64(uv[0])*spirv.StepsPerUV+zero)|uint32(float64(uv[1])*spirv.StepsPerUV+zero)<<16)
}

func valueOr[T any](values []T, i int, absent T) T {
	if i < len(values) {
		return values[i]
	}
	return absent
}

// packFractions is GLSL's packUnorm2x16.
func packFractions(x, y float32) uint32 {
	return uint32(mgl32.Clamp(x, 0, 1)*65535+0.5) | uint32(mgl32.Clamp(y, 0, 1)*65535+0.5)<<16
}

// packDirection folds a direction onto an octahedron, as decodeOctahedral in GLSL expects.
func packDirection(v mgl32.Vec3) uint32 {
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	length := math.Abs(x) + math.Abs(y) + math.Abs(z)
	if !(length > 0) {
		return 0
	}
	if x, y = x/length, y/length; z < 0 {
		x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
	}
	return uint32(uint16(int16(math.Round(x*32767)))) | uint32(uint16(int16(math.Round(y*32767))))<<16
}
