package workload

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/scene"
)

// A spark is a light that circles just off a surface that its shot can see. Its measures are in
// proportion to its distance from the camera, so each covers about as much of the screen, and
// the cost of lighting follows their number.
type spark struct {
	origin mgl64.Vec3
	anchor mgl32.Vec3
	size   float32 // The height of the view, in metres, at its distance.
	phase  float64 // Radians.
	hue    float32 // 0 to 1. Neighbours are alike, or a crowd of them would add up to white.
}

// In shares of a spark's size.
const (
	sparkHover = 0.04
	sparkOrbit = 0.02
)

// lightSet scatters the sparks of one shot. The first n are the same however many follow.
type lightSet struct {
	sparks []spark
	random *rand.PCG
}

func (s *lightSet) next() float32 { return float32(s.random.Uint64()>>40) / (1 << 24) }

func (s *lightSet) grow(count int, view *shot, solid obstacles, aspect float32) {
	const triesForASurface = 100 // A small model fills little of the screen, and a miss is cheap.
	for len(s.sparks) < count {
		var origin, direction mgl32.Vec3
		var camera scene.Camera
		var x, y float32
		h := miss
		for try := 0; try < triesForASurface && h == miss; try++ {
			camera, x, y = view.at(s.next()), 2*s.next()-1, 2*s.next()-1
			origin, direction = rayThrough(camera, x*aspect, y)
			h = solid.cast(origin, direction)
		}
		if h == miss {
			h.distance = camera.Target.Sub(camera.Eye).Len()
		}
		size := camera.OrthoHeight
		if size == 0 {
			size = 2 * h.distance / -camera.Projection(1)[5]
		}
		s.sparks = append(s.sparks, spark{
			origin: solid.origin,
			anchor: origin.Add(direction.Mul(h.distance)).Sub(direction.Normalize().Mul(sparkHover * size)),
			size:   size,
			phase:  2 * math.Pi * float64(s.next()),
			hue:    0.5 + 0.35*float32(math.Sin(float64(4*x+2*y))) + 0.3*(s.next()-0.5),
		})
	}
}

// rayThrough takes a point on the screen, in half-heights from its middle. The direction
// advances one metre along the view's axis.
func rayThrough(c scene.Camera, x, y float32) (origin, direction mgl32.Vec3) {
	toWorld, half := c.View().Inv().Mat3(), 1/-c.Projection(1)[5]
	across, ahead := toWorld.Mul3x1(mgl32.Vec3{x * half, y * half, 0}), toWorld.Col(2).Mul(-1)
	if c.OrthoHeight != 0 {
		return c.Eye.Add(across), ahead
	}
	return c.Eye, ahead.Add(across)
}

// The colours between which each phase's sparks lie.
var palettes = [...][2]mgl32.Vec3{
	Calm:      {{1, 0.55, 0.2}, {1, 0.8, 0.5}},
	Storm:     {{0.03, 0.5, 1}, {0.7, 0.08, 1}},
	Explosion: {{1, 0.06, 0.01}, {1, 0.45, 0.05}},
	Squall:    {{0.03, 1, 0.3}, {0.05, 0.35, 1}},
}

// node returns the spark at a time, giving lux to the surface under it.
func (s *spark) node(seconds float64, phase Phase, reach, lux float32) scene.Node {
	sin, cos := math.Sincos(s.phase + 2*seconds)
	at := s.anchor.Add(mgl32.Vec3{float32(cos), float32(sin * cos), float32(sin)}.Mul(sparkOrbit * s.size))
	hover, colors := sparkHover*s.size, &palettes[phase]
	return scene.Node{
		Transform: mgl32.Translate3D(at.Elem()), Origin: s.origin,
		Light: scene.Light{
			Kind: scene.Point, NoShadow: true, Range: reach * s.size, Intensity: lux * hover * hover,
			Color: colors[0].Mul(1 - s.hue).Add(colors[1].Mul(s.hue)),
		},
	}
}

// ambientLux estimates the light on an open surface, for sparks to be bright against.
func ambientLux(world *scene.Scene) float32 {
	sky := world.Environment.Color.Len()
	if p := world.Environment.Panorama; p != nil && len(p.Pix) > 0 {
		var sum float64
		for _, x := range p.Pix {
			sum += float64(x)
		}
		sky = float32(sum / float64(len(p.Pix)))
	}
	lux := math.Pi * sky
	for _, n := range world.Nodes() {
		if n.Light.Kind == scene.Directional {
			lux += n.Light.Intensity
		}
	}
	return max(lux, 1)
}
