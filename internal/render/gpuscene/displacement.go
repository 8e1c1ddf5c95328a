package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// Displacement is a frame's moving of vertices by custom materials. Their instances are deformed ones,
// so every pass and every ray finds the vertices in their new places, and knows where they were.
type Displacement struct {
	// Runs has one for each program that some instance has, whether or not it is due.
	Runs     []DisplacementRun
	Jobs     []spirv.DisplaceJob
	Vertices int
	// Outdated has the next frame move them all again.
	Outdated bool

	instances []*dynamicInstance
	seconds   float64
}

// DisplacementRun is the threads of the jobs that have one program.
type DisplacementRun struct {
	Program    *materialshader.Program
	First, End int
}

// VertexProgramOf returns the program that moves a material's vertices, or nil.
func VertexProgramOf(m *scene.Material) *materialshader.Program {
	return (*materialshader.Program)(m.Shader).ForVertices()
}

func (m *model) isDisplaced() bool {
	return slices.ContainsFunc(m.submeshes, func(p submesh) bool { return VertexProgramOf(&p.material.Material) != nil })
}

// followDisplacement comes after the changed nodes and materials, and before the dynamic instances.
func (sc *Scene) followDisplacement() {
	d := &sc.Displacement
	timePassed := sc.source.Time() != d.seconds
	d.Runs = slices.Delete(d.Runs, 0, len(d.Runs))
	d.instances = slices.DeleteFunc(d.instances, func(dyn *dynamicInstance) bool { return !dyn.deformed() }) // Those that were removed.
	for _, dyn := range d.instances {
		n := &sc.nodes[dyn.node]
		for i := range n.model.submeshes {
			m := n.model.submeshes[i].material
			program := VertexProgramOf(&m.Material)
			if program == nil {
				continue
			}
			if run := (DisplacementRun{Program: program}); !slices.Contains(d.Runs, run) {
				d.Runs = append(d.Runs, run)
			}
			if !n.hidden && (d.Outdated || m.edited == sc.Tick || timePassed && program.AnimatedVertices()) {
				sc.touched[dyn.node], sc.Changed = sc.Tick, true
			}
		}
	}
	d.seconds, d.Outdated = sc.source.Time(), false
}

// displacementOf is swayOf for a custom material.
func (sc *Scene) displacementOf(dyn *dynamicInstance, submesh int) (job spirv.DisplaceJob, reach mgl32.Vec3, moves bool) {
	p := &sc.nodes[dyn.node].model.submeshes[submesh]
	if !dyn.displaced || VertexProgramOf(&p.material.Material) == nil {
		return job, reach, false
	}
	job = spirv.DisplaceJob{
		FromWorld: vecmath.RowsOf(vecmath.Inverse(vecmath.MatrixOf(&sc.instances[dyn.node].toWorld))),
		Instance:  uint32(dyn.node), Submesh: uint32(dyn.submeshes[submesh]), Slopes: p.slopes, Spacing: p.spacing, Reach: 1,
	}
	if p.material.ShaderReach > 0 {
		job.Reach = p.material.ShaderReach
	}
	if dyn.skin != nil { // Its vertices are in the world's units already.
		job.Spacing *= dyn.pose.joint(0)[0].Vec3().Len()
	}
	for axis, row := range job.FromWorld {
		reach[axis] = row.Vec3().Len() * job.Reach
	}
	if !vecmath.Finite(reach.LenSqr()) {
		return job, mgl32.Vec3{}, false
	}
	return job, reach, true
}

// planDisplacement lists the jobs of the dynamic instances that are due.
func (sc *Scene) planDisplacement() {
	d := &sc.Displacement
	d.Jobs, d.Vertices = d.Jobs[:0], 0
	for r := range d.Runs {
		run := &d.Runs[r]
		d.Jobs, run.First = slices.Grow(d.Jobs, sc.Deformation.mostJobs-len(d.Jobs)), d.Vertices
		for _, dyn := range d.instances {
			for i := 0; dyn.due && i < len(dyn.submeshes); i++ {
				p := &sc.nodes[dyn.node].model.submeshes[i]
				if VertexProgramOf(&p.material.Material) != run.Program {
					continue
				}
				if job, _, moves := sc.displacementOf(dyn, i); moves {
					job.FirstThread = uint32(d.Vertices)
					d.Jobs, d.Vertices = append(d.Jobs, job), d.Vertices+p.vertices
				}
			}
		}
		run.End = d.Vertices
	}
}

// uvSlopes returns the mean distance between a primitive's vertices, and for each vertex how its first texture
// coordinates change over that distance, along its tangent and its bitangent. With those, a shader can
// find the slope of a displacement that follows a map.
func uvSlopes(p *scene.Primitive) (spacing float32, slopes []mgl32.Vec4) {
	slopes = make([]mgl32.Vec4, len(p.Positions))
	if p.Topology != scene.Triangles {
		return 0, slopes
	}
	areas, total := make([]float32, len(slopes)), 0.0
	for t := range slices.Chunk(p.Indices, 3) {
		uv := func(corner int) mgl32.Vec2 { return valueOr(p.UV[0], int(t[corner]), mgl32.Vec2{}) }
		a, b := p.Positions[t[1]].Sub(p.Positions[t[0]]), p.Positions[t[2]].Sub(p.Positions[t[0]])
		area := a.Cross(b).Len() // Twice the triangle's.
		if !(area > 0) {
			continue
		}
		// The gradients of the second and the third corner's weights, times that area.
		plane := a.Cross(b).Mul(1 / area)
		second, third := b.Cross(plane), plane.Cross(a)
		change := func(along mgl32.Vec3) mgl32.Vec2 {
			return uv(1).Sub(uv(0)).Mul(second.Dot(along)).Add(uv(2).Sub(uv(0)).Mul(third.Dot(along)))
		}
		for _, v := range t {
			normal, given := vecmath.UnitOr(p.Normals[v], plane), valueOr(p.Tangents, int(v), mgl32.Vec4{1, 0, 0, 1})
			tangent := vecmath.UnitOr(given.Vec3().Sub(normal.Mul(normal.Dot(given.Vec3()))), mgl32.Vec3{})
			across := change(normal.Cross(tangent).Mul(given.W()))
			slopes[v], areas[v] = slopes[v].Add(change(tangent).Vec4(across.Elem())), areas[v]+area
		}
		total += float64(area)
	}
	spacing = vecmath.Sqrt(float32(total / float64(max(len(p.Indices)/3, 1))))
	for v, area := range areas {
		if area > 0 {
			slopes[v] = slopes[v].Mul(spacing / area)
		}
	}
	return spacing, slopes
}
