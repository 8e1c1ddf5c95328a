package fx

import (
	"crypto/sha256"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// MaxParticles is the most that one player holds, and that a renderer draws in a frame.
const MaxParticles = 1 << 20

// Effect describes a kind of particle, and how it is emitted.
type Effect struct {
	// Name ties the effect to its compiled code.
	Name string
	// Compile tags it for `cook effects`.
	Compile bool
	Emitter Emitter
	// Local keeps the particles in the emitter's space, so that they move with it.
	Local bool
	// Prewarm makes the effect start as if it had always been running.
	Prewarm bool

	// Life is in seconds, up to 60. Zero means 1.
	Life Range
	// Gravity is in m/s², downward. A negative one lifts.
	Gravity Curve
	// Drag is how fast a particle takes on the air's velocity, in 1/s. It falls at Gravity/Drag in the end.
	// Without drag, neither wind nor turbulence moves it.
	Drag Curve
	// Turbulence is the greatest speed of the eddies around each particle along an axis, in m/s.
	Turbulence float32
	// NoWind makes the air stand still for this effect.
	NoWind bool
	// Collide ends a particle that comes under the geometry of the wind's shelter.
	Collide bool

	// Size is the diameter in metres. Zero means 0.1.
	Size Curve
	// Scale multiplies each particle's size. Zero means 1.
	Scale Range
	// Streak draws a particle out along its path, by this many seconds.
	Streak Curve
	// Color is red, green and blue, from 0 to 1. Each defaults to 1, as does Opacity.
	Color   [3]Curve
	Opacity Curve
	Look    Look
	Light   Light
}

// Shape is where an emitter's particles are born.
type Shape uint8

// The shapes, which are centred on the emitter.
const (
	Point Shape = iota
	Line        // Along X.
	Area        // A rectangle in X and Z.
)

// Emitter gives birth to particles, and throws them along its +Y.
type Emitter struct {
	Shape Shape
	// Size is a line's length, or an area's extent in X and Z.
	Size mgl32.Vec2
	// Rate is in particles a second.
	Rate float32
	// Burst is how many are born at once, at the start.
	Burst int
	// Angle is the most degrees by which a particle strays from +Y. 180 is any direction.
	Angle float32
	// Speed is in m/s. A negative one throws toward -Y.
	Speed Range
	// Drift adds the air's velocity at birth, as for rain that has already fallen far.
	Drift bool
}

// Look is how a renderer shades an effect's particles.
type Look struct {
	// Glow is the light that a white particle gives off, in cd/m², besides what it reflects.
	Glow float32
	// Additive particles hide nothing behind them.
	Additive bool
	// Softness is the distance from a surface within which a particle fades. Zero means its radius.
	Softness float32
}

// Light makes some particles carry a point light, which has their colour and fades with their
// opacity. It casts no shadow. The zero Light is none.
type Light struct {
	Candela float32
	// Range is where it has faded out. Zero means a distance that follows from its intensity.
	Range float32
	// Every is how many particles there are for each light. Zero means 1.
	Every int
}

// Range is the numbers from which each particle draws one.
type Range struct{ Min, Max float32 }

func (r Range) at(share float32) float32 { return r.Min + (r.Max-r.Min)*share }

func (r Range) check(values ...float32) error {
	for _, v := range values {
		if inside := v >= r.Min && v <= r.Max; !inside {
			return fmt.Errorf("has %g; it takes numbers from %g to %g", v, r.Min, r.Max)
		}
	}
	return nil
}

// clamp takes NaN as 0.
func (r Range) clamp(v float32) float32 { return vecmath.ClampOrZero(v, r.Min, r.Max) }

// hash changes with any of the effect's values, and with the meaning of compiled code.
func (e *Effect) hash() string {
	const version = 2
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %v", version, *e)))
}
