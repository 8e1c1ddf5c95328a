// Package colorspace converts linear colours between sets of primaries, and between whites.
package colorspace

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Primaries are the CIE 1931 x and y of red, green, blue and white.
type Primaries [4]mgl64.Vec2

// D65 is the white of every display.
var D65 = mgl64.Vec2{0.3127, 0.329}

// The primaries of displays, and those in which ACES works.
var (
	BT709  = Primaries{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, D65}
	P3     = Primaries{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, D65}
	BT2020 = Primaries{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, D65}
	AP1    = Primaries{{0.713, 0.293}, {0.165, 0.83}, {0.128, 0.044}, {0.32168, 0.33767}}
)

// bradford takes XYZ to the cone responses in which one white is scaled to another.
var bradford = mgl64.Mat3FromRows(mgl64.Vec3{0.8951, 0.2664, -0.1614}, mgl64.Vec3{-0.7502, 1.7135, 0.0367}, mgl64.Vec3{0.0389, -0.0685, 1.0296})

func cones(xy mgl64.Vec2) mgl64.Vec3 { return bradford.Mul3x1(xy.Vec3(1 - xy.X() - xy.Y())) }

// toCones takes a colour to cone responses that are 1 for the space's own white.
func (p Primaries) toCones() mgl64.Mat3 {
	primaries, white := mgl64.Mat3FromCols(cones(p[0]), cones(p[1]), cones(p[2])), cones(p[3])
	return mgl64.Diag3(white).Inv().Mul3(primaries).Mul3(mgl64.Diag3(primaries.Inv().Mul3x1(white)))
}

// To returns the matrix that expresses a colour in other primaries. White stays white.
func (p Primaries) To(other Primaries) mgl64.Mat3 { return other.toCones().Inv().Mul3(p.toCones()) }

// Narrowed returns a matrix in float32.
func Narrowed(m mgl64.Mat3) (n mgl32.Mat3) {
	for i, v := range m {
		n[i] = float32(v)
	}
	return n
}

// NeutralKelvin is the temperature at which [WhiteBalance] changes nothing.
const NeutralKelvin = 6500

// WhiteBalance returns the BT.709 matrix that takes a light of some temperature, from 2,000 to 15,000 K,
// to white of the same luminance. A tint of 1 then takes half a stop from green, against red and blue.
func WhiteBalance(kelvin, tint float64) mgl64.Mat3 {
	// Up to 4,000 K the light is a lamp, and from 5,000 K daylight. D65 is a hair off the latter's curve.
	day := mgl64.Clamp((kelvin-4000)/1000, 0, 1)
	light := blackBody(kelvin).Mul(1 - day).Add(daylight(kelvin).Add(D65).Sub(daylight(NeutralKelvin)).Mul(day))
	from, to := cones(light).Mul(1/light.Y()), cones(D65).Mul(1/D65.Y())
	toCones := BT709.toCones()
	adapt := toCones.Inv().Mul3(mgl64.Diag3(mgl64.Vec3{to[0] / from[0], to[1] / from[1], to[2] / from[2]})).Mul3(toCones)

	const greenLuminance = 0.7152
	green := math.Exp2(-tint / 2)
	return mgl64.Diag3(mgl64.Vec3{1, green, 1}).Mul(1 / (1 + greenLuminance*(green-1))).Mul3(adapt)
}

// daylight is CIE's series D, from 4,000 K up.
func daylight(t float64) mgl64.Vec2 {
	k := 1000 / t
	x := 0.244063 + k*(0.09911+k*(2.9678-k*4.607))
	if t > 7000 {
		x = 0.23704 + k*(0.24748+k*(1.9018-k*2.0064))
	}
	return mgl64.Vec2{x, -0.275 + x*(2.87-3*x)}
}

// blackBody is Krystek's fit of the Planckian locus, which he gives in CIE 1960's u and v.
func blackBody(t float64) mgl64.Vec2 {
	u := (0.860117757 + 1.54118254e-4*t + 1.28641212e-7*t*t) / (1 + 8.42420235e-4*t + 7.08145163e-7*t*t)
	v := (0.317398726 + 4.22806245e-5*t + 4.20481691e-8*t*t) / (1 - 2.89741816e-5*t + 1.61456053e-7*t*t)
	return mgl64.Vec2{3 * u, 2 * v}.Mul(1 / (2*u - 8*v + 4))
}
