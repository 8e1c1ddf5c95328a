package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// skyDomes is the instances that are a picture of the sky: unlit, hollow, and around the camera.
// They cast no shadow, whichever way their faces point.
type skyDomes struct{ now, before []int }

// mostDomeGroups keeps the search short. A bin with more is a crowd, not a sky.
const mostDomeGroups = 256

func (w *Scene) followSkyDomes(eye mgl32.Vec3) {
	d := &w.skyDomes
	d.now, d.before = d.before[:0], d.now
	for i := 0; w.HasUnlit && i < len(w.Batches); i++ {
		b := w.Batches[i]
		if !b.Is(spirv.BatchUnlit) || !b.Is(spirv.BatchCasts) || b.Groups > mostDomeGroups {
			continue
		}
		for _, job := range b.groups.items {
			if instance := int(job.Instance); instance != 0 && job.FirstCluster == 0 && w.isSkyDome(instance, eye) && !slices.Contains(d.now, instance) {
				d.now = append(d.now, instance)
			}
		}
	}
	for _, i := range d.before {
		if !slices.Contains(d.now, i) {
			w.markSkyDome(i, 0)
		}
	}
	for _, i := range d.now {
		w.markSkyDome(i, spirv.InstanceSkyDome)
	}
}

func (w *Scene) markSkyDome(i int, flag uint32) {
	if instance := &w.instances.items[i]; instance.Flags&spirv.InstanceSkyDome != flag {
		instance.Flags ^= spirv.InstanceSkyDome
		w.instances.touch(i)
		w.invalidate(i)
		w.Changed = true
	}
}

func (w *Scene) isSkyDome(i int, eye mgl32.Vec3) bool {
	m := w.nodes[i].model
	if !contains(w.boxOf(i), eye) || slices.ContainsFunc(m.submeshes, func(p submesh) bool { return !p.material.Unlit }) {
		return false
	}
	if !m.surveyed {
		m.hollow, m.surveyed = isHollow(m.source, m.bounds), true
	}
	return m.hollow
}

// isHollow reports whether no vertex is near the middle of a mesh's box. That holds for a sphere,
// a hemisphere, a cylinder and a cube, and not for a landscape.
func isHollow(mesh *scene.Mesh, bounds scene.Box) bool {
	center, extent := vecmath.CenterAndExtent(bounds)
	middle := vecmath.Grown(scene.Box{Min: center, Max: center}, extent.Mul(0.4))
	return !slices.ContainsFunc(mesh.Primitives, func(p scene.Primitive) bool {
		return slices.ContainsFunc(p.Positions, func(at mgl32.Vec3) bool { return contains(middle, at) })
	})
}

func contains(b scene.Box, p mgl32.Vec3) bool {
	return b.Min[0] < p[0] && p[0] < b.Max[0] && b.Min[1] < p[1] && p[1] < b.Max[1] && b.Min[2] < p[2] && p[2] < b.Max[2]
}
