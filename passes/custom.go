package passes

import (
	"fmt"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/internal/render/hostpass"
)

// hosted is what the host's passes share within a frame.
type hosted struct {
	block     graph.Buffer // Holds a KeelFrame.
	push      hostedPush
	resources map[*hostpass.Resource]*hostedResource
}

// hostedPush is the push constants of custom_frame.comp.
type hostedPush struct {
	previousSceneSize [2]int32
	time, step        float32
	age               uint32
}

// hostedResource is the latest version of an image or a buffer, and the last frame's.
type hostedResource struct {
	image, previousImage   graph.Image
	buffer, previousBuffer graph.Buffer
	written                bool
}

// prepareCustom comes before the camera is prepared, which asks whether anything has changed.
func (f *frame) prepareCustom(in drawing.Input) {
	if f.Custom == nil {
		return
	}
	f.altered = f.Custom.Advance(in.Elapsed) || f.altered
	f.hosted.push = hostedPush{previousSceneSize: f.constants.SceneSize, time: float32(f.Custom.Time.Seconds()), step: float32(in.Elapsed.Seconds())}
}

// customFrame makes the block that hosts know from Keel's own, which stays free to change.
// Only the device knows the exposure.
func (f *frame) customFrame() hosted {
	if f.Custom == nil {
		return hosted{}
	}
	p := f.compute("custom-frame", spirv.CustomFrame, graph.Main)
	p.Read(f.inputs.lastExposure)
	p.Record(func(c *graph.Context) {
		f.hosted.push.age = uint32(f.eye.age)
		c.Push(gpu.BytesOf(&f.hosted.push))
		c.Dispatch(1, 1)
	})
	return hosted{block: p.CreateBuffer("KeelFrame", hostpass.FrameBytes), resources: map[*hostpass.Resource]*hostedResource{}}
}

// customPasses declares the host's passes at a point, which may replace the surfaces and the colour.
func (f *frame) customPasses(at hostpass.Point, s *surfaces, color *graph.Image) {
	if f.Custom == nil {
		return
	}
	targets := [hostpass.Targets]*graph.Image{
		hostpass.Depth: &s.depth, hostpass.GBufferA: &s.a, hostpass.GBufferB: &s.b, hostpass.GBufferC: &s.c,
		hostpass.GBufferD: &s.d, hostpass.GBufferE: &s.e, hostpass.GBufferF: &s.f, hostpass.SceneColor: color, hostpass.Resolved: color,
	}
	for i := range f.Custom.Passes {
		pass := &f.Custom.Passes[i]
		if pass.At != at {
			continue
		}
		var bound []*hostedResource
		for _, b := range pass.Bindings {
			bound = append(bound, f.readyFor(pass, b, targets[b.Target]))
		}
		f.customPass(pass, bound)
		for i, b := range pass.Bindings {
			if b.Target != 0 {
				*targets[b.Target] = bound[i].image
			}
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
func (f *frame) readyFor(pass *hostpass.Pass, b hostpass.Binding, target *graph.Image) *hostedResource {
	r := f.hosted.resources[b.Resource]
	if r == nil {
		r = f.declareHosted(b.Resource)
		f.hosted.resources[b.Resource] = r
	}
	if target != nil {
		r.image, r.written = *target, true
	}
	switch {
	case b.Access != hostpass.Modify:
	case !r.written:
		f.clearHosted(b.Resource, r, queueOf(pass))
	case target != nil && f.graph.Outlives(r.image): // The next frame's TAA must not see the change.
		p := f.graph.Compute(pass.Name+"-copy", spirv.Copy, queueOf(pass))
		p.Sample(r.image)
		r.image = p.Create(fmt.Sprintf("%s (%s)", b.Name, pass.Name), b.Format, f.graph.SizeOf(r.image))
	}
	return r
}

func (f *frame) declareHosted(of *hostpass.Resource) *hostedResource {
	r, g, size := &hostedResource{}, &f.graph, of.Size.In(f.sceneSize, f.outputSize)
	switch {
	case of.Target != 0 || of.Texture != nil:
	case of.Format != 0 && of.History:
		r.previousImage, r.image = g.ImageHistory(of.Name, of.Format, size)
	case of.Format != 0:
		r.image = g.Image(of.Name, of.Format, size, graph.Transient)
	case of.History:
		r.previousBuffer, r.buffer = g.BufferHistory(of.Name, of.Bytes)
	default:
		r.buffer = g.Buffer(of.Name, of.Bytes, graph.Transient)
	}
	return r
}

func (f *frame) clearHosted(of *hostpass.Resource, r *hostedResource, queue gpu.Queue) {
	p := f.graph.Transfer("clear "+of.Name, queue)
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

func (f *frame) customPass(pass *hostpass.Pass, bound []*hostedResource) {
	g := &f.graph
	p := g.Compute(pass.Name, pass.Code, queueOf(pass), pass.Shader.Defaults[:]...)
	p.Over(pass.Threads.In(f.sceneSize, f.outputSize))
	p.Push(pass.Push)
	p.Uniform(f.hosted.block)

	var before []hostedResource // A read finds what was there before the pass, wherever it is listed.
	for _, r := range bound {
		before = append(before, *r)
	}
	for i, b := range pass.Bindings {
		r, was := bound[i], before[i]
		if b.Access == hostpass.Write && was.written && !b.History {
			renamed := *b.Resource
			renamed.Name, renamed.Target = fmt.Sprintf("%s (%s)", b.Name, pass.Name), 0
			was = *f.declareHosted(&renamed)
		}
		switch isImage := b.Format != 0; {
		case b.Texture != nil:
			bindFixed(p, &b.Uploaded)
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
			r.buffer = p.ModifyBuffer(was.buffer)
		}
		r.written = r.written || b.Access.Writes()
	}
}
