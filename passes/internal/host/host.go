// Package host puts the host's own passes into the frame.
package host

import (
	"fmt"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hostpass"
)

// Passes declares them, point by point.
type Passes struct {
	*frame.Builder
	block     graph.Buffer // Holds a KeelFrame.
	resources map[*hostpass.Resource]*versions
	// received is the host's memory for each buffer that is read back, and receivedBytes their sum.
	received      [][]byte
	receivedBytes int
}

// versions holds the latest version of an image or a buffer, and the last frame's.
type versions struct {
	image, previousImage   graph.Image
	buffer, previousBuffer graph.Buffer
	written                bool
}

// Begin makes the block that hosts know from Keel's own, which stays free to change.
// Only the device knows the exposure.
func Begin(b *frame.Builder) *Passes {
	h := &Passes{Builder: b, resources: map[*hostpass.Resource]*versions{}}
	if b.Custom == nil {
		return h
	}
	v, lastSize := b.View, frame.PerView[sceneSize](b.View)
	b.OnUpdate(func() {
		if v.Index > 0 {
			return
		}
		changed, err := b.Custom.Advance(v.Elapsed)
		if v.Fail(err); changed {
			for _, each := range v.Views {
				each.Unsettle()
			}
		}
	})
	h.block = b.Buffer("KeelFrame", hostpass.FrameBytes)
	b.Compute("custom-frame", graph.Main, customFrameShader{Result: &h.block, Push: func() customFramePush {
		push := customFramePush{*lastSize, float32(b.Custom.Time.Seconds()), float32(v.Elapsed.Seconds()), uint32(v.Age)}
		*lastSize = v.Constants.SceneSize
		return push
	}}).Over(graph.Size{Width: 1, Height: 1})
	return h
}

type sceneSize [2]int32

// Add declares the passes at a point, which may replace the surfaces and the colour.
func (h *Passes) Add(at hostpass.Point, s *frame.Surfaces, color *graph.Image) {
	if h.Custom == nil {
		return
	}
	targets := [hostpass.Targets]*graph.Image{
		hostpass.Depth: &s.Depth, hostpass.GBufferA: &s.A, hostpass.GBufferB: &s.B, hostpass.GBufferC: &s.C,
		hostpass.GBufferD: &s.D, hostpass.GBufferE: &s.E, hostpass.GBufferF: &s.F, hostpass.SceneColor: color, hostpass.Resolved: color,
		hostpass.ObjectID: &s.ObjectID,
	}
	for i := range h.Custom.Passes {
		pass := &h.Custom.Passes[i]
		if pass.At != at {
			continue
		}
		var bound []*versions
		for _, b := range pass.Bindings {
			bound = append(bound, h.readyFor(pass, b, targets[b.Target]))
		}
		if pass.Draw != nil {
			h.declareDraw(pass, bound, s.Depth)
		} else {
			p := h.Graph.Compute(pass.Name, pass.Code, queueOf(pass), pass.Shader.Defaults[:]...)
			p.Push(pass.Push.Bytes)
			h.bind(p, pass, bound)
		}
		for i, b := range pass.Bindings {
			if b.Target != 0 {
				*targets[b.Target] = bound[i].image
			}
		}
		if h.View.Index == 0 {
			h.readBack(i)
		}
	}
}

func queueOf(pass *hostpass.Pass) gpu.Queue {
	if pass.Async {
		return graph.Async
	}
	return graph.Main
}

// readyFor returns the resource of a binding, after any pass that it takes to be fit to modify.
// The target is nil unless it is one of Keel's.
func (h *Passes) readyFor(pass *hostpass.Pass, b hostpass.Binding, target *graph.Image) *versions {
	r := h.resources[b.Resource]
	if r == nil {
		r = h.declare(b.Resource)
		if h.resources[b.Resource] = r; b.Sent.Bytes != nil {
			r.buffer, r.written = h.Fill(r.buffer, func(c *graph.Context, to *gpu.Buffer) { c.Write(to, 0, b.Sent.Bytes) }), true
		}
	}
	if target != nil {
		r.image, r.written = *target, true
	}
	switch {
	case b.Access != hostpass.Modify:
	case !r.written:
		h.clear(b.Resource, r, queueOf(pass))
	case target != nil && h.Graph.Outlives(r.image): // The next frame's TAA must not see the change.
		copied := h.Image(fmt.Sprintf("%s (%s)", b.Name, pass.Name), b.Format, h.Graph.SizeOf(r.image))
		h.Compute(pass.Name+"-copy", queueOf(pass), copyShader{Source: r.image, Copy: &copied})
		r.image = copied
	}
	return r
}

