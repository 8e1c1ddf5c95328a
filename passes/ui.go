package passes

import (
	"cmp"
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/internal/render/hud"
)

// overlay is what the host draws over the image. It outlives a change of size or settings.
type overlay struct {
	drawing.UI
	lines    []spirv.Line
	textures hostTextures
	// The samplers of UI textures.
	bilinear, nearest gpu.Sampler
	// A hud.Vertex has the layout of a spirv.UIVertex.
	vertexBuffer, indexBuffer, lineBuffer *gpu.Buffer
}

func (o *overlay) close() {
	o.textures.close()
	o.vertexBuffer.Close()
	o.indexBuffer.Close()
	o.lineBuffer.Close()
}

// panel is the HUD of one frame.
type panel struct {
	vertices []hud.Vertex
	bounds   image.Rectangle
}

func uploadFont(device *gpu.Device) (*gpu.Image, error) {
	atlas := hud.Atlas()
	return device.NewTexture(gpu.ImageDesc{Name: "the font", Format: gpu.R8, Width: atlas.Stride, Height: atlas.Rect.Dy()}, [][]byte{atlas.Pix})
}

func (r *renderer) SwapUI(ui *drawing.UI) error {
	o := &r.overlay
	err := r.prepareFor(ui)
	if err == nil {
		o.UI, *ui = *ui, o.UI
	}
	clear(ui.Draws)
	for _, d := range o.Draws {
		o.textures.keep(d.Texture)
	}
	o.textures.sweep()
	return cmp.Or(err, r.device.Send())
}

// prepareFor makes all that a UI needs, and leaves the current one able to be drawn.
func (r *renderer) prepareFor(ui *drawing.UI) (err error) {
	o, sampler := &r.overlay, gpu.SamplerDesc{WrapU: gpu.Clamp, WrapV: gpu.Clamp, NoMips: true}
	for _, d := range ui.Draws {
		if !isText(d) {
			if err := o.textures.acquire(r, d.Texture); err != nil {
				return fmt.Errorf("a texture of the UI: %w", err)
			}
		}
	}
	if o.bilinear, err = r.device.Sampler(sampler); err != nil {
		return err
	}
	sampler.NearestMag, sampler.NearestMin = true, true
	if o.nearest, err = r.device.Sampler(sampler); err != nil {
		return err
	}
	return cmp.Or(
		r.device.Reserve(&o.vertexBuffer, "UIVertices", gpu.StorageRead, gpu.SizeOf[spirv.UIVertex](len(ui.Vertices))),
		r.device.Reserve(&o.indexBuffer, "UIIndices", gpu.Indices, gpu.SizeOf[uint32](len(ui.Indices))))
}

// isText reports whether a draw can use the HUD's copy of the font, and so needs no texture.
func isText(d drawing.UIDraw) bool { return d.Texture == hud.Font() && d.Nearest }

func (f *frame) prepareUI(in drawing.Input) {
	if f.panel = (panel{}); f.Settings.HUD {
		f.panel.vertices, f.panel.bounds = in.HUD.Triangles(f.Width, f.Height)
	}
	bounds, output := f.panel.bounds, image.Rect(0, 0, f.Width, f.Height)
	for i := range f.overlay.Draws {
		bounds = bounds.Union(f.overlay.Draws[i].Clip.Intersect(output))
	}
	if len(f.overlay.lines) > 0 {
		bounds = output
	}
	f.uiBounds, f.constants.UIBounds = bounds, edgesOf(bounds)
}

func edgesOf(r image.Rectangle) [4]int32 {
	return [4]int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y)}
}

var uiTarget = gpu.Targets{Colors: [gpu.MaxColorTargets]gpu.Format{gpu.RGBA8}}

// The bindings of ui.vert and ui.frag.
const uiVertexBinding, uiTextureBinding = 3, 4

// ui draws debug lines, the HUD and the host's triangles at the output's size, in premultiplied
// sRGB. It touches only their bounds, and by then its target can take the G-buffer's memory, so
// it stays in the plan when there is nothing to draw.
func (f *frame) ui(depth graph.Image) graph.Image {
	if f.Outputs == 1<<spirv.EncodeLinear {
		return graph.Image{}
	}
	g, o := &f.graph, f.overlay
	upload, p := g.Transfer("ui-upload", graph.Main), g.Raster("ui")
	p.Uniform(f.inputs.constants)
	drawLines := f.lines(upload, p, depth)
	panel := upload.CopyTo(g.Buffer("HUDVertices", gpu.SizeOf[spirv.UIVertex](hud.MaxVertices), graph.Transient))
	p.Read(panel)
	bindFixed(p, f.font)
	p.Consume(gpu.StorageRead, upload.CopyTo(g.Import("UIVertices", &o.vertexBuffer)))
	p.Consume(gpu.Indices, upload.CopyTo(g.Import("UIIndices", &o.indexBuffer)))
	upload.Record(func(c *graph.Context) {
		c.Write(o.lineBuffer, 0, gpu.Bytes(o.lines))
		c.Write(c.Buffer(panel), 0, gpu.Bytes(f.panel.vertices))
		c.Write(o.vertexBuffer, 0, gpu.Bytes(o.Vertices))
		c.Write(o.indexBuffer, 0, gpu.Bytes(o.Indices))
	})

	pipeline := f.pipeline(gpu.PipelineDesc{Name: "ui", Vertex: spirv.UIVert, Fragment: spirv.UIFrag, Targets: uiTarget, Blend: gpu.Blends{gpu.BlendOver}})
	p.Record(func(c *graph.Context) {
		if f.uiBounds.Empty() {
			return
		}
		c.BeginRaster(f.uiBounds, c.Targets)
		drawLines(c)
		c.Use(pipeline)
		if len(f.panel.vertices) > 0 {
			c.Push(gpu.BytesOf(&spirv.UIDraw{Clip: edgesOf(f.panel.bounds), ToTexels: mgl32.Vec2{1, 1}}))
			c.Draw(len(f.panel.vertices))
		}
		f.drawUI(c)
		c.EndRaster()
	})
	return p.Draw(g.Image("UI", gpu.RGBA8, f.outputSize, graph.Transient), gpu.Clear)
}

func (f *frame) drawUI(c *graph.Context) {
	o := f.overlay
	if len(o.Indices) == 0 {
		return
	}
	c.Bind(uiVertexBinding, gpu.Binding{Buffer: o.vertexBuffer})
	c.UseIndices(o.indexBuffer)
	for _, d := range o.Draws {
		if !d.Clip.Overlaps(f.uiBounds) {
			continue
		}
		texture, push := *f.font, spirv.UIDraw{Clip: edgesOf(d.Clip)}
		if isText(d) {
			push.ToTexels = mgl32.Vec2{float32(texture.Image.Width), float32(texture.Image.Height)}
		} else if texture = o.textures.binding(f.world, d.Texture); d.Nearest {
			texture.Sampler = o.nearest
		} else {
			texture.Sampler = o.bilinear
		}
		c.Bind(uiTextureBinding, texture)
		c.Push(gpu.BytesOf(&push))
		c.DrawIndexed(d.First, d.Count, 0, 0, 1)
	}
}
