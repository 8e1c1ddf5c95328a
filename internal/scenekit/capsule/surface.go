package capsule

import (
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

const (
	sampleCount = 8192
	noJoint     = -1
)

// sample is a point of the surface, with the two joints that pull hardest on it.
type sample struct {
	position        mgl64.Vec3
	joint, runnerUp int
}

// sampleSurface spreads samples evenly by area, so that each counts alike however the mesh is divided.
func sampleSurface(mesh *scene.Mesh) []sample {
	var total float64
	for t := range triangles(mesh) {
		total += t.area
	}
	var samples []sample
	var covered float64
	for t := range triangles(mesh) {
		covered += t.area
		for float64(len(samples))+0.5 < covered/total*sampleCount {
			samples = append(samples, t.sample(barycentric(len(samples))))
		}
	}
	return samples
}

// barycentric returns point i of the R2 low-discrepancy sequence, folded into a triangle.
func barycentric(i int) [3]float64 {
	const plastic = 1.324717957244746
	_, u := math.Modf(0.5 + float64(i)/plastic)
	_, v := math.Modf(0.5 + float64(i)/(plastic*plastic))
	if u+v > 1 {
		u, v = 1-u, 1-v
	}
	return [3]float64{1 - u - v, u, v}
}

type triangle struct {
	primitive *scene.Primitive
	vertices  [3]uint32
	corners   [3]mgl64.Vec3
	area      float64
}

// triangles yields those that have a finite area, from the primitives that are valid.
func triangles(mesh *scene.Mesh) iter.Seq[*triangle] {
	return func(yield func(*triangle) bool) {
		for i := range mesh.Primitives {
			t := triangle{primitive: &mesh.Primitives[i]}
			if t.primitive.Topology != scene.Triangles || t.primitive.Validate() != nil {
				continue
			}
			for face := range slices.Chunk(t.primitive.Indices, 3) {
				for k, vertex := range face {
					t.vertices[k], t.corners[k] = vertex, vecmath.To64(t.primitive.Positions[vertex])
				}
				t.area = t.corners[1].Sub(t.corners[0]).Cross(t.corners[2].Sub(t.corners[0])).Len() / 2
				if t.area > 0 && t.area <= math.MaxFloat64 && !yield(&t) {
					return
				}
			}
		}
	}
}

func (t *triangle) sample(shares [3]float64) sample {
	type pull struct {
		joint  int
		weight float64
	}
	var position mgl64.Vec3
	pulls := make([]pull, 0, 12)
	for corner, share := range shares {
		position = position.Add(t.corners[corner].Mul(share))
		for _, set := range t.primitive.Influences {
			influence := &set[t.vertices[corner]]
			for k, joint := range influence.Joints {
				i := slices.IndexFunc(pulls, func(p pull) bool { return p.joint == int(joint) })
				if i < 0 {
					i, pulls = len(pulls), append(pulls, pull{joint: int(joint)})
				}
				pulls[i].weight += share * float64(influence.Weights[k])
			}
		}
	}
	first, second := pull{joint: noJoint}, pull{joint: noJoint}
	for _, p := range pulls {
		if p.weight > first.weight {
			first, second = p, first
		} else if p.weight > second.weight {
			second = p
		}
	}
	return sample{position, first.joint, second.joint}
}