func (h *Passes) declare(of *hostpass.Resource) *versions {
	r, g, size := &versions{}, h.Graph, of.Size.In(h.SceneSize, h.OutputSize)
	switch {
	case of.Target != 0 || of.Texture != nil:
	case of.Format != 0 && of.History:
		r.previousImage, r.image = g.ImageHistory(of.Name, of.Format, size)
		graph.SetOwner(g, r.previousImage, of)
		frame.RestartIfLost(h.Builder, r.previousImage)
	case of.Format != 0:
		r.image = g.Image(of.Name, of.Format, size, graph.Transient)
	case of.History:
		r.previousBuffer, r.buffer = g.BufferHistory(of.Name, of.Bytes)
		graph.SetOwner(g, r.previousBuffer, of)
		frame.RestartIfLost(h.Builder, r.previousBuffer)
	default:
		r.buffer = g.Buffer(of.Name, of.Bytes, graph.Transient)
	}
	return r
}

func (h *Passes) clear(of *hostpass.Resource, r *versions, queue gpu.Queue) {
	p := h.Graph.Transfer("clear "+of.Name, queue)
	if of.Format != 0 {
		m := p.ClearTo(r.image)
		p.Over(graph.Size{Width: 1, Height: 1}) // It clears the whole image, whatever the scale.
		p.Record(func(c *graph.Context) { c.Clear(c.Image(m), 0) })
		r.image = m
	} else {
		b := p.CopyTo(r.buffer)
		p.Record(func(c *graph.Context) { c.Fill(c.Buffer(b), 0) })
		r.buffer = b
	}
}

// bind gives a pass its size, its bindings and its target.
func (h *Passes) bind(p *graph.Pass, pass *hostpass.Pass, bound []*versions) {
	p.Over(pass.Threads.In(h.SceneSize, h.OutputSize))
	p.Uniform(h.block)

	var before []versions // A read finds what was there before the pass, wherever it is listed.
	for _, r := range bound {
		before = append(before, *r)
	}
	for i, b := range pass.Bindings {
		r, was := bound[i], before[i]
		if b.Access == hostpass.Write && was.written && !b.History {
			renamed := *b.Resource
			renamed.Name, renamed.Target = fmt.Sprintf("%s (%s)", b.Name, pass.Name), 0
			was = *h.declare(&renamed)
		}
		switch isImage := b.Format != 0; {
		case i == len(pass.ShaderBindings()) && b.Access == hostpass.Write:
			r.image = p.Draw(was.image, gpu.Clear)
		case i == len(pass.ShaderBindings()):
			r.image = p.Draw(was.image, gpu.Keep)
		case b.Texture != nil:
			p.Sample(graph.Texture(&b.Uploaded))
		case b.Access == hostpass.Read && isImage:
			p.Sample(was.image)
		case b.Access == hostpass.Read:
			p.Read(was.buffer)
		case b.Access == hostpass.Previous && isImage:
			p.Sample(was.previousImage)
		case b.Access == hostpass.Previous:
			p.Read(was.previousBuffer)
		case b.Access == hostpass.Write && isImage:
			r.image = p.Write(was.image)
		case b.Access == hostpass.Write:
			r.buffer = p.WriteBuffer(was.buffer)
		case isImage:
			r.image = p.Modify(was.image)
		default:
			r.buffer = p.StoreBuffer(was.buffer, true)
		}
		r.written = r.written || b.Access.Writes()
	}
}
