package lights

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/scene"
)

// Aimed returns the rotation of a lamp that shines along a direction, and is rolled by some degrees from level.
func Aimed(direction mgl32.Vec3, roll float32) mgl32.Mat4 {
	return scene.Camera{Target: direction}.View().Inv().Mul4(mgl32.HomogRotate3DZ(mgl32.DegToRad(roll)))
}

// AimOf undoes [Aimed], for a transform that may also scale and move.
func AimOf(toWorld mgl32.Mat4) (direction mgl32.Vec3, roll float32) {
	if direction = toWorld.Col(2).Vec3().Mul(-1); !(direction.Len() > 0) {
		return mgl32.Vec3{0, 0, -1}, 0
	}
	direction = direction.Normalize()
	level, right := Aimed(direction, 0), toWorld.Col(0).Vec3()
	return direction, mgl32.RadToDeg(float32(math.Atan2(float64(right.Dot(level.Col(1).Vec3())), float64(right.Dot(level.Col(0).Vec3())))))
}

// Bearing is a direction in degrees. Azimuth is clockwise from -Z, as seen from above.
type Bearing struct{ Azimuth, Elevation float64 }

// BearingOf returns one whose azimuth is from 0 to 360.
func BearingOf(v mgl64.Vec3) Bearing {
	return Bearing{math.Mod(mgl64.RadToDeg(math.Atan2(v.X(), 0-v.Z()))+360, 360), mgl64.RadToDeg(math.Atan2(v.Y(), math.Hypot(v.X(), v.Z())))}
}

// Vector is of unit length.
func (b Bearing) Vector() mgl64.Vec3 {
	east, north := sincos(b.Azimuth)
	up, level := sincos(b.Elevation)
	return mgl64.Vec3{level * east, up, -level * north}
}

func sincos(degrees float64) (sin, cos float64) { return math.Sincos(mgl64.DegToRad(degrees)) }

// SunPath is the sun's course on one day of the year, at one place. North is an azimuth.
type SunPath struct{ Latitude, Day, North float64 }

// Midsummer is the course that a stage has by default.
var Midsummer = SunPath{Latitude: 45, Day: 172}

func (p SunPath) declination() float64 { return -23.44 * math.Cos(2*math.Pi*(p.Day+10)/365) }

// At returns where the sun stands at an hour of solar time.
func (p SunPath) At(hour float64) Bearing {
	sinD, cosD := sincos(p.declination())
	sinL, cosL := sincos(p.Latitude)
	sinH, cosH := sincos(15 * (hour - 12))
	b := BearingOf(mgl64.Vec3{-cosD * sinH, sinL*sinD + cosL*cosD*cosH, sinL*cosD*cosH - cosL*sinD})
	b.Azimuth += p.North
	return b
}

// Through turns the course so that it passes as near to a bearing as it can, and returns that hour of the afternoon.
func (p SunPath) Through(b Bearing) (_ SunPath, hour float64) {
	sinD, cosD := sincos(p.declination())
	sinL, cosL := sincos(p.Latitude)
	up, _ := sincos(b.Elevation)
	hour = 12 + mgl64.RadToDeg(math.Acos(mgl64.Clamp((up-sinL*sinD)/(cosL*cosD), -1, 1)))/15
	p.North = math.Remainder(p.North+b.Azimuth-p.At(hour).Azimuth, 360)
	return p, hour
}
