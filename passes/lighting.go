package passes

import (
	"cmp"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

var classNames = [spirv.Classes]string{spirv.ClassSky: "sky", spirv.ClassDefault: "default", spirv.ClassHair: "hair", spirv.ClassAny: "any"}

// colorImage is the lit scene, and its unlit coverage, which unlit.glsl explains.
type colorImage struct{ color, unlit graph.Image }

// lighting adds all light to SceneColor, and the fog, with a shader specialised for each class of tile.
func (f *frame) lighting(s surfaces, t tiles, shadows shadows, ambient, fog graph.Image, virtualLights graph.Buffer) colorImage {
	color, unlit := s.color, f.graph.Image("UnlitCoverage", gpu.R8, f.sceneSize, graph.Transient)
	for class, name := range classNames {
		p := f.compute("lighting-"+name, spirv.Lighting, graph.Main, uint32(class))
		pipeline := f.computePipeline("lighting-"+name, spirv.Lighting, uint32(class))
		p.Consume(gpu.Indirect, t.counts)
		p.Record(func(c *graph.Context) {
			if f.mayHave(class) {
				c.Use(f.forBake(pipeline))
				c.DispatchIndirect(c.Buffer(t.counts), gpu.SizeOf[spirv.TileCount](class))
			}
		})
		p.Read(f.inputs.lastExposure)
		s.sample(p)
		f.bindShading(p, shadows.atlas, t.lights)
		p.Read(t.counts, t.lists)
		p.Sample(ambient)
		f.sampleOrWhite(p, shadows.contact, gpu.R8)
		f.sampleOrWhite(p, shadows.capsules, gpu.RG8)
		bindFixed(p, &f.world.Backdrop)
		f.sampleOrWhite(p, fog, gpu.RGBA16F)
		p.Read(cmp.Or(virtualLights, f.inputs.lights)) // Without them, nothing is read.
		color = p.Modify(color)
		if bindFixed(p, &f.world.Materials); class == 0 {
			unlit = p.Write(unlit)
		} else {
			unlit = p.Modify(unlit)
		}
	}
	return colorImage{color, unlit}
}

// mayHave reports whether any tile could be of a class. Lavapipe compiles a shader even for an
// empty dispatch, and takes seconds over these.
func (f *frame) mayHave(class int) bool {
	switch {
	case !f.Settings.TileClasses:
		return class == spirv.ClassAny
	case f.Custom != nil: // The host's passes may write any model.
		return true
	case class == spirv.ClassHair:
		return f.world.Models&(1<<gbuffer.Hair) != 0
	case class == spirv.ClassAny:
		return f.world.Models&^(1<<gbuffer.DefaultLit) != 0 || !f.Settings.Lighting
	}
	return true
}

// bindShading binds what shading.glsl expects.
func (f *frame) bindShading(p *graph.Pass, atlas graph.Image, tileLights graph.Buffer) {
	p.Read(f.inputs.lights, f.inputs.shadowViews)
	f.sampleAtlas(p, atlas)
	f.bindEnvironment(p)
	bindFixed(p, &f.world.DFG)
	p.Read(tileLights)
}
