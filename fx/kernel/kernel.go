// Package kernel joins package fx to the code that `cook effects` writes. Nothing else needs it.
package kernel

import (
	"slices"
	"sync"

	"golang.org/x/sys/cpu"
)

// StepSeconds is the length of a step.
const StepSeconds float32 = 1.0 / 60

// Block holds some of an effect's particles, oldest first.
type Block interface {
	// Add appends a particle.
	Add(*Birth)
	// Step moves the particles on, drops those that end, and returns how many are left.
	Step(*Step) int
	// Draw fills one sprite for each particle.
	Draw(*View, []Sprite)
	// Clear drops all the particles.
	Clear()
}

// Birth is a new particle, in the space in which it is simulated.
type Birth struct {
	X, Y, Z, VX, VY, VZ float32
	// AirX, AirY and AirZ are the velocity of the air around it.
	AirX, AirY, AirZ float32
	// Age is the share of its life that is over, and Aging what a step adds to that.
	Age, Aging float32
	Scale      float32
	Seed       uint32
}

// Step is what a block needs to take one.
type Step struct {
	// Air returns the velocity of the air around a particle. It is nil in most steps,
	// and a particle then keeps what it last felt.
	Air func(x, y, z float32, seed uint32) (vx, vy, vz float32)
	// ToWorld, DownX, DownY and DownZ matter only in local space.
	ToWorld             Transform
	DownX, DownY, DownZ float32
	Ground              Ground

	// The rest is what Air works from, for code that does its work itself.
	FromWorld         Transform
	Wind, Aside       [3]float32
	Phase, PerX, PerZ [4]float32
	Gusts, Turn, Fade float32
	Salt              uint32
	// Lees are the first cell's, for the headings on either side of the wind's.
	Lees [2]*float32
}

// View is what a block needs to be drawn.
type View struct {
	// Steps is how far the moment lies past the last step, from 0 to 1, and Seconds is the same in time.
	Steps, Seconds float32
	// ToWorld and Scale matter only in local space.
	ToWorld Transform
	Scale   float32
}

// Sprite is a particle as it is drawn, in the world's space.
type Sprite struct {
	Position [3]float32
	// Size is its diameter.
	Size float32
	// Streak reaches from its tail to Position.
	Streak [3]float32
	// Color is linear red, green, blue and opacity, of which 65535 is 1.
	Color [4]uint16
}

// Transform is the rows of an affine matrix.
type Transform [3][4]float32

// Row returns one coordinate of a transformed point, if w is 1, or of a vector, if it is 0.
func (t *Transform) Row(i int, x, y, z, w float32) float32 {
	return t[i][0]*x + t[i][1]*y + t[i][2]*z + t[i][3]*w
}

// GroundSide is the number of cells along each side of a [Ground].
const GroundSide = 256

// Ground is a map of heights. The zero Ground is none.
type Ground struct {
	// Top is the greatest of the heights.
	X, Z, CellsPerMetre, Top float32
	Heights                  *[GroundSide * GroundSide]float32
}

// Covers reports whether a point of the world is under the ground.
func (g *Ground) Covers(x, y, z float32) bool {
	if y >= g.Top {
		return false
	}
	// With one added, rounding toward zero is rounding down.
	u, v := uint(int((x-g.X)*g.CellsPerMetre+1)-1), uint(int((z-g.Z)*g.CellsPerMetre+1)-1)
	return u|v < GroundSide && g.Heights != nil && y < g.Heights[v*GroundSide+u]
}

// Compiled is an effect's own code.
type Compiled struct {
	// Name and Hash are those of the effect that it was made from.
	Name, Hash string
	// NewBlock returns an empty block with room for some particles.
	NewBlock func(capacity int) Block
}

var registry = struct {
	sync.Mutex
	byName map[string][]Compiled
}{byName: map[string][]Compiled{}}

// Register offers code to the players that are made from then on.
func Register(c Compiled) { register(nil, []Compiled{c}, c.Name) }

// RegisterAVX2 is [Register] for code that needs AVX2. Where the processor has that, it goes before other code.
func RegisterAVX2(c Compiled) {
	if cpu.X86.HasAVX2 {
		register([]Compiled{c}, nil, c.Name)
	}
}

func register(first, last []Compiled, name string) {
	registry.Lock()
	defer registry.Unlock()
	registry.byName[name] = slices.Concat(first, registry.byName[name], last)
}

// Registered returns the code for effects of a name.
func Registered(name string) []Compiled {
	registry.Lock()
	defer registry.Unlock()
	return registry.byName[name]
}
