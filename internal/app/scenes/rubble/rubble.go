// Package rubble lets blocks fall on level ground and on one another, for the built-in scenes to bake.
// It is position-based dynamics, in which each block is a box with points on its edges.
package rubble

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

type vec = mgl32.Vec3

// Block is a box of uniform density.
type Block struct {
	Half     vec // Of its size.
	Position vec
	Rotation mgl32.Quat
	// Velocity and Spin are in metres and radians a second.
	Velocity, Spin vec
	// Held keeps it where it is put. Others still strike it.
	Held bool

	axes    mgl32.Mat3
	wasAt   vec
	wasTurn mgl32.Quat
	// The inverses of its mass and of its moment of inertia, taken as alike about every axis. They are 0 while it is held or asleep.
	lightness, nimbleness float32
	calmSteps             int
}

// StepSeconds is how far [Step] goes.
const StepSeconds = 1.0 / 30

const (
	substeps = 8
	dt       = StepSeconds / substeps
	friction = 0.7
	// A block that has been calm for so many steps sleeps for good, which is what lets a heap stand still.
	stepsToSleep = 6
	// fastestParting, in m/s, keeps blocks that overlap from being shot apart.
	fastestParting = 2
)

// Step moves the blocks on, and reports whether any is still to come to rest.
func Step(blocks []Block) (awake bool) {
	var pairs [][2]*Block
	for i := range blocks {
		a := &blocks[i]
		if a.lightness, a.nimbleness, a.axes = 0, 0, a.Rotation.Mat4().Mat3(); !a.Held && a.calmSteps < stepsToSleep {
			a.lightness = 1 / (a.Half[0] * a.Half[1] * a.Half[2])
			a.nimbleness, awake = 4.5*a.lightness/a.Half.LenSqr(), true
		}
		for j := range i {
			b := &blocks[j]
			reach := a.Half.Len() + b.Half.Len() + StepSeconds*a.Velocity.Sub(b.Velocity).Len()
			if a.lightness+b.lightness > 0 && a.Position.Sub(b.Position).Len() < reach {
				pairs = append(pairs, [2]*Block{a, b})
			}
		}
	}
	for range substeps {
		for i := range blocks {
			blocks[i].fly()
		}
		for _, pair := range pairs {
			pair[0].strike(pair[1])
		}
		for i := range blocks {
			blocks[i].land()
		}
	}
	for i := range blocks {
		if b := &blocks[i]; b.lightness > 0 && b.Velocity.Len() < 0.12 && b.Spin.Len() < 0.6 {
			b.calmSteps++
		} else if b.lightness > 0 {
			b.calmSteps = 0
		}
	}
	return awake
}

func (b *Block) fly() {
	if b.wasAt, b.wasTurn = b.Position, b.Rotation; b.lightness > 0 {
		b.Velocity[1] -= 9.8 * dt
		b.shift(b.Velocity.Mul(dt), b.Spin.Mul(dt))
	}
}

func (b *Block) shift(move, turn vec) {
	b.Position, b.Rotation = b.Position.Add(move), mgl32.Quat{W: 1, V: turn.Mul(0.5)}.Mul(b.Rotation).Normalize()
	b.axes = b.Rotation.Mat4().Mat3()
}

// land keeps the block above the ground, and takes its velocities from how it has moved.
func (b *Block) land() {
	if b.lightness == 0 {
		return
	}
	for corner := 0; corner < 8 && b.Position[1] < b.Half.Len(); corner++ {
		if p := b.Position.Add(b.axes.Mul3x1(b.point(corner))); p[1] < 0 {
			b.part(&Block{Rotation: mgl32.QuatIdent(), wasTurn: mgl32.QuatIdent()}, p, vec{0, 1, 0}, -p[1])
		}
	}
	b.Velocity, b.Spin = b.Position.Sub(b.wasAt).Mul(0.999/dt), b.Rotation.Mul(b.wasTurn.Conjugate()).V.Mul(0.99*2/dt)
}

