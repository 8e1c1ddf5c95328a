// Package tracer follows light through the stationary part of a scene, whose surfaces it takes
// to be matte. Light on a surface is always given as mean radiance, which is irradiance over π.
//
// A result depends only on the arguments, so any number of goroutines may share a World.
package tracer

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

type vec3 = mgl32.Vec3

// World is triangles, and what shines on them.
type World struct {
	// Faces are the triangles of each of the survey's meshes in turn, and First says where each starts.
	Faces  []Face
	First  []int
	Lamps  []Lamp
	Bounds scene.Box

	tree *bvh.Tree
	sky  sky
	// shining is Lamps, and then a panorama's sun if there is one.
	shining  []Lamp
	emitters emitters
}

// Face is a triangle in the world.
type Face struct {
	Corners [3]vec3
	// Normal is that of its front. It is zero if the face has no area.
	Normal vec3

	*part
	vertices []uint32
	// chance is the density, by area, with which it is picked as an emitter.
	chance float32
}

// part is a primitive of one node.
type part struct {
	*scene.Primitive
	material *scene.Material
	toNormal mgl32.Mat3
}

// Point is where light is gathered.
type Point = lightmap.Point

// New takes in a survey. Of the settings, it takes the strengths of the light and the environment's rotation.
func New(s *bakefile.Survey, environment scene.Environment, with *settings.Settings) *World {
	environment, sun := withoutSun(environment, with.EnvironmentStrength, with.EnvironmentRotation)
	w := &World{sky: newSky(environment, with.EnvironmentStrength, with.EnvironmentRotation)}
	var solid [][3]vec3
	for _, node := range s.Meshes {
		w.First = append(w.First, len(w.Faces))
		for i := range node.Mesh.Primitives {
			if p := &node.Mesh.Primitives[i]; p.Topology == scene.Triangles {
				solid = w.addFaces(solid, p, node.ToWorld)
			}
		}
	}
	w.tree = bvh.New(solid)
	w.emitters = newEmitters(w.Faces)
	for _, node := range s.Lights {
		node.Light.Intensity *= with.LightStrength
		w.Lamps = append(w.Lamps, newLamp(node.Light, node.ToWorld))
	}
	w.shining = slices.Concat(w.Lamps, sun)
	return w
}

func (w *World) addFaces(solid [][3]vec3, p *scene.Primitive, toWorld mgl32.Mat4) [][3]vec3 {
	x, y, z := toWorld.Mat3().Cols()
	hand := float32(math.Copysign(1, float64(x.Dot(y.Cross(z)))))
	shared := &part{p, bakefile.MaterialOf(p), mgl32.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(hand)}
	for i := 0; i < len(p.Indices); i += 3 {
		f := Face{part: shared, vertices: p.Indices[i : i+3]}
		for k, vertex := range f.vertices {
			f.Corners[k] = toWorld.Mul4x1(p.Positions[vertex].Vec4(1)).Vec3()
		}
		f.Normal = vecmath.UnitOr(f.span().Mul(hand), vec3{})
		blocks := [3]vec3{{vecmath.Inf}} // The tree leaves this out.
		if f.Normal != (vec3{}) {
			w.Bounds = w.Bounds.Union((&scene.Primitive{Positions: f.Corners[:]}).Bounds())
			if m := f.material; !(m.Transmission > 0) || m.Hair != nil || m.Unlit {
				blocks = f.Corners
			}
		}
		w.Faces, solid = append(w.Faces, f), append(solid, blocks)
	}
	return solid
}

// span is twice as long as the face's area.
func (f *Face) span() vec3 {
	return f.Corners[1].Sub(f.Corners[0]).Cross(f.Corners[2].Sub(f.Corners[0]))
}

// Material returns what the face is made of.
func (f *Face) Material() *scene.Material { return f.material }

func (f *Face) position(u, v float32) vec3 {
	return f.Corners[0].Add(f.Corners[1].Sub(f.Corners[0]).Mul(u)).Add(f.Corners[2].Sub(f.Corners[0]).Mul(v))
}

// At returns the point of one side that has weights u and v of the second and third corners.
func (f *Face) At(u, v float32, back bool) Point {
	p := Point{Normal: f.Normal, Face: f.Normal}
	if len(f.Normals) > 0 {
		n := f.Normals[f.vertices[0]].Mul(1 - u - v).Add(f.Normals[f.vertices[1]].Mul(u)).Add(f.Normals[f.vertices[2]].Mul(v))
		if n = vecmath.UnitOr(f.toNormal.Mul3x1(n), f.Normal); n.Dot(f.Normal) > 0 {
			p.Normal = n
		}
	}
	if back {
		p.Normal, p.Face = p.Normal.Mul(-1), p.Face.Mul(-1)
	}
	p.Position = f.position(u, v)
	p.Position = p.Position.Add(p.Face.Mul(clearance(p.Position)))
	return p
}

// clearance is how far above a surface a ray must start, for rounding not to put it below.
func clearance(p vec3) float32 {
	return 2e-5 + 4e-6*max(vecmath.Abs(p[0]), vecmath.Abs(p[1]), vecmath.Abs(p[2]))
}

// Distance returns that to the first surface along a unit vector, or limit.
func (w *World) Distance(from, direction vec3, limit float32) float32 {
	hit, _ := w.tree.NearestOf(from, direction, limit, w.covers)
	return hit.Distance
}

// Exit reports whether the first thing along a ray is the back of a one-sided face, and so
// whether the ray starts where nobody looks. It returns the point just past that, and its normal.
func (w *World) Exit(from, direction vec3, limit float32) (past, normal vec3, inside bool) {
	hit, found := w.tree.NearestOf(from, direction, limit, w.covers)
	if !found {
		return from, vec3{}, false
	}
	f, at := &w.Faces[hit.Triangle], from.Add(direction.Mul(hit.Distance))
	return at.Add(f.Normal.Mul(hit.Distance*direction.Len()/16 + 4*clearance(at))), f.Normal, !f.material.DoubleSided && f.Normal.Dot(direction) > 0
}

// Across returns two unit vectors at right angles to n and to each other (Duff et al. 2017).
func Across(n vec3) (vec3, vec3) {
	s := float32(math.Copysign(1, float64(n[2])))
	a := -1 / (s + n[2])
	b := n[0] * n[1] * a
	return vec3{1 + s*n[0]*n[0]*a, s * b, -s * n[0]}, vec3{b, s + n[1]*n[1]*a, -n[1]}
}

// Sees reports whether nothing lies between two points.
func (w *World) Sees(from, to vec3) bool {
	return from == to || !w.tree.BlockedBy(from, to.Sub(from), 1, w.covers)
}

// Empty reports whether a ray that stays inside a box is sure to hit nothing.
func (w *World) Empty(box *vecmath.AABB) bool { return w.tree.Empty(box) }

// Dark reports whether nothing shines.
func (w *World) Dark() bool { return len(w.shining) == 0 && len(w.emitters.faces) == 0 && w.sky.dark }

func times(a, b vec3) vec3 { return vec3{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }

// Luminance is that of a colour.
func Luminance(c vec3) float32 { return LuminanceOf(c[0], c[1], c[2]) }

// LuminanceOf is Luminance in scalars, which stay in registers.
func LuminanceOf(r, g, b float32) float32 { return 0.2126*r + 0.7152*g + 0.0722*b }
