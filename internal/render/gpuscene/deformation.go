package gpuscene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// Deformation is a frame's morphing, skinning and playing of caches, which the GPU does, and only for new poses.
type Deformation struct {
	cached   []*dynamicInstance // All that have a cache.
	due      []*dynamicInstance
	Jobs     []spirv.DeformJob
	Poses    []mgl32.Vec4
	Vertices int
	// What it would take to deform every dynamic instance at once.
	mostJobs, mostVectors int
}

const deformedFormat = spirv.DeformedWords | floatUVs | spirv.VertexTangent | spirv.VertexSecondUV | spirv.VertexColor

// addDeformed gives an instance vertices and submeshes of its own.
func (sc *Scene) addDeformed(i int, skin *scene.Skin) error {
	m := sc.nodes[i].model
	vertices, err := sc.loader.reserveVertices(2*3*m.vertices, spirv.DeformedWords*m.vertices)
	if err != nil {
		return err
	}
	dyn := sc.addDynamic(i)
	if dyn.skin, dyn.vertices = skin, vertices; skin != nil {
		dyn.pose.joints = len(skin.Joints)
	}
	dyn.pose.vectors = make([]mgl32.Vec4, 3*dyn.pose.joints+m.morphs)
	for range m.submeshes {
		dyn.submeshes = append(dyn.submeshes, sc.submeshes.add(spirv.Submesh{}))
	}
	if sc.copySubmeshes(dyn); m.cached {
		sc.Deformation.cached = append(sc.Deformation.cached, dyn)
	}
	if dyn.displaced = m.isDisplaced(); dyn.displaced {
		sc.Displacement.instances = append(sc.Displacement.instances, dyn)
	}
	sc.Deformation.mostJobs += len(dyn.submeshes)
	sc.Deformation.mostVectors += len(dyn.pose.vectors)
	return nil
}

// copySubmeshes makes a dynamic instance's submeshes like its model's.
func (sc *Scene) copySubmeshes(dyn *dynamicInstance) {
	m, next := sc.nodes[dyn.node].model, spirv.VertexLayout{
		Positions: uint32(dyn.vertices.positions.first), Attributes: uint32(dyn.vertices.attributes.first), Exact: math.MaxUint32,
	}
	for i, p := range m.submeshes {
		own := p.packed()
		next.Format = deformedFormat | p.Vertices.Format&spirv.VertexShortIndices
		own.Vertices, own.ToPrevious, own.Sway = next, uint32(p.vertices), spirv.Sway{}
		sc.submeshes.set(dyn.submeshes[i], own)
		next.Positions, next.Attributes = next.Positions+2*3*uint32(p.vertices), next.Attributes+spirv.DeformedWords*uint32(p.vertices)
	}
	dyn.fresh = true
}

func (sc *Scene) removeDeformed(dyn *dynamicInstance) {
	for _, index := range dyn.submeshes {
		sc.submeshes.remove(index)
	}
	sc.Deformation.mostJobs -= len(dyn.submeshes)
	sc.Deformation.mostVectors -= len(dyn.pose.vectors)
	if sc.nodes[dyn.node].model.cached {
		sc.Deformation.cached = slices.DeleteFunc(sc.Deformation.cached, func(other *dynamicInstance) bool { return other == dyn })
	}
	dyn.submeshes, sc.ownersGone = nil, true // It may be among those that are due.
	sc.giveVertices(dyn)
}

func (sc *Scene) giveVertices(dyn *dynamicInstance) {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	sc.assets.giveVertices(dyn.vertices)
}

func (sc *Scene) scheduleDeform(dyn *dynamicInstance) {
	if !dyn.due {
		dyn.due, sc.Deformation.due = true, append(sc.Deformation.due, dyn)
	}
}

// planDeformation lists the jobs of the dynamic instances that are due.
func (sc *Scene) planDeformation() {
	d := &sc.Deformation
	d.due = slices.Grow(d.due, max(len(sc.dynamics)-len(d.due), 0))
	d.Jobs, d.Poses, d.Vertices = slices.Grow(d.Jobs[:0], d.mostJobs), slices.Grow(d.Poses[:0], d.mostVectors), 0
	for _, dyn := range d.due {
		for i, index := range dyn.submeshes {
			p, own := &sc.nodes[dyn.node].model.submeshes[i], &sc.submeshes.items[index]
			d.Jobs = append(d.Jobs, spirv.DeformJob{
				FirstThread: uint32(d.Vertices), Source: p.Vertices, Positions: own.Vertices.Positions, Attributes: own.Vertices.Attributes,
				Vertices: uint32(p.vertices), Influences: p.influences, Sets: p.sets, Offsets: p.offsets, Morphs: p.morphs,
				Pose: uint32(len(d.Poses)), Joints: uint32(dyn.pose.joints), Seconds: dyn.pose.seconds, MorphsSurface: flagIf(p.morphsSurface, 1),
			})
			if p.sweep != nil {
				d.Jobs[len(d.Jobs)-1].Cached = 1
			}
			d.Vertices += p.vertices
			sc.submeshes.touch(index)
		}
		if dyn.deformed() {
			d.Poses = append(d.Poses, dyn.pose.vectors...)
		}
	}
}

func (d *Deformation) done() {
	for _, dyn := range d.due {
		dyn.due = false
	}
	d.due, d.Jobs, d.Poses, d.Vertices = slices.Delete(d.due, 0, len(d.due)), d.Jobs[:0], d.Poses[:0], 0
}
