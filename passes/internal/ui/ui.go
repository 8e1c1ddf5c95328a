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

// Add draws at the output's size, after TAA and with no exposure. It touches only the bounds of what
// it draws, and by then its target can take the G-buffer's memory, so it stays in the plan when there is nothing.
func Add(b *frame.Builder, s frame.Surfaces) frame.Overlay {
	if b.Outputs == 1<<spirv.EncodeLinear {
		return frame.Overlay{Image: b.White(), Bounds: func() [4]int32 { return [4]int32{} }}
	}
	v, o := b.View, frame.PerView[overlay](b.View)
	b.OnUpdate(func() { o.update(v) })
	hudVertices := b.Fill(b.Buffer("HUDVertices", gpu.SizeOf[Vertex](hud.MaxVertices)), func(c *graph.Context, to *gpu.Buffer) { c.Write(to, 0, gpu.Bytes(o.hud)) })
	vertices, indices := frame.List(b, "UIVertices", 0, &o.Vertices), frame.List(b, "UIIndices", gpu.Indices, &o.Indices)
	p := b.Raster("ui", linesVert{Lines: frame.List(b, "Lines", 0, &o.lines)}, linesFrag{Surfaces: s}, uiVert{Vertices: hudVertices}, uiFrag{Picture: graph.Texture(&v.Font)})
	p.Consume(gpu.StorageRead, vertices)
	p.Consume(gpu.Indices, indices)
	lines := b.Pipeline(gpu.PipelineDesc{Name: "lines", Targets: target, Blends: true}, linesVert{}, linesFrag{})
	triangles := b.Pipeline(gpu.PipelineDesc{Name: "ui", Targets: target, Blends: true}, uiVert{}, uiFrag{})
	p.When(func() bool { return !o.bounds.Empty() }).Record(func(c *graph.Context) {
		if c.BeginRaster(o.bounds, c.Targets); len(o.lines) > 0 {
			c.Use(lines)
			c.Draw(6 * len(o.lines))
		}
		if c.Use(triangles); len(o.hud) > 0 {
			c.Push(gpu.BytesOf(&DrawCommand{Viewport: edgesOf(o.bounds), Clip: edgesOf(o.hudBounds), ToTexels: mgl32.Vec2{1, 1}}))
			c.Draw(len(o.hud))
		}
		c.Bind(vertexBinding, gpu.Binding{Buffer: c.Buffer(vertices)})
		c.UseIndices(c.Buffer(indices), false)
		o.drawRuns(c, v)
		c.EndRaster()
	})
	return frame.Overlay{Image: p.Draw(b.Image("UI", gpu.RGBA8, b.OutputSize), gpu.Clear), Bounds: func() [4]int32 { return edgesOf(o.bounds) }}
}

func (o *overlay) update(v *frame.View) {
	if o.hud, o.hudBounds = nil, (image.Rectangle{}); v.Settings.HUD {
		o.hud, o.hudBounds = v.HUD.Triangles(v.Width, v.Height)
	}
	output := image.Rect(0, 0, v.Width, v.Height)
	if o.bounds = o.hudBounds; len(o.lines) > 0 {
		o.bounds = output
	}
	for i := range o.Draws {
		o.bounds = o.bounds.Union(o.Draws[i].Clip.Intersect(output))
	}
}

func edgesOf(r image.Rectangle) [4]int32 {
	return [4]int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y)}
}

func (o *overlay) drawRuns(c *graph.Context, v *frame.View) {
	for _, d := range o.Draws {
		if !d.Clip.Overlaps(o.bounds) {
			continue
		}
		texture, push := v.Font, DrawCommand{Viewport: edgesOf(o.bounds), Clip: edgesOf(d.Clip)}
		if isText(d) {
			push.ToTexels = mgl32.Vec2{float32(texture.Image.Width), float32(texture.Image.Height)}
		} else if texture = o.textures.binding(v, d.Texture); d.Nearest {
			texture.Sampler = o.nearest
		} else {
			texture.Sampler = o.bilinear
		}
		c.Bind(textureBinding, texture)
		c.Push(gpu.BytesOf(&push))
		c.DrawIndexed(d.First, d.Count)
	}
}
