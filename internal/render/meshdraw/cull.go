// Package meshdraw culls the scene's meshes and draws them, by either rasteriser, for the camera and
// for shadow maps alike.
package meshdraw

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
)

// Stage is one round of culling and drawing.
type Stage struct {
	// Suffix ends the names of its passes and buffers.
	Suffix string
	// Shadows says that it draws shadow maps, and Software that compute shaders rasterise it.
	Shadows, Software bool
	Queue             gpu.Queue
	// Views are those that it draws from in this frame, and MostViews returns how many it could ever have.
	Views     *[]spirv.CullView
	MostViews func() int
}

// Lists is what a stage is to draw: bins of clusters for the compute rasteriser, or else indirect
// draws, and the counts of either.
type Lists struct {
	Stage
	CullViews graph.Buffer `glsl:"CullViews"`
	Counts    graph.Buffer `glsl:"DrawCounts RasterBins"`
	Wanted    graph.Buffer `glsl:"Wanted BinnedClusters"`
	Draws     graph.Buffer `glsl:"Draws"`
	Strips    graph.Buffer `glsl:"Strips"`

	scene *gpuscene.Scene
}

// CullForCamera lists the clusters that a view draws, each at its level of detail. Only the late
// stage has a pyramid.
func CullForCamera(b *frame.Builder, stage Stage, m frame.Meshes, seen *frame.Visibility, pyramid graph.Buffer) Lists {
	l := newLists(b, stage)
	late := pyramid != graph.Buffer{}
	l.cull(b, m, cullShader{Late: late, InSoftware: l.Software, Meshes: m, Lists: &l, Visibility: seen, Pyramid: cmp.Or(pyramid, b.Zeros())})
	return l
}

// CullForShadows is the same for shadow maps. SunMaps says, by caster, which of them shows it.
func CullForShadows(b *frame.Builder, stage Stage, m frame.Meshes, sunMaps graph.Buffer) Lists {
	l := newLists(b, stage)
	l.cull(b, m, cullShadowsShader{InSoftware: l.Software, Meshes: m, Lists: &l, SunMaps: sunMaps})
	return l
}

func newLists(b *frame.Builder, stage Stage) Lists {
	s := b.View.Scene
	counts := func(views int) int {
		if stage.Software {
			return gpu.SizeOf[spirv.RasterBin](len(s.RasterBins))
		}
		return gpu.SizeOf[uint32](views * (s.GroupSlots/spirv.BlockGroups + s.BatchSlots))
	}
	return Lists{
		Stage: stage, scene: s, CullViews: frame.List(b, "CullViews"+stage.Suffix, 0, stage.Views),
		Counts: b.Counters("Counts"+stage.Suffix, gpu.Indirect, func() int { return counts(stage.MostViews()) }, func() int { return counts(len(*stage.Views)) }),
		Wanted: b.Growing("Wanted"+stage.Suffix, 0, func() int {
			if stage.Software {
				return stage.MostViews() * BytesPerView(s, true)
			}
			return stage.MostViews() * gpu.SizeOf[uint32](s.GroupSlots)
		}),
	}
}

// BytesPerView is the most that one view can add to the largest of a stage's lists.
func BytesPerView(s *gpuscene.Scene, software bool) int {
	if software {
		return gpu.SizeOf[[2]uint32](s.Clusters)
	}
	return s.GroupSlots * gpu.DrawBytes
}

func (l *Lists) cull(b *frame.Builder, m frame.Meshes, shader frame.Shader) {
	s, stage := l.scene, l.Stage
	everyGroup := func(c *graph.Context) { c.Dispatch(s.GroupSlots, len(*stage.Views)) }
	if b.Compute("cull"+l.Suffix, l.Queue, shader).Record(everyGroup); l.Software {
		return
	}
	l.Draws = b.Growing("Draws"+l.Suffix, gpu.Indirect, func() int { return stage.MostViews() * BytesPerView(s, false) })
	b.Compute("draws"+l.Suffix, l.Queue, drawsShader{Meshes: m, Lists: l, Push: func() drawsPush { return drawsPush{uint32(s.BatchSlots)} }}).Record(everyGroup)
}
