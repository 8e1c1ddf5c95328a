package passes

import (
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

var classNames = [spirv.Classes]string{spirv.ClassSky: "sky", spirv.ClassDefault: "default", spirv.ClassHair: "hair", spirv.ClassAny: "any"}

// lighting adds all light to SceneColor, with a shader specialised for each class of tile.
func (f *frame) lighting(s surfaces, t tiles, shadows shadows, ambient graph.Image) graph.Image {
	color := s.color
	for class, name := range classNames {
		p := f.compute("lighting-"+name, spirv.Lighting, graph.Main, uint32(class))
		p.Indirect(t.counts, sizeOf[spirv.TileCount](class))
		p.Read(f.inputs.lastExposure)
		s.sample(p)
		f.bindShading(p, shadows.atlas, t.lights)
		p.Read(t.counts, t.lists)
		p.Sample(ambient)
		f.sampleOrWhite(p, shadows.contact)
		f.sampleOrWhite(p, shadows.capsules)
		p.Bind(&f.world.Backdrop)
		color = p.Modify(color)
	}
	return color
}

// bindShading binds what shading.glsl expects.
func (f *frame) bindShading(p *graph.Pass, atlas graph.Image, tileLights graph.Buffer) {
	p.Read(f.inputs.lights, f.inputs.shadowViews)
	f.sampleOrWhite(p, atlas)
	f.bindEnvironment(p)
	p.Bind(&f.world.DFG)
	p.Read(tileLights)
}
