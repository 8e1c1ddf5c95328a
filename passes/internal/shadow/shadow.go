package shadow

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/meshdraw"
	"github.com/keel/keel/settings"
)

type shared struct {
	views, unmapped graph.Buffer
	atlas           graph.Image
}

// Add returns the shadow maps. The first view draws those that are out of date, for all.
func Add(b *frame.Builder, m frame.Meshes) frame.Shadows {
	if !b.Settings.Shadows {
		return frame.Shadows{Views: b.Zeros(), Atlas: b.White(), Unmapped: b.Zeros(), MapsOf: func(int) (first, count int) { return 0, 0 }}
	}
	a, view := frame.PerScene[atlas](b.View.Context), b.View.Index
	maps := frame.Once(b, func() shared { return declare(b, m, a) })
	complete := func() bool { return a.holdsAll(view) }
	return frame.Shadows{Views: maps.views, Atlas: maps.atlas, Unmapped: maps.unmapped, Complete: complete, Capsules: &a.capsules, MapsOf: func(light int) (first, count int) {
		if light == a.sun {
			return view * cascades, a.sunFaces[view]
		}
		return a.lamps[light].first, a.lamps[light].count
	}}
}

func declare(b *frame.Builder, m frame.Meshes, a *atlas) shared {
	l := layoutFor(b)
	stage := meshdraw.Stage{
		Suffix: "-shadows", Shadows: true, Software: b.Settings.Geometry == settings.ComputeGeometry, Queue: b.ShadowQueue(),
		Views: &a.cullViews, MostViews: func() int { return a.possible },
	}
	format := gpu.D32F
	if stage.Software {
		format = gpu.FloatBits
	}
	image := b.Graph.Image("ShadowAtlas", format, l.size(), graph.Persistent)
	lost := frame.Lost(b, image)
	b.OnUpdate(func() { a.update(b.View.Context, l, lost()) })
	a.draw(b, m, meshdraw.CullInstances(b, stage, m, frame.List(b, "SunMaps", 0, &a.sunMaps)), l, &image)
	return shared{frame.List(b, "ShadowViews", 0, &a.views), frame.List(b, "Unmapped", 0, &a.unmapped), image}
}