// points are a unit box's corners, the middles of its edges, and those of its faces.
var points = func() (list []vec) {
	for zeros := range 3 {
		for i := range 27 {
			if p := (vec{float32(i%3 - 1), float32(i/3%3 - 1), float32(i/9 - 1)}); p.LenSqr() == float32(3-zeros) {
				list = append(list, p)
			}
		}
	}
	return list
}()

func (b *Block) point(i int) vec {
	return vec{points[i][0] * b.Half[0], points[i][1] * b.Half[1], points[i][2] * b.Half[2]}
}

// strike parts two blocks across the face, of either, through which they overlap the least.
func (b *Block) strike(other *Block) {
	least, normal := float32(1e9), vec{}
	for _, pair := range [...][2]*Block{{b, other}, {other, b}} {
		for axis := range 3 {
			n := pair[1].axes.Col(axis)
			along, overlap := n.Dot(pair[0].Position.Sub(pair[1].Position)), pair[1].Half[axis]
			for k, half := range pair[0].Half {
				overlap += half * vecmath.Abs(n[0]*pair[0].axes[3*k]+n[1]*pair[0].axes[3*k+1]+n[2]*pair[0].axes[3*k+2])
			}
			if overlap -= vecmath.Abs(along); overlap <= 0 {
				return
			} else if overlap < least {
				least, normal = overlap, n
			}
		}
	}
	if normal.Dot(b.Position.Sub(other.Position)) < 0 {
		normal = normal.Mul(-1)
	}
	b.separate(other, normal, least)
	other.separate(b, normal.Mul(-1), least)
}

// separate pushes the block's points out of another, along a normal and by no more than a depth.
func (b *Block) separate(other *Block, normal vec, depth float32) {
	back := other.axes.Transpose()
	turn, origin, out := back.Mul3(b.axes), back.Mul3x1(b.Position.Sub(other.Position)), back.Mul3x1(normal)
	var sum vec
	var count float32
	for i := range points {
		local, p := b.point(i), origin
		for axis := range p {
			p[axis] += turn[axis]*local[0] + turn[3+axis]*local[1] + turn[6+axis]*local[2]
		}
		if vecmath.Abs(p[0]) < other.Half[0] && vecmath.Abs(p[1]) < other.Half[1] && vecmath.Abs(p[2]) < other.Half[2] {
			sum, count = sum.Add(p), count+1
		}
	}
	if count == 0 {
		return
	}
	middle := sum.Mul(1 / count)
	for axis, share := range out {
		depth = min(depth, (other.Half[axis]*vecmath.Abs(share)-middle[axis]*share)/(share*share+1e-9)+1e-4/(share*share+1e-9))
	}
	b.part(other, other.Position.Add(other.axes.Mul3x1(middle)), normal, depth)
}

// part moves two blocks apart at a point, and takes back as much of their sliding there as friction can.
func (b *Block) part(other *Block, at, normal vec, depth float32) {
	moved := b.travel(at).Sub(other.travel(at))
	closing := -moved.Dot(normal)
	depth = min(depth, max(closing, 0)+fastestParting*dt/8)
	b.push(other, at, normal, depth)
	slid := moved.Add(normal.Mul(closing))
	if length := slid.Len(); length > 1e-7 {
		b.push(other, at, slid.Mul(-1/length), min(length, friction*depth))
	}
}

// travel returns how far the block's point that is now at some place has come in this substep.
func (b *Block) travel(at vec) vec {
	turn := b.Rotation.Mul(b.wasTurn.Conjugate()).V.Mul(2)
	return b.Position.Sub(b.wasAt).Add(turn.Cross(at.Sub(b.Position)))
}

func (b *Block) push(other *Block, at, direction vec, distance float32) {
	own, others := at.Sub(b.Position).Cross(direction), at.Sub(other.Position).Cross(direction)
	impulse := distance / (b.lightness + b.nimbleness*own.LenSqr() + other.lightness + other.nimbleness*others.LenSqr())
	if b.lightness > 0 {
		b.shift(direction.Mul(impulse*b.lightness), own.Mul(impulse*b.nimbleness))
	}
	if other.lightness > 0 {
		other.shift(direction.Mul(-impulse*other.lightness), others.Mul(-impulse*other.nimbleness))
	}
}
