package fluid

import (
	"github.com/go-gl/mathgl/mgl32"
)

// TrailBits is how many each kind has in a cell's Trails.
const TrailBits = 5

// Plane is a fluid in view. Its own space is measured in cells, from the corner of its grid.
type Plane struct {
	FromView       [3]mgl32.Vec4
	ToPreviousClip mgl32.Mat4
	Right          mgl32.Vec3 // Its axes in the world.
	CellsPerMetre  float32
	Up             mgl32.Vec3
	Seconds        float32 // Since the last frame.

	Corner                   mgl32.Vec2 // The box reaches from 1, 1 to here.
	FirstCell, FirstParticle uint32
	Columns                  uint32
	Glow                     float32
	_, _                     uint32
}

// Cell is fluid.Cell.
type Cell struct {
	First, Trails uint32
}

// Particle is fluid.Particle.
type Particle struct {
	Position, Velocity mgl32.Vec2
	Celsius            float32
	KindAndGrain       uint32 // A byte each.
}
