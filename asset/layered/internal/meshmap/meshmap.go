// Package meshmap measures a mesh's shape around a point: the values of its generated maps.
package meshmap

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
)

// Triangle has smooth or flat normals at its corners.
type Triangle struct{ Positions, Normals [3]mgl32.Vec3 }

// Options are in the mesh's units.
type Options struct {
	// Radius is how far cavity, curvature and roughness look. Zero means 2% of the bounds' diagonal.
	Radius float32
	// Distance is how far AO looks. Zero means no limit.
	Distance float32
	// Rays is the number for each point. Zero means 64.
	Rays int
}

// Values are each 0 to 1.
type Values struct {
	// Height is 0 at the mesh's lowest point and 1 at its highest.
	Height float32
	// AO is the cosine-weighted share of the sky that is open.
	AO float32
	// Cavity is twice the share that is hidden within the radius, so 1 in a right-angled corner.
	Cavity float32
	// Curvature is 0.5 where flat, 1 on a right-angled edge, and 0 in such a corner. On a smooth
	// surface of mean curvature H it is 0.5 + H × radius × 5π/16.
	Curvature float32
	// Roughness is what the spread of normals within the radius makes of a mirror, seen from afar.
	Roughness float32
	// Composite is what it makes of the surface's own roughness.
	Composite float32
}

// Shape is a mesh that is ready to be measured, from any number of goroutines.
type Shape struct {
	Options
	triangles []Triangle
	tree      *bvh.Tree
	cloud     cloud
	bounds    vecmath.AABB
	lift      float32 // Takes a ray's origin clear of its own triangle.
}

// New prepares a mesh, whose triangles must each have an area.
func New(triangles []Triangle, o Options) (*Shape, error) {
	if len(triangles) == 0 {
		return nil, errors.New("it has no triangles")
	}
	s := &Shape{triangles: triangles, bounds: vecmath.EmptyAABB}
	corners := make([][3]mgl32.Vec3, len(triangles))
	for i, t := range triangles {
		corners[i] = t.Positions
		for _, p := range t.Positions {
			s.bounds.AddPoint(p)
		}
	}
	diagonal := s.bounds.Size().Len()
	o = Options{cmp.Or(o.Radius, diagonal/50), cmp.Or(o.Distance, math.MaxFloat32), cmp.Or(o.Rays, 64)}
	s.Options, s.tree, s.lift = o, bvh.New(corners), 1e-5*diagonal+5e-7*s.bounds.Max.Len()
	return s, s.cloud.scatter(triangles, o.Radius, s.bounds.Min)
}

// Blend interpolates corners, given the weights of the second and third.
func Blend(corners [3]mgl32.Vec3, u, v float32) mgl32.Vec3 {
	return corners[0].Mul(1 - u - v).Add(corners[1].Mul(u)).Add(corners[2].Mul(v))
}

// Face is the triangle's own normal, at twice its area in length.
func (t *Triangle) Face() mgl32.Vec3 {
	return t.Positions[1].Sub(t.Positions[0]).Cross(t.Positions[2].Sub(t.Positions[0]))
}

// Normal is the shading normal at a point.
func (t *Triangle) Normal(u, v float32) mgl32.Vec3 {
	if n := Blend(t.Normals, u, v); n.LenSqr() > 1e-12 {
		return n.Normalize()
	}
	return t.Face().Normalize()
}

// At measures a point of a triangle, whose own roughness is given. The seed turns the pattern of rays.
func (s *Shape) At(triangle int, u, v, roughness float32, seed uint32) (values Values) {
	t := &s.triangles[triangle]
	position, normal := Blend(t.Positions, u, v), t.Normal(u, v)
	if span := s.bounds.Max[1] - s.bounds.Min[1]; span > 0 {
		values.Height = mgl32.Clamp((position[1]-s.bounds.Min[1])/span, 0, 1)
	}
	// A point on an edge moves toward the middle, or half of its rays would start behind the next wall.
	inward := Blend(t.Positions, 1.0/3, 1.0/3).Sub(position)
	origin := position.Add(inward.Mul(min(1, 4*s.lift/inward.Len())))
	values.AO, values.Cavity = s.occlusion(origin, normal, t.Face().Normalize(), seed)
	curvature, meanNormal := s.cloud.around(position, normal)
	values.Curvature = mgl32.Clamp(0.5+curvature*s.Radius*5*math.Pi/16, 0, 1)
	values.Roughness, values.Composite = Widen(0, meanNormal), Widen(roughness, meanNormal)
	return values
}

// Widen returns a roughness with the variance of normals added, given the length of their mean.
func Widen(roughness, length float32) float32 {
	l := min(max(float64(length), 1e-6), 1)
	variance, q := max(0, (1-l)/l-0.00004), math.Pow(float64(roughness), 4)
	b := 2 * variance * (q - 1)
	return float32(math.Sqrt(math.Sqrt(math.Abs((b - q) / (b - 1)))))
}

// occlusion casts a Fibonacci spiral of rays, which is even over the disc and so cosine-weighted.
func (s *Shape) occlusion(origin, normal, face mgl32.Vec3, seed uint32) (open, cavity float32) {
	if face.Dot(normal) < 0 {
		face = face.Mul(-1)
	}
	origin = origin.Add(face.Mul(s.lift))
	right := normal.Cross(mgl32.Vec3{1, 0, 0})
	if right.LenSqr() < 0.5 {
		right = normal.Cross(mgl32.Vec3{0, 1, 0})
	}
	right = right.Normalize()
	up := normal.Cross(right)
	seed = (seed ^ seed>>15) * 0x2c1b3c6d
	seed = (seed ^ seed>>12) * 0x297a2d39
	turn, shift := float64(seed>>16)/(1<<16), (float64(seed&0xffff)+0.5)/(1<<16)
	hidden, near := 0, 0
	for i := range s.Rays {
		share := (float64(i) + shift) / float64(s.Rays)
		sin, cos := math.Sincos(2 * math.Pi * (turn + float64(i)*math.Phi))
		out := math.Sqrt(share)
		direction := right.Mul(float32(out * cos)).Add(up.Mul(float32(out * sin))).Add(normal.Mul(float32(math.Sqrt(1 - share))))
		if below := direction.Dot(face); below < 0 { // A smooth normal leans, and the facets must not show.
			direction = direction.Sub(face.Mul(2 * below))
		}
		hit, found := s.tree.Nearest(origin, direction, max(s.Distance, s.Radius))
		if found && hit.Distance < s.Distance {
			hidden++
		}
		if found && hit.Distance < s.Radius {
			near++
		}
	}
	return 1 - float32(hidden)/float32(s.Rays), min(1, 2*float32(near)/float32(s.Rays))
}
