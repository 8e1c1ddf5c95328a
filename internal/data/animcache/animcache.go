// Package animcache is a geometry cache in memory, in the form that the CPU and the GPU share.
// shaders/cache.glsl does the same, and must change with it.
//
// Every vertex follows one track. A rigid piece's vertices share theirs, and a vertex that moves
// by itself has its own, whose rotation turns its normal.
package animcache

import (
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// Cache is the motion of one primitive.
type Cache struct {
	motion *Motion
	tracks []uint32
}

// NewCache takes the index of a track for each vertex.
func NewCache(m *Motion, tracks []uint32) *Cache { return &Cache{m, tracks} }

// Motion returns what the primitives of a mesh share. It is nil for the zero Cache.
func (c *Cache) Motion() *Motion { return c.motion }

// Tracks returns the index of each vertex's.
func (c *Cache) Tracks() []uint32 { return c.tracks }

// Track returns a vertex's.
func (c *Cache) Track(vertex int) Track { return c.motion.Tracks[c.tracks[vertex]] }

// Motion is tracks that run from 0 to Seconds. It never changes.
type Motion struct {
	Tracks  []Track
	Seconds float32
	// Tolerance is how far a vertex may stray from its source, in metres.
	Tolerance float32
}

// Track is one key or more, by rising time. A mesh's vertices stand where the first puts them,
// at a scale of 1.
type Track []Key

// Key scales a piece, turns it and then moves it.
type Key struct {
	Seconds  float32
	Position mgl32.Vec3
	Rotation mgl32.Quat
	Scale    float32
}

// At returns the pose at a time. The first key holds before it, and the last after it.
func (t Track) At(seconds float32) Key {
	next := sort.Search(len(t), func(i int) bool { return t[i].Seconds > seconds })
	if next == 0 || next == len(t) {
		return t[max(next-1, 0)]
	}
	return Between(&t[next-1], &t[next], seconds)
}

// Between joins two keys by straight lines. That takes no sine, which a GPU has only roughly.
func Between(a, b *Key, seconds float32) Key {
	share := (seconds - a.Seconds) / (b.Seconds - a.Seconds)
	mix := func(a, b float32) float32 { return a + (b-a)*share }
	p, q := &a.Rotation, &b.Rotation
	x, y, z, w := mix(p.V[0], q.V[0]), mix(p.V[1], q.V[1]), mix(p.V[2], q.V[2]), mix(p.W, q.W)
	unit := 1 / vecmath.Sqrt(max(x*x+y*y+z*z+w*w, 1e-12))
	return Key{
		Seconds: seconds, Scale: mix(a.Scale, b.Scale), Rotation: mgl32.Quat{W: w * unit, V: mgl32.Vec3{x * unit, y * unit, z * unit}},
		Position: mgl32.Vec3{mix(a.Position[0], b.Position[0]), mix(a.Position[1], b.Position[1]), mix(a.Position[2], b.Position[2])},
	}
}

// Local returns a vertex of the mesh in its piece's own space.
func (t Track) Local(rest mgl32.Vec3) mgl32.Vec3 {
	return t[0].Rotation.Conjugate().Rotate(rest.Sub(t[0].Position))
}

// Rest undoes Local.
func (t Track) Rest(local mgl32.Vec3) mgl32.Vec3 {
	return t[0].Rotation.Rotate(local).Add(t[0].Position)
}

// Place returns where the key puts a point of its piece.
func (k *Key) Place(local mgl32.Vec3) mgl32.Vec3 {
	return k.Rotation.Rotate(local).Mul(k.Scale).Add(k.Position)
}

// Matrix is Place as a transform.
func (k *Key) Matrix() mgl32.Mat4 {
	m := k.Rotation.Mat4().Mul(k.Scale)
	m.SetCol(3, k.Position.Vec4(1))
	return m
}
