package gpuscene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// positionBytes is the size of a position. They stand apart, so that shadow maps read nothing else.
const positionBytes = 12

func packAttributes(p *scene.Primitive) []spirv.Attributes {
	packed := make([]spirv.Attributes, len(p.Positions))
	parallel.For(len(packed), 1<<15, func(first, end int) {
		for i := first; i < end; i++ {
			color, tangent := valueOr(p.Colors, i, mgl32.Vec4{1, 1, 1, 1}), valueOr(p.Tangents, i, mgl32.Vec4{1, 0, 0, 1})
			packed[i] = spirv.Attributes{
				UV:      [2]mgl32.Vec2{valueOr(p.UV[0], i, mgl32.Vec2{}), valueOr(p.UV[1], i, mgl32.Vec2{})},
				Color:   [2]uint32{packFractions(color[0], color[1]), packFractions(color[2], color[3])},
				Normal:  packDirection(valueOr(p.Normals, i, mgl32.Vec3{})),
				Tangent: packDirection(tangent.Vec3()) &^ 1,
			}
			if tangent.W() < 0 {
				packed[i].Tangent |= 1
			}
		}
	})
	return packed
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
