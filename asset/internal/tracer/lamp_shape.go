package tracer

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// lampPoint is a point of a lamp, as another sees it.
type lampPoint struct {
	direction vec3
	distance  float32
	lux       float32 // For each candela, divided by the probability of the sample.
}

// Sized reports whether its shadows are soft.
func (l *Lamp) Sized() bool { return l.Shape != spirv.ShapePoint }

// sample takes two numbers from 0 to 1.
func (l *Lamp) sample(p vec3, u mgl32.Vec2) lampPoint {
	center := l.Position.Sub(p)
	switch {
	case l.Sun && l.Sized():
		sin, cos := math.Sincos(2 * math.Pi * float64(u[1]))
		aside := l.Across.Mul(float32(cos)).Add(l.up().Mul(float32(sin))).Mul(l.Extent * vecmath.Sqrt(u[0]))
		return lampPoint{aside.Sub(l.Direction).Normalize(), vecmath.Inf, 1}
	case l.Sun:
		return lampPoint{l.Direction.Mul(-1), vecmath.Inf, 1}
	case !l.Sized():
		return lampPoint{vecmath.UnitOr(center, vec3{0, 1, 0}), center.Len(), 1 / max(center.Len()*center.Len(), 1e-8)}
	case !l.Flat():
		return l.sampleRound(center, u)
	case center.Dot(l.Direction) < 0:
		return l.sampleFlat(center, u)
	}
	return lampPoint{vecmath.UnitOr(center, vec3{0, 1, 0}), center.Len(), 0}
}

func (l *Lamp) up() vec3 { return l.Across.Cross(l.Direction) }

// sweep steps evenly from one angle to another. It returns the sine and the cosine, and the whole span.
func sweep(first, last float64, u float32) (sin, cos, span float64) {
	sin, cos = math.Sincos(first + (last-first)*float64(u))
	return sin, cos, last - first
}

func combine(x, y, z vec3, a, b, c float64) vec3 {
	return x.Mul(float32(a)).Add(y.Mul(float32(b))).Add(z.Mul(float32(c)))
}

// sampleFlat sweeps a rectangle or a disc by longitude and then by latitude, as lamp_shape.glsl does.
func (l *Lamp) sampleFlat(center vec3, u mgl32.Vec2) lampPoint {
	side, pole, height := l.Across.Normalize(), l.up().Normalize(), -float64(center.Dot(l.Direction))
	x, y, width, reach := float64(center.Dot(side)), float64(center.Dot(pole)), float64(l.Across.Len()), float64(l.Breadth)
	area := 4 * width * reach
	if l.Shape == spirv.ShapeDisc {
		width, area = reach, math.Pi*reach*reach
	}
	east, ahead, longitudes := sweep(math.Atan2(x-width, height), math.Atan2(x+width, height), u[0])
	if aside := height*east/ahead - x; l.Shape == spirv.ShapeDisc {
		reach = math.Sqrt(max(reach*reach-aside*aside, 0))
	}
	sin, cos, latitudes := sweep(math.Atan2(y-reach, height/ahead), math.Atan2(y+reach, height/ahead), u[1])
	return lampPoint{combine(side, l.Direction, pole, east*cos, -ahead*cos, sin), float32(height / ahead / cos), float32(longitudes * latitudes * cos / area)}
}

// sampleRound does the same for a tube, and for a sphere, which is one of no length.
func (l *Lamp) sampleRound(center vec3, u mgl32.Vec2) lampPoint {
	pole, y, radius := l.Direction, float64(center.Dot(l.Direction)), float64(l.Breadth)
	var half float64
	if l.Shape == spirv.ShapeTube {
		half = float64(l.Across.Len())
	}
	area := radius * (math.Pi*radius + 4*half)
	eastward := pole.Cross(center)
	x := float64(eastward.Len())
	eastward = vecmath.UnitOr(eastward, scene.Camera{Target: pole}.View().Row(0).Vec3())
	radius = min(radius, 0.999*math.Hypot(x, max(math.Abs(y)-half, 0)))
	widest := math.Pi
	if x > radius {
		widest = math.Asin(radius / x)
	}
	east, ahead, longitudes := sweep(-widest, widest, u[0])
	cut := math.Sqrt(max(radius*radius-x*east*x*east, 0))
	latitude := func(end float64) float64 {
		z := y + end*half
		return max(min(math.Atan2(z, x*ahead)+end*math.Asin(min(cut/(math.Hypot(z, x*ahead)+1e-30), 1)), math.Pi/2), -math.Pi/2)
	}
	sin, cos, latitudes := sweep(latitude(-1), latitude(1), u[1])
	z := max(min(x*ahead*sin/max(cos, 1e-12), y+half), y-half) // Of the core's point that is nearest to the ray.
	miss := z*cos - x*ahead*sin
	distance := x*ahead*cos + z*sin - math.Sqrt(max(cut*cut-miss*miss, 0))
	return lampPoint{combine(eastward.Cross(pole), eastward, pole, ahead*cos, east*cos, sin), float32(distance), float32(max(longitudes*latitudes*cos, 0) / area)}
}

// candela is what the lamp's cookie or profile sends in a direction.
func (l *Lamp) candela(direction vec3) vec3 {
	if l.Profile == nil && l.Cookie == nil {
		return l.Color
	}
	x, y, ahead := direction.Dot(l.Across), direction.Dot(l.up()), direction.Dot(l.Direction)
	if l.Profile != nil {
		return l.Color.Mul(l.Profile.Share(float64(x), float64(y), float64(-ahead)))
	}
	texel := func(slope float32, size int) int {
		return min(int(mgl32.Clamp(0.5+0.5*slope/max(ahead, 1e-6), 0, 1)*float32(size)), size-1)
	}
	r := l.Cookie.Rect
	c := l.Cookie.NRGBAAt(r.Min.X+texel(x, r.Dx()), r.Min.Y+texel(-y, r.Dy()))
	return times(l.Color, vec3{linear[c.R], linear[c.G], linear[c.B]}).Mul(float32(c.A) / 255)
}

// scatter returns two numbers that have nothing to do with a point and a third, and so uses up none of a path's.
func scatter(p vec3, x float32) mgl32.Vec2 {
	var random rand.PCG
	random.Seed(uint64(math.Float32bits(p[0]))<<32|uint64(math.Float32bits(p[1])), uint64(math.Float32bits(p[2]))<<32|uint64(math.Float32bits(x)))
	bits := random.Uint64()
	return mgl32.Vec2{float32(bits>>40) / (1 << 24), float32(bits>>8&(1<<24-1)) / (1 << 24)}
}
