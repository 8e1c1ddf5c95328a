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
type skyDomes struct {
	now, before []int
	unlit       []*model // Those whose materials all are, if current.
	current     bool
}

// mostDomes keeps the search short. A model with more instances is a crowd, not a sky.
const mostDomes = 256

func (m *model) addDome(i int) {
	if m.unlit && len(m.domes) < mostDomes {
		m.domes = append(m.domes, i)
	}
}

func (m *model) removeDome(i int) {
	if k := slices.Index(m.domes, i); k >= 0 {
		m.domes = slices.Delete(m.domes, k, k+1)
	}
}

func (sc *Scene) followSkyDomes(eye mgl32.Vec3) {
	d := &sc.skyDomes
	if !d.current {
		d.unlit = slices.Delete(d.unlit, 0, len(d.unlit))
	}
	if !d.current && sc.HasUnlit {
		d.current = true
		for _, m := range sc.models {
			if m.unlit {
				d.unlit = append(d.unlit, m)
			}
		}
	}
	d.now, d.before = d.before[:0], d.now
	for _, m := range d.unlit {
		for _, i := range m.domes {
			if len(m.domes) < int(m.users.Load()) {
				break
			} else if contains(sc.boxOf(i), eye) && m.isHollow() {
				d.now = append(d.now, i)
			}
		}
	}
	for _, i := range d.before {
		if !slices.Contains(d.now, i) {
			sc.markSkyDome(i, false)
		}
	}
	for _, i := range d.now {
		sc.markSkyDome(i, true)
	}
}

func (sc *Scene) markSkyDome(i int, on bool) {
	if sc.nodes[i].flags&spirv.InstanceSkyDome != 0 != on {
		sc.setFlag(i, spirv.InstanceSkyDome, on)
		sc.invalidate(i)
		sc.Changed = true
	}
}

// isHollow reports whether no vertex is near the middle of the model's box. That holds for a sphere,
// a hemisphere, a cylinder and a cube, and not for a landscape.
func (m *model) isHollow() bool {
	if !m.surveyed {
		center, extent := vecmath.CenterAndExtent(m.bounds)
		middle := vecmath.Grown(scene.Box{Min: center, Max: center}, extent.Mul(0.4))
		m.surveyed, m.hollow = true, !slices.ContainsFunc(m.source.Primitives, func(p scene.Primitive) bool {
			return slices.ContainsFunc(p.Positions, func(at mgl32.Vec3) bool { return contains(middle, at) })
		})
	}
	return m.hollow
}

func contains(b scene.Box, p mgl32.Vec3) bool {
	return b.Min[0] < p[0] && p[0] < b.Max[0] && b.Min[1] < p[1] && p[1] < b.Max[1] && b.Min[2] < p[2] && p[2] < b.Max[2]
}
