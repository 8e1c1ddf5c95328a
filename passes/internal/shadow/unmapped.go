package shadow

import (
	"math"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// cells is a grid over a map, with a bit wherever it lacks a caster: glass, a blend, or for a cascade an
// object with shadows of its own. Rays do not trust the map there.
type cells [spirv.UnmappedCells]uint32

func (a *atlas) markUnmapped() {
	if clear(a.unmapped); !a.Settings.TracedShadows {
		return
	}
	for _, c := range a.Scene.Casters {
		if a.sunMaps[c.Index] != spirv.InCascades {
			a.markInCascades(c.Bounds)
		}
	}
	for _, b := range a.Scene.Batches {
		if b.Deferred() || b.Topology != scene.Triangles {
			continue
		}
		a.Scene.DrawItems(b, func(item gpuscene.DrawItem) {
			a.markInCascades(item.Bounds)
			for i := a.firstLocal(); i < a.firstLocal()+a.localsInUse; i++ {
				if a.unmapped[i][0] == 0 && a.maps[i].frustum.Touches(item.Bounds) {
					a.unmapped[i].mark(0, 0, spirv.UnmappedCells, spirv.UnmappedCells)
				}
			}
		})
	}
}

func (a *atlas) markInCascades(b scene.Box) {
	if a.sun < 0 || b.Empty() {
		return
	}
	for _, v := range a.Views {
		for i := v.Index * cascades; i < v.Index*cascades+a.sunFaces[v.Index]; i++ {
			view := &a.views[i]
			rows := vecmath.RowsOf(view.WorldToClip)
			clip, penumbra := vecmath.Transformed(b, &rows), 2*(view.Margin+2)/view.Size
			cell := func(x float32) int {
				return int(math.Floor(float64(min(max(x/2+0.5, -1), 2) * spirv.UnmappedCells)))
			}
			a.unmapped[i].mark(cell(clip.Min[0]-penumbra), cell(clip.Min[1]-penumbra), cell(clip.Max[0]+penumbra)+1, cell(clip.Max[1]+penumbra)+1)
		}
	}
}

func (c *cells) mark(left, top, right, bottom int) {
	below := func(column int) uint32 { return uint32(uint64(1)<<min(max(column, 0), len(c)) - 1) }
	for row := max(top, 0); row < min(bottom, len(c)); row++ {
		c[row] |= below(right) &^ below(left)
	}
}

// holdsAll reports whether a view's cascades reach past the scene, and lack no glass or blend.
func (a *atlas) holdsAll(view int) bool {
	last := view*cascades + a.sunFaces[view] - 1
	return a.views[last].Reach == math.MaxFloat32 && !a.Scene.HasTranslucent
}
