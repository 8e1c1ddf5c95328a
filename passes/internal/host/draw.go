package host

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/hostpass"
)

// declareDraw declares a pass that rasterises. Its viewport narrows with a target of the scene's size,
// and carries the jitter, so that the host's vertex shader need know of neither.
func (h *Passes) declareDraw(pass *hostpass.Pass, bound []*versions, sceneDepth graph.Image) {
	size := pass.Threads.In(h.SceneSize, h.OutputSize)
	jittered := pass.Threads.Basis == 0 || pass.Threads.Basis == hostpass.OfScene
	var depth graph.Image
	if !pass.Draw.OnTop {
		depth = h.copyDepth(pass, sceneDepth, size, jittered)
	}
	p, pipeline, constants := h.Raster(pass.Name), h.Pipeline(pass.Pipeline()), &h.View.Constants
	if h.bind(p, pass, bound); !pass.Draw.OnTop {
		p.Draw(depth, gpu.Keep)
	}
	p.Record(func(c *graph.Context) {
		area := c.InUse(size)
		if c.BeginRaster(area, c.Targets); jittered {
			c.Viewport(area, constants.Jitter[0]*float32(area.Dx())/float32(constants.SceneSize[0]), constants.Jitter[1]*float32(area.Dy())/float32(constants.SceneSize[1]))
		}
		if c.Use(pipeline); pass.Push.Bytes != nil {
			c.Push(pass.Push.Bytes)
		}
		c.Draw(pass.Draw.Vertices)
		c.EndRaster()
		c.Draws++
	})
}

// copyDepth returns the scene's depth as an attachment of a target's size. The scene's own may have
// another size, is no attachment, and must keep to what the G-buffer holds.
func (h *Passes) copyDepth(pass *hostpass.Pass, sceneDepth graph.Image, size graph.Size, jittered bool) graph.Image {
	shader, constants := copyDepthFrag{Source: sceneDepth}, &h.View.Constants
	pipeline := h.Pipeline(gpu.PipelineDesc{Name: "copy-depth", Targets: gpu.Targets{Depth: gpu.D32F}}, screenVert{}, shader)
	p := h.Raster(pass.Name+"-depth", shader).When(func() bool { return pass.Draw.Vertices > 0 })
	p.Record(func(c *graph.Context) {
		var shift mgl32.Vec2
		if !jittered {
			shift = constants.Jitter
		}
		c.BeginRaster(c.InUse(size), c.Targets)
		c.Use(pipeline)
		c.Push(gpu.BytesOf(&shift))
		c.Draw(3)
		c.EndRaster()
	})
	return p.Draw(h.Image("Depth ("+pass.Name+")", gpu.D32F, size), gpu.Clear)
}
