// Package ui draws debug lines, the HUD and the host's triangles over the picture.
package ui

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hud"
)

var target = gpu.Targets{Colors: [gpu.MaxColorTargets]gpu.Format{gpu.RGBA8}}

// Each run of triangles replaces these bindings of ui.vert and ui.frag.
const vertexBinding, textureBinding = 3, 4

type uploaded struct{ hud, vertices, indices, lines graph.Buffer }

// Add draws what lies over a view, in the pixels of the outputs, after TAA and with no exposure. The first
// view's is also over what no view covers. It touches only the bounds of what it draws, and by then its
// target can take the G-buffer's memory, so it stays in the plan when there is nothing.
func Add(b *frame.Builder, s frame.Surfaces) frame.Overlay {
	if b.Outputs == 1<<spirv.EncodeLinear {
		return frame.Overlay{Image: b.White(), Bounds: func() image.Rectangle { return image.Rectangle{} }}
	}
	v, o := b.View, frame.PerScene[overlay](b.View.Context)
	from := frame.Once(b, func() uploaded { return o.upload(b) })
	var bounds image.Rectangle
	b.OnUpdate(func() {
		if bounds = o.bounds; v.Index > 0 {
			bounds = bounds.Intersect(v.Area())
		}
		if len(o.lines) > 0 || v.Scene.Outlined > 0 && !bounds.In(v.Area()) { // An outline would widen them to that, and leave gaps.
			bounds = bounds.Union(v.Area())
		}
	})
	p := b.Raster("ui", linesVert{Lines: from.lines}, linesFrag{Surfaces: s}, uiVert{Vertices: from.hud}, uiFrag{Picture: graph.Texture(&v.Font)})
	p.Consume(gpu.StorageRead, from.vertices)
	p.Consume(gpu.Indices, from.indices)
	lines := b.Pipeline(gpu.PipelineDesc{Name: "lines", Targets: target, Blends: true}, linesVert{}, linesFrag{})
	triangles := b.Pipeline(gpu.PipelineDesc{Name: "ui", Targets: target, Blends: true}, uiVert{}, uiFrag{})
	p.When(func() bool { return !bounds.Empty() }).Record(func(c *graph.Context) {
		if c.BeginRaster(bounds, c.Targets); len(o.lines) > 0 {
			c.Use(lines)
			c.Viewport(v.Area(), 0, 0)
			c.Draw(6 * len(o.lines))
			c.Viewport(bounds, 0, 0)
		}
		if c.Use(triangles); len(o.hud) > 0 {
			c.Push(gpu.BytesOf(&DrawCommand{Viewport: frame.EdgesOf(bounds), Clip: frame.EdgesOf(o.hudBounds), ToTexels: mgl32.Vec2{1, 1}}))
			c.Draw(len(o.hud))
		}
		c.Bind(vertexBinding, gpu.Binding{Buffer: c.Buffer(from.vertices)})
		c.UseIndices(c.Buffer(from.indices), false)
		o.drawRuns(c, v, bounds)
		c.EndRaster()
	})
	return frame.Overlay{Image: p.Draw(b.Image("UI", gpu.RGBA8, b.Whole), gpu.Clear), Bounds: func() image.Rectangle { return bounds }}
}

func (o *overlay) upload(b *frame.Builder) uploaded {
	b.OnUpdate(func() { o.update(b.View.Context) })
	return uploaded{
		hud:      b.Fill(b.Buffer("HUDVertices", gpu.SizeOf[Vertex](hud.MaxVertices)), func(c *graph.Context, to *gpu.Buffer) { c.Write(to, 0, gpu.Bytes(o.hud)) }),
		vertices: frame.List(b, "UIVertices", 0, &o.Vertices), indices: frame.List(b, "UIIndices", gpu.Indices, &o.Indices), lines: frame.List(b, "Lines", 0, &o.lines),
	}
}

func (o *overlay) update(c *frame.Context) {
	if o.hud, o.hudBounds = nil, (image.Rectangle{}); c.Settings.HUD {
		o.hud, o.hudBounds = c.HUD.Triangles(c.Screen.Dx(), c.Screen.Dy())
	}
	o.bounds = o.hudBounds
	for i := range o.Draws {
		o.bounds = o.bounds.Union(o.Draws[i].Clip.Intersect(c.Screen))
	}
}

func (o *overlay) drawRuns(c *graph.Context, v *frame.View, bounds image.Rectangle) {
	for _, d := range o.Draws {
		if !d.Clip.Overlaps(bounds) {
			continue
		}
		texture, push := v.Font, DrawCommand{Viewport: frame.EdgesOf(bounds), Clip: frame.EdgesOf(d.Clip)}
		if isText(d) {
			push.ToTexels = mgl32.Vec2{float32(texture.Image.Width), float32(texture.Image.Height)}
		} else if texture = o.textures.binding(v.Context, d.Texture); d.Nearest {
			texture.Sampler = o.nearest
		} else {
			texture.Sampler = o.bilinear
		}
		c.Bind(textureBinding, texture)
		c.Push(gpu.BytesOf(&push))
		c.DrawIndexed(d.First, d.Count)
	}
}
