package translucency

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
)

// layers is the translucent instances in view, farthest first.
type layers struct {
	sorted []layer
	// nearestGlass is the place of the last that lets light through, or -1.
	nearestGlass int
}

type layer struct {
	gpuscene.DrawItem
	distance float32
}

func (l *layers) update(v *frame.View) {
	l.sorted, l.nearestGlass = l.sorted[:0], -1
	all := 0
	for _, b := range v.Scene.Batches {
		if b.Deferred() {
			continue
		}
		v.Scene.DrawItems(b, func(p gpuscene.DrawItem) {
			if all++; v.Frustum.Touches(p.Bounds) {
				l.sorted = append(l.sorted, layer{p, -v.Constants.WorldToView.Row(2).Dot(p.Bounds.Center().Vec4(1))})
			}
		})
	}
	v.ExpectedDraws += len(l.sorted)
	l.sorted = slices.Grow(l.sorted, all-len(l.sorted)) // So that no later view has to grow it.
	slices.SortStableFunc(l.sorted, func(a, b layer) int { return cmp.Compare(b.distance, a.distance) })
	for i, layer := range l.sorted {
		if v.Counts.Triangles += layer.Triangles(); layer.Material.Transmits() && v.Settings.Refraction {
			l.nearestGlass = i
		}
	}
}

func (l *layers) refract() bool { return l.nearestGlass >= 0 }

// behindGlass reports whether a layer must be drawn early, to be part of what glass refracts.
func (l *layers) behindGlass(i int) bool {
	return i < l.nearestGlass && !l.sorted[i].Material.Transmits()
}

// draw draws all of a layer, with the pipeline in use.
func (l *layer) draw(c *graph.Context, v *frame.View, cull gpu.Cull) {
	meshdraw.Push(c, l.Batch, &v.Constants.WorldToClip)
	c.Faces(cull, l.Is(spirv.BatchMirrored))
	l.Draw(c.Commands)
	c.Draws++
}
