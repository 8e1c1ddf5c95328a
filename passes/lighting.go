package passes

import (
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

var classNames = [spirv.Classes]string{spirv.ClassSky: "sky", spirv.ClassDefault: "default", spirv.ClassAny: "any"}

// lighting adds all light to SceneColor, with a shader specialised for each class of tile.
func (f *frame) lighting(s surfaces, t tiles, shadows, ambient graph.Image) graph.Image {
	color := s.color
	for class, name := range classNames {
		p := f.compute("lighting-"+name, spirv.Lighting, graph.Main, uint32(class))
		p.Indirect(t.counts, sizeOf[spirv.TileCount](class))
		p.Read(f.inputs.lastExposure)
		s.sample(p)
		p.Read(f.inputs.lights, f.inputs.shadowViews)
		f.sampleOrWhite(p, shadows)
		p.Read(t.counts, t.lists, t.lights)
		p.Sample(ambient)
		p.Bind(&f.world.Backdrop, &f.world.Irradiance, &f.world.DFG)
		color = p.Modify(color)
	}
	return color
}
