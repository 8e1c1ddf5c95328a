package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/scene"
)

// volumes gives solids of glass their own depth and motion, once lighting is over, so that TAA
// follows them and a lens can focus on them. A thin pane or a blended surface leaves both to
// what is behind it, which is what the eye looks at there.
func (f *frame) volumes(s surfaces, background graph.Image) surfaces {
	if !f.Settings.Refraction || !f.showsColor() {
		return s
	}
	p := f.graph.Raster("translucency-volumes")
	f.bindMeshes(p)
	s.a, s.b, s.f, s.depth = p.Draw(s.a, gpu.Keep), p.Draw(s.b, gpu.Keep), p.Draw(s.f, gpu.Keep), p.Draw(s.depth, gpu.Keep)
	formats := &gbufferFormats.Colors
	desc := gpu.PipelineDesc{
		Name: "volumes", Vertex: spirv.MeshVert, Fragment: spirv.VolumesFrag, Constants: gpu.Constants{1: flag(true)},
		Targets: gpu.Targets{Colors: [7]gpu.Format{formats[1], formats[2], formats[6]}, Depth: gbufferFormats.Depth},
	}
	if f.inCompute() {
		p.Sample(background)
		desc.Fragment, desc.Colors[3], desc.Depth = spirv.VolumesStoredFrag, gpu.R32F, 0
	}
	pipeline := f.pipeline(desc)
	p.Record(func(c *graph.Context) {
		if !f.layers.refract() {
			return
		}
		c.BeginRaster(c.InUse(f.sceneSize), c.Targets)
		c.UseIndices(f.world.Topology.Buffer)
		c.Use(pipeline)
		for i := range f.layers.sorted {
			l := &f.layers.sorted[i]
			if m := l.Material; m.Transmits() && m.Thickness > 0 && m.AlphaMode == scene.AlphaOpaque && l.Triangles() > 0 {
				f.drawPiece(c, &l.DrawItem, gpu.CullBack)
			}
		}
		c.EndRaster()
	})
	return s
}
