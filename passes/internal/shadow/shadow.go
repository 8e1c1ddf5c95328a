// Package shadow draws the shadow maps of the sun and of lamps, and keeps them while they hold.
package shadow

import (
	"image"

	"github.com/keel/keel/internal/data/spirv"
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
	format, draw := gpu.D32F, a.drawInHardware
	if stage.Software {
		format, draw = gpu.FloatBits, a.drawInSoftware
	}
	image := b.Graph.Image("ShadowAtlas", format, l.size(), graph.Persistent)
	lost := frame.Lost(b, image)
	b.OnUpdate(func() { a.update(b.View.Context, l, lost()) })
	draw(b, m, meshdraw.CullInstances(b, stage, m, frame.List(b, "SunMaps", 0, &a.sunMaps)).CullForShadows(b, m), &image)
	return shared{frame.List(b, "ShadowViews", 0, &a.views), frame.List(b, "Unmapped", 0, &a.unmapped), image}
}

// drawInSoftware uses the compute rasteriser.
func (a *atlas) drawInSoftware(b *frame.Builder, m frame.Meshes, from meshdraw.Lists, image *graph.Image) {
	b.Compute("shadows-clear", from.Queue, clearShadowsShader{CullViews: from.CullViews, Atlas: image}).Record(func(c *graph.Context) {
		const rowsPerThread = 8
		var largest int32
		for _, v := range a.cullViews {
			largest = max(largest, v.Size[0], v.Size[1], 2*rowsPerThread)
		}
		c.Push(gpu.BytesOf(&clearShadowsPush{largest}))
		c.Dispatch(int(largest), len(a.due)*int(largest)/rowsPerThread)
	})
	side := 2 * b.Settings.ShadowSize
	from.RasterizeShadows(b, m, image, graph.Size{Width: side, Height: side})
}

// drawInHardware clears in a pass of its own, because a clear makes a CPU's driver wait, which could
// otherwise set up one map while it fills another.
func (a *atlas) drawInHardware(b *frame.Builder, m frame.Meshes, from meshdraw.Lists, atlas *graph.Image) {
	p := b.Raster("shadows-clear")
	*atlas = p.Draw(*atlas, gpu.Keep)
	p.Record(func(c *graph.Context) {
		for _, i := range a.due {
			var room [clearBands]image.Rectangle
			m := &a.maps[i]
			c.BeginRaster(m.drawnArea(), c.Targets)
			bands := m.part.appendBands(room[:0], m.area.Min)
			if b.Settings.TracedShadows { // A ray toward the sun's rim may look anywhere in the window.
				bands = append(room[:0], m.drawnArea())
			}
			c.ClearDepth(bands)
			c.EndRaster()
		}
	})

	vertex, fragment := meshdraw.MeshVert{Meshes: m, Lists: from, Casts: true}, meshdraw.ShadowsCutoutFrag{Meshes: m}
	p = b.Raster("shadows", vertex, fragment)
	from.Consume(p)
	*atlas = p.Draw(*atlas, gpu.Keep)
	desc := gpu.PipelineDesc{Name: "shadows", Targets: gpu.Targets{Depth: gpu.D32F}, DepthClamp: true, SlopeBias: float32(filterRadius(&b.Settings))}
	solid, cutout := b.Pipeline(desc, shadowsVert{}), b.Pipeline(desc, vertex, fragment)
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline { return meshdraw.If(k.Casts() && k.Cutout(), cutout) })
	p.Record(func(c *graph.Context) {
		for view, i := range a.due {
			v := &a.cullViews[view]
			c.BeginRaster(a.maps[i].drawnArea(), c.Targets)
			draw := CasterDraw{WorldToClip: v.WorldToClip}
			for k, side := range v.Sides {
				draw.SideX[k], draw.SideY[k], draw.SideW[k] = side[0], side[1], side[3]
			}
			for _, batch := range a.Scene.Batches {
				switch {
				case !batch.Casts():
					continue
				case batch.Cutout():
					c.Use(b.Variant(cutout, batch))
					meshdraw.Push(c, batch, &v.WorldToClip)
				default:
					c.Use(b.Variant(solid, nil))
					c.Push(gpu.BytesOf(&draw))
				}
				from.Draw(c, view, batch, v.Flags&spirv.CullTwoSided != 0 && !batch.Is(spirv.BatchUnlit) || batch.Is(spirv.BatchDoubleSided))
			}
			c.EndRaster()
		}
	})
}
