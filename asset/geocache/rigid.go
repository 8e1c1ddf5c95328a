package geocache

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/scene"
)

// piece is one node, baked.
type piece struct {
	tracks []animcache.Track
	parts  []part
}

// part is a primitive whose vertices are each in the space of their track.
type part struct {
	scene.Primitive
	tracks   []uint32
	mirrored bool // Its triangles must be wound the other way.
}

// baker bakes one node after another.
type baker struct {
	ctx       context.Context
	source    *source
	tolerance float32
	fitter    animcache.Fitter
}

func (b *baker) bake(id scene.NodeID) (p piece, err error) {
	n, _ := b.source.model.Node(id)
	for i := range n.Mesh.Primitives {
		if err := n.Mesh.Primitives[i].Validate(); err != nil {
			return p, fmt.Errorf("primitive %d: %w", i, err)
		} else if n.Mesh.Primitives[i].Cache != nil {
			return p, errors.New("its mesh is a cache already")
		}
	}
	morphs := slices.ContainsFunc(n.Mesh.Primitives, func(p scene.Primitive) bool { return len(p.Targets) > 0 })
	rigid := n.Skin == nil && !morphs
	if rigid {
		p, rigid = b.rigid(b.source.chainOf(id), n.Mesh)
	}
	if !rigid {
		p = b.vertices(id, &n)
	}
	for _, track := range p.tracks {
		if slices.ContainsFunc(track, func(k animcache.Key) bool { return !(k.Position.Len()+k.Rotation.Len()+k.Scale < farthest) }) {
			return p, fmt.Errorf("it goes more than %g m from the origin, or to no place at all", farthest)
		}
	}
	return p, nil
}

const farthest = 1e6

// rigid bakes a node as one track, and reports whether that is true to it. What its transform has
// besides a rotation, where it is largest, goes into its vertices.
func (b *baker) rigid(o *nodeChain, mesh *scene.Mesh) (p piece, isRigid bool) {
	var largest mgl32.Mat3
	for _, seconds := range o.times {
		if m := o.pose(seconds).Mat3(); mgl32.Abs(m.Det()) > 1.001*mgl32.Abs(largest.Det()) {
			largest = m
		}
	}
	stretch := frameOf(largest.Col(0), largest.Col(1)).Transpose().Mul3(largest)
	size := max(stretch.Col(0).Len(), 1e-30)
	shrink := stretch.Mul(1 / size).Inv().Mul(1 / size) // Inv takes a small determinant for none.
	if shrink == (mgl32.Mat3{}) {
		return p, false
	}
	var radius float32
	for _, source := range mesh.Primitives {
		local := part{Primitive: stretched(source, stretch, shrink), tracks: make([]uint32, len(source.Positions)), mirrored: largest.Det() < 0}
		for _, position := range local.Positions {
			radius = max(radius, position.Len())
		}
		p.parts = append(p.parts, local)
	}
	isRigid = true
	rotation := mgl32.QuatIdent() // The last that there was, for while it is scaled to nothing.
	p.tracks = []animcache.Track{b.fitter.Fit(o.times, max(radius, leastRadius*b.tolerance), func(seconds float32) animcache.Key {
		world := o.pose(seconds)
		m := world.Mat3().Mul3(shrink)
		scale, turn := m.Col(0).Len(), frameOf(m.Col(0), m.Col(1))
		if scale > 1e-6 {
			rotation = mgl32.Mat4ToQuat(turn.Mat4())
		}
		var strain float32
		for i := range m {
			strain += (m[i] - scale*turn[i]) * (m[i] - scale*turn[i])
		}
		allowed := max(0.05*b.tolerance/radius, 2e-6)
		isRigid = isRigid && strain <= allowed*allowed && scale < 1.01
		return animcache.Key{Seconds: seconds, Position: world.Col(3).Vec3(), Rotation: rotation, Scale: scale}
	})}
	return p, isRigid
}

// stretched returns a primitive under a transform, given with its inverse.
func stretched(p scene.Primitive, m, inverse mgl32.Mat3) scene.Primitive {
	p.Positions, p.Normals, p.Tangents = slices.Clone(p.Positions), slices.Clone(p.Normals), slices.Clone(p.Tangents)
	for i := range p.Positions {
		p.Positions[i] = m.Mul3x1(p.Positions[i])
	}
	for i := range p.Normals {
		p.Normals[i] = vecmath.UnitOr(inverse.Transpose().Mul3x1(p.Normals[i]), up)
	}
	for i, tangent := range p.Tangents {
		p.Tangents[i] = vecmath.UnitOr(m.Mul3x1(tangent.Vec3()), up).Vec4(tangent.W())
	}
	return p
}

var up = mgl32.Vec3{0, 1, 0}

// frameOf returns the rotation whose X is along x, and whose Y is as near to y as can be.
func frameOf(x, y mgl32.Vec3) mgl32.Mat3 {
	x = vecmath.UnitOr(x, up)
	z := x.Cross(vecmath.UnitOr(y, x))
	if z.Dot(z) < 1e-8 {
		if z = x.Cross(up); z.Dot(z) < 0.1 {
			z = x.Cross(mgl32.Vec3{1, 0, 0})
		}
	}
	z = vecmath.UnitOr(z, up)
	return mgl32.Mat3FromCols(x, z.Cross(x), z)
}
