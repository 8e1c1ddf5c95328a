// Package curve holds the functions that the built-in shapes, textures and motions are drawn with.
package curve

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Sin is the sine of an angle in turns.
func Sin(turns float32) float32 { return float32(math.Sin(2 * math.Pi * float64(turns))) }

// Cos is the cosine of an angle in turns.
func Cos(turns float32) float32 { return Sin(turns + 0.25) }

// Sqrt is the square root of x, or zero if x is negative.
func Sqrt(x float32) float32 { return vecmath.Sqrt(max(x, 0)) }

// Hypot is the length of (x, y).
func Hypot(x, y float32) float32 { return Sqrt(x*x + y*y) }

// Bell is 1 at zero, and has fallen to 1/e at ±width.
func Bell(x, width float32) float32 { return float32(math.Exp(float64(-x * x / (width * width)))) }

// Spline passes smoothly through evenly spaced points as t runs from 0 to 1.
func Spline(t float32, points ...mgl32.Vec3) mgl32.Vec3 {
	last := len(points) - 1
	t *= float32(last)
	i := min(max(int(t), 0), last-1)
	a, b, c, d := points[max(i-1, 0)], points[i], points[i+1], points[min(i+2, last)]
	t -= float32(i)
	leave, arrive := b.Add(c.Sub(a).Mul(1.0/6)), c.Sub(d.Sub(b).Mul(1.0/6))
	middle := vecmath.Lerp3(leave, arrive, t)
	return vecmath.Lerp3(vecmath.Lerp3(vecmath.Lerp3(b, leave, t), middle, t), vecmath.Lerp3(middle, vecmath.Lerp3(arrive, c, t), t), t)
}

// Hash gives each pair of integers a value from 0 to 1.
func Hash(i, j int) float32 {
	h := uint32(i)*0x9e3779b1 ^ uint32(j+77)*0x85ebca6b
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x9e3779b1
	return float32(h>>8) / (1 << 24)
}

// Noise is fractal noise around 0.5, between 0 and 1. It repeats when u or v grows by 1, and its
// coarsest octave has the given number of cells, each a power of two, along them.
func Noise(u, v float32, columns, rows, octaves int) float32 {
	var sum, total float32
	for weight := float32(1); octaves > 0; octaves-- {
		// The offsets keep the octaves' lattices apart, and the coordinates positive.
		u, v = u+2.37, v+2.61
		x, y := u*float32(columns), v*float32(rows)
		i, j := int(x), int(y)
		s, t := vecmath.Smoothstep(0, 1, x-float32(i)), vecmath.Smoothstep(0, 1, y-float32(j))
		left, right, top, bottom := i&(columns-1), (i+1)&(columns-1), j&(rows-1), (j+1)&(rows-1)
		sum += weight * vecmath.Lerp(vecmath.Lerp(Hash(left, top), Hash(right, top), s), vecmath.Lerp(Hash(left, bottom), Hash(right, bottom), s), t)
		total, weight, columns, rows = total+weight, weight*0.6, 2*columns, 2*rows
	}
	return sum / total
}

// Keys samples one cycle of a motion, whose phase runs from 0 to 1, in the given number of steps.
func Keys(seconds float32, steps int, value func(phase float32) []float32) (c scene.Curve) {
	for i := range steps + 1 {
		phase := float32(i) / float32(steps)
		c.Seconds, c.Values = append(c.Seconds, phase*seconds), append(c.Values, value(phase)...)
	}
	return c
}

// Track is [Keys] for a node's place and rotation.
func Track(node scene.NodeID, seconds float32, steps int, pose func(phase float32) (mgl32.Vec3, mgl32.Quat)) scene.Track {
	place, rotation := pose(0)
	return scene.Track{
		Node: node,
		Rest: scene.Pose{Translation: place, Rotation: rotation, Scale: mgl32.Vec3{1, 1, 1}},
		Translation: Keys(seconds, steps, func(phase float32) []float32 {
			p, _ := pose(phase)
			return p[:]
		}),
		Rotation: Keys(seconds, steps, func(phase float32) []float32 {
			_, q := pose(phase)
			return append(q.V[:], q.W)
		}),
	}
}

// Turn is a roll about Z, then a pitch about X, then a yaw about Y, in degrees.
func Turn(pitch, yaw, roll float32) mgl32.Quat {
	return mgl32.AnglesToQuat(mgl32.DegToRad(yaw), mgl32.DegToRad(pitch), mgl32.DegToRad(roll), mgl32.YXZ)
}
