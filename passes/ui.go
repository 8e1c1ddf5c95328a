package passes

import (
	"image"

	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/hud"
	"github.com/keel/keel/internal/spirv"
)

// overlay is a frame's UI. A hud.Vertex has the layout of a spirv.UIVertex.
type overlay struct {
	vertices []hud.Vertex
	bounds   image.Rectangle
}

func uploadFont(device *gpu.Device) (*gpu.Image, error) {
	atlas := hud.Atlas()
	return device.NewTexture(gpu.ImageDesc{Name: "the font", Format: gpu.R8, Width: atlas.Stride, Height: atlas.Rect.Dy()}, [][]byte{atlas.Pix})
}

func (f *frame) prepareUI(in drawing.Input) {
	o := &f.overlay
	o.vertices, o.bounds = o.vertices[:0], hud.Bounds(in.UI, f.Width, f.Height)
	if f.Settings.HUD {
		panel, bounds := in.HUD.Triangles(f.Width, f.Height)
		o.vertices, o.bounds = append(o.vertices, panel...), o.bounds.Union(bounds)
	}
	o.vertices = append(o.vertices, in.UI...)
	f.constants.UIBounds = [4]int32{int32(o.bounds.Min.X), int32(o.bounds.Min.Y), int32(o.bounds.Max.X), int32(o.bounds.Max.Y)}
}

// ui draws the HUD and then the host's triangles at the output's size, in premultiplied sRGB.
// It touches only their bounds.
func (f *frame) ui() graph.Image {
	if !f.Settings.HUD && !f.UI {
		return graph.Image{}
	}
	f.overlay.vertices = make([]hud.Vertex, 0, hud.MaxVertices+drawing.MaxUIVertices*flag(f.UI))
	upload := f.graph.Transfer("ui-upload", graph.Main)
	vertices := upload.CopyTo(f.graph.Buffer("UIVertices", sizeOf[spirv.UIVertex](cap(f.overlay.vertices)), graph.Transient))
	upload.Record(func(c *graph.Context) { c.Write(c.Buffer(vertices), 0, gpu.Bytes(f.overlay.vertices)) })

	p := f.graph.Raster("ui")
	p.Uniform(f.inputs.constants)
	p.Read(vertices)
	p.Bind(f.font)
	pipeline := f.pipeline(gpu.PipelineDesc{
		Name: "ui", Vertex: spirv.UIVert, Fragment: spirv.UIFrag, Targets: gpu.Targets{Colors: [7]gpu.Format{gpu.RGBA8}}, Blend: true,
	})
	p.Record(func(c *graph.Context) {
		if !f.overlay.bounds.Empty() {
			c.BeginRaster(f.overlay.bounds, c.Targets)
			c.Use(pipeline)
			c.Draw(len(f.overlay.vertices))
			c.EndRaster()
		}
	})
	return p.Draw(f.graph.Image("UI", gpu.RGBA8, f.outputSize, graph.Transient), gpu.Clear)
}
