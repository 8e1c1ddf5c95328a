package vecmath

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// An origin is a point in float64 that float32 positions are measured from.
const (
	// NearMetres is how far along each axis float32 serves by itself. Its steps there are a quarter of a millimetre.
	NearMetres = 4096
	// originStep divides each coordinate of an origin that [OriginNear] chooses. Shaders know it by spirv.OriginBits.
	originStep = 256
)

// IsFar reports whether a point is past NearMetres, and within the range of float32.
func IsFar(p mgl64.Vec3) bool {
	reach := Reach(p)
	return reach > NearMetres && reach <= math.MaxFloat32
}

// Reach returns the size of a vector's largest coordinate.
func Reach(v mgl64.Vec3) float64 { return max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])) }

// OriginNear returns an origin for what is around a point. It is zero unless that is far.
func OriginNear(p mgl64.Vec3) (origin mgl64.Vec3) {
	if IsFar(p) {
		for axis, x := range p {
			origin[axis] = originStep * math.Floor(x/originStep+0.5)
		}
	}
	return origin
}

// Remainder returns what float32 loses of a point, or zero unless that is far.
func Remainder(p mgl64.Vec3) mgl64.Vec3 {
	if !IsFar(p) {
		return mgl64.Vec3{}
	}
	return p.Sub(To64(To32(p)))
}

// To64 converts a vector.
func To64(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// To32 rounds a vector.
func To32(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// Shifted adds in float64, and rounds once.
func Shifted(p mgl32.Vec3, by mgl64.Vec3) mgl32.Vec3 { return To32(To64(p).Add(by)) }

// Translated returns a transform that ends with a further shift.
func Translated(m mgl32.Mat4, by mgl64.Vec3) mgl32.Mat4 {
	m[12], m[13], m[14] = Shifted(mgl32.Vec3(m[12:]), by).Elem()
	return m
}

// TransformVector applies a transform without its translation, in float64.
func TransformVector(m *mgl32.Mat4, v mgl64.Vec3) (turned mgl64.Vec3) {
	for axis := range turned {
		turned[axis] = float64(m[axis])*v[0] + float64(m[4+axis])*v[1] + float64(m[8+axis])*v[2]
	}
	return turned
}
