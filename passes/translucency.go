package passes

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/resident"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// layers is the translucent instances in view, farthest first.
type layers struct {
	sorted []layer
	// nearestGlass is the place of the last that lets light through, or -1.
	nearestGlass int
}

type layer struct {
	*resident.Batch
	instance int
	distance float32
}

func (f *frame) prepareTranslucency() {
	l := &f.layers
	l.sorted, l.nearestGlass = l.sorted[:0], -1
	all := 0
	for _, b := range f.world.Translucent {
		for i := range b.Instances() {
			if bounds := f.world.InstanceBounds(b, i); f.eye.frustum.touches(bounds) {
				l.sorted = append(l.sorted, layer{b, i, -f.eye.view.Row(2).Dot(bounds.Center().Vec4(1))})
			}
		}
		all += b.Instances()
	}
	l.sorted = slices.Grow(l.sorted, all-len(l.sorted)) // So that no later view has to grow it.
	slices.SortStableFunc(l.sorted, func(a, b layer) int { return cmp.Compare(b.distance, a.distance) })
	for i, layer := range l.sorted {
		if layer.Material.Transmits() && f.Settings.Refraction {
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
// depth and leaves it as it is.
func (f *frame) translucency(color, depth graph.Image, t tiles, atlas graph.Image) (newColor, newDepth graph.Image) {
	var background graph.Image
	if f.Settings.Refraction {
		color, depth = f.drawLayers(true, color, depth, t, atlas, background)
		p := f.compute("translucency-background", spirv.Background, graph.Main)
		onlyIf(p, f.sceneSize, f.layers.refract)
		p.Sample(color, depth)
		background = p.Create("Background", gpu.RGBA16F, f.sceneSize)
	}
	return f.drawLayers(false, color, depth, t, atlas, background)
}

// drawLayers draws the layers that are behind glass, or the rest.
func (f *frame) drawLayers(behindGlass bool, color, depth graph.Image, t tiles, atlas, background graph.Image) (newColor, newDepth graph.Image) {
	name := "translucency"
	if behindGlass {
		name += "-behind"
	}
	p := f.graph.Raster(name)
	f.bindMeshes(p)
	f.bindShading(p, atlas, t.lightsInFront)
	f.sampleOrWhite(p, background)

	var pipelines [scene.Points + 1]*gpu.Pipeline
	for topology := range pipelines {
		pipelines[topology] = f.pipeline(gpu.PipelineDesc{
			Name: "translucency", Vertex: spirv.GBufferVert, Fragment: spirv.TranslucencyFrag, Corners: 3 - topology, Blend: true,
			Targets:   gpu.Targets{Colors: [7]gpu.Format{gbufferFormats.Colors[0]}, Depth: gbufferFormats.Depth},
			Constants: gpu.Constants{3: flag(!f.device.FiltersAnisotropically()), 4: flag(topology == int(scene.Points))},
		})
	}
	p.Record(func(c *graph.Context) {
		if len(f.layers.sorted) == 0 || behindGlass && !f.layers.refract() {
			return
		}
		c.BeginRaster(c.InUse(f.sceneSize), c.Targets)
		c.UseIndices(f.world.Indices.Buffer)
		for i, l := range f.layers.sorted {
			if f.layers.behindGlass(i) != behindGlass {
				continue
			}
			c.Use(pipelines[l.Topology])
			// Back faces go first, which sorts a convex shape. A volume is only seen from outside.
			for _, cull := range [...]gpu.Cull{gpu.CullFront, gpu.CullBack} {
				if cull == gpu.CullBack || l.Material.DoubleSided && l.Material.Thickness == 0 && l.Triangles() > 0 {
					f.bindBatch(c, l.Batch, &f.constants.WorldToClip, cull)
					l.Draw(c.Commands, l.instance, 1)
				}
			}
			f.counts.Triangles += l.Triangles()
		}
		c.EndRaster()
	})
	return p.Draw(color, gpu.Keep), p.Draw(depth, gpu.Keep)
}
