package passes

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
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

func (f *frame) prepareTranslucency() {
	l := &f.layers
	l.sorted, l.nearestGlass = l.sorted[:0], -1
	all := 0
	for _, b := range f.world.Batches {
		if b.Is(spirv.BatchDeferred) {
			continue
		}
		f.world.DrawItems(b, func(p gpuscene.DrawItem) {
			if all++; f.eye.frustum.touches(p.Bounds) {
				l.sorted = append(l.sorted, layer{p, -f.eye.view.Row(2).Dot(p.Bounds.Center().Vec4(1))})
			}
		})
	}
	l.sorted = slices.Grow(l.sorted, all-len(l.sorted)) // So that no later view has to grow it.
	slices.SortStableFunc(l.sorted, func(a, b layer) int { return cmp.Compare(b.distance, a.distance) })
	for i, layer := range l.sorted {
		if f.counts.Triangles += layer.Triangles(); layer.Material.Transmits() && f.Settings.Refraction {
			l.nearestGlass = i
		}
	}
}

func (l *layers) refract() bool { return l.nearestGlass >= 0 }

// behindGlass reports whether a layer must be drawn early, to be part of what glass refracts.
func (l *layers) behindGlass(i int) bool {
	return i < l.nearestGlass && !l.sorted[i].Material.Transmits()
}

// translucency draws blended surfaces, glass, lines and points over the lit image. It tests
// depth and leaves it as it is. Background is what glass refracts, with its distance in alpha.
func (f *frame) translucency(color colorImage, depth graph.Image, t tiles, atlas, fog graph.Image) (_ colorImage, newDepth, background graph.Image) {
	if f.Settings.Refraction {
		color, depth = f.drawLayers(true, color, depth, t, atlas, fog, background)
		p := f.compute("translucency-background", spirv.Background, graph.Main)
		onlyIf(p, f.sceneSize, f.layers.refract)
		p.Sample(color.color, depth)
		background = p.Create("Background", gpu.RGBA16F, f.sceneSize)
	}
	color, depth = f.drawLayers(false, color, depth, t, atlas, fog, background)
	return color, depth, background
}

// drawLayers draws the layers that are behind glass, or the rest.
func (f *frame) drawLayers(behindGlass bool, over colorImage, depth graph.Image, t tiles, atlas, fog, background graph.Image) (colorImage, graph.Image) {
	name := "translucency"
	if behindGlass {
		name += "-behind"
	}
	p := f.graph.Raster(name)
	p.Long()
	f.bindMeshes(p)
	f.bindShading(p, atlas, t.lightsInFront)
	f.sampleOrWhite(p, background, gpu.RGBA16F)
	f.sampleOrWhite(p, fog, gpu.RGBA16F)
	targets := gpu.Targets{Colors: [7]gpu.Format{gbufferFormats.Colors[0], gpu.R8}}
	if over = (colorImage{p.Draw(over.color, gpu.Keep), p.Draw(over.unlit, gpu.Keep)}); f.inCompute() {
		p.Sample(depth)
	} else {
		bindFixed(p, f.world.White())
		depth, targets.Depth = p.Draw(depth, gpu.Keep), gbufferFormats.Depth
	}

	var pipelines [scene.Points + 1]*gpu.Pipeline
	for topology := range pipelines {
		pipelines[topology] = f.pipeline(gpu.PipelineDesc{
			Name: "translucency", Vertex: spirv.MeshVert, Fragment: spirv.TranslucencyFrag, Corners: 3 - topology,
			Targets: targets, Blend: gpu.Blends{gpu.BlendOver, gpu.BlendOver},
			Constants: gpu.Constants{3: flag(!f.device.FiltersAnisotropically()), 5: flag(f.inCompute())},
		})
	}
	slot := f.materialSlot(func(l look) *gpu.Pipeline { return pipelineIf(!l.deferred, pipelines[l.topology]) })
	p.Record(func(c *graph.Context) {
		if len(f.layers.sorted) == 0 || behindGlass && !f.layers.refract() {
			return
		}
		c.BeginRaster(c.InUse(f.sceneSize), c.Targets)
		c.UseIndices(f.world.Topology.Buffer)
		for i := range f.layers.sorted {
			l := &f.layers.sorted[i]
			if f.layers.behindGlass(i) != behindGlass {
				continue
			}
			c.Use(f.pipelineFor(slot, l.Material, l.Topology, pipelines[l.Topology]))
			// Back faces go first, which sorts a convex shape. A volume is only seen from outside.
			for _, cull := range [...]gpu.Cull{gpu.CullFront, gpu.CullBack} {
				if cull == gpu.CullBack || l.Material.DoubleSided && l.Material.Thickness == 0 && l.Triangles() > 0 {
					f.drawPiece(c, &l.DrawItem, cull)
				}
			}
		}
		c.EndRaster()
	})
	return over, depth
}
