package fx

import (
	"iter"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/windfield"
)

// Some speeds of the wind, in m/s.
const (
	Breeze    = 4
	Gale      = 19
	Hurricane = 35
)

// Wind is a procedural field of moving air. It has no state: the same place and time always
// give the same velocity, here and on the GPU. The zero Wind is calm.
type Wind struct {
	// Velocity is the mean in the open, in m/s.
	Velocity mgl32.Vec3
	// Gusts is from 0, for a steady wind, to 1, for one that swings between a tenth of its mean
	// and nearly twice it.
	Gusts float32
	// Shelter is what stands in its way. Nil means nothing.
	Shelter *Shelter
}

// At returns the air's velocity at a point and a time. Its cost does not depend on the geometry.
func (w Wind) At(point mgl32.Vec3, seconds float64) (velocity mgl32.Vec3) {
	field := w.field(seconds)
	velocity[0], velocity[1], velocity[2] = field.At(point.Elem())
	return velocity
}

func (w Wind) field(seconds float64) windfield.Field {
	return windfield.NewField(w.Velocity, w.Gusts, (*windfield.Shelter)(w.Shelter), seconds)
}

// Shelter is a survey of geometry from above, in 256×256 cells. Under the geometry, and behind it
// for five times its height, an eighth of the wind is left. Particles that collide end on it.
// It serves for wind from any side, and never changes.
type Shelter windfield.Shelter

// NewShelter surveys triangles within the square around the X and Z of two opposite corners.
// Outside that square, all is open. A scene's Shelter method calls this for its meshes.
func NewShelter(corner, opposite mgl32.Vec3, triangles iter.Seq[[3]mgl32.Vec3]) *Shelter {
	return (*Shelter)(windfield.NewShelter(corner, opposite, triangles))
}
