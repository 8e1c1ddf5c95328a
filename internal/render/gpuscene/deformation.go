package gpuscene

import (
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
	// What it would take to deform every actor at once.
	mostJobs, mostVectors int
}

// addDeformed gives an instance vertices and parts of its own.
func (w *Scene) addDeformed(i int, skin *scene.Skin) error {
	m := w.nodes[i].model
	vertices, err := w.assets.take(w.device, &w.assets.vertices, 2*m.vertices)
	if err != nil {
		return err
	}
	a := w.addDynamic(i)
	if a.skin, a.vertices = skin, vertices; skin != nil {
		a.pose.joints = len(skin.Joints)
	}
	a.pose.vectors = make([]mgl32.Vec4, 3*a.pose.joints+m.morphs)
	for range m.submeshes {
		a.submeshes = append(a.submeshes, w.submeshes.add(spirv.Submesh{}))
	}
	if w.copySubmeshes(a); m.cached {
		w.Deformation.cached = append(w.Deformation.cached, a)
	}
	w.Deformation.mostJobs += len(a.submeshes)
	w.Deformation.mostVectors += len(a.pose.vectors)
	return nil
}

// copySubmeshes makes an actor's parts like its model's.
func (w *Scene) copySubmeshes(a *dynamicInstance) {
	m, next := w.nodes[a.node].model, a.vertices.first
	for i, p := range m.submeshes {
		own := p.packed()
		own.FirstVertex, own.ToPrevious = uint32(next), uint32(m.vertices)
		w.submeshes.set(a.submeshes[i], own)
		next += p.primitive.vertices.count
	}
	a.fresh = true
}

func (w *Scene) removeDeformed(a *dynamicInstance) {
	for _, index := range a.submeshes {
		w.submeshes.remove(index)
	}
	w.Deformation.mostJobs -= len(a.submeshes)
	w.Deformation.mostVectors -= len(a.pose.vectors)
	if w.nodes[a.node].model.cached {
		w.Deformation.cached = slices.DeleteFunc(w.Deformation.cached, func(other *dynamicInstance) bool { return other == a })
	}
	a.submeshes = nil // It may be among those that are due.
	w.giveVertices(a)
}

func (w *Scene) giveVertices(a *dynamicInstance) {
	w.assets.mu.Lock()
	defer w.assets.mu.Unlock()
	w.assets.vertices.give(a.vertices)
}

func (w *Scene) scheduleDeform(a *dynamicInstance) {
	if w.nodes[a.node].model.noteMove(w.Tick); !a.due {
		a.due, w.Deformation.due = true, append(w.Deformation.due, a)
	}
}

// planDeformation lists the jobs of the actors that are due.
func (w *Scene) planDeformation() {
	d := &w.Deformation
	d.due = slices.Grow(d.due, max(len(w.dynamics)-len(d.due), 0))
	d.Jobs, d.Poses, d.Vertices = slices.Grow(d.Jobs[:0], d.mostJobs), slices.Grow(d.Poses[:0], d.mostVectors), 0
	for _, a := range d.due {
		for i, index := range a.submeshes {
			p, own := &w.nodes[a.node].model.submeshes[i], &w.submeshes.items[index]
			d.Jobs = append(d.Jobs, spirv.DeformJob{
				FirstThread: uint32(d.Vertices), Source: p.FirstVertex, Target: own.FirstVertex, ToPrevious: own.ToPrevious,
				Vertices: uint32(p.primitive.vertices.count), Influences: p.influences, Sets: p.sets, Offsets: p.offsets, Morphs: p.morphs,
				Pose: uint32(len(d.Poses)), Joints: uint32(a.pose.joints), Seconds: a.pose.seconds,
			})
			if p.sweep != nil {
				d.Jobs[len(d.Jobs)-1].Cached = 1
			}
			d.Vertices += p.primitive.vertices.count
			w.submeshes.touch(index)
		}
		if a.deformed() {
			d.Poses = append(d.Poses, a.pose.vectors...)
		}
	}
}

func (d *Deformation) done() {
	for _, a := range d.due {
		a.due = false
	}
	d.due, d.Jobs, d.Poses, d.Vertices = slices.Delete(d.due, 0, len(d.due)), d.Jobs[:0], d.Poses[:0], 0
}
