package graph

import (
	"image"
	"math"

	"github.com/keel/keel/internal/gpu"
)

// Context is what a pass records its commands with.
type Context struct {
	*gpu.Commands
	// Targets are a raster pass's, in the order that it declared them.
	Targets []gpu.Attachment

	runner *Runner
	scale  float64
}

// Image returns this frame's image for a handle.
func (c *Context) Image(m Image) *gpu.Image { return c.runner.objects[m.index()].Image }

// Buffer returns this frame's buffer for a handle.
func (c *Context) Buffer(b Buffer) *gpu.Buffer { return c.runner.objects[b.index()].Buffer }

// InUse returns the part of a size that this frame uses.
func (c *Context) InUse(s Size) image.Rectangle {
	if s.Narrows {
		const slack = 1e-6 // Keeps a whole number from being rounded up to the next.
		s.Width = int(math.Ceil(float64(s.Width)*c.scale - slack))
	}
	return image.Rect(0, 0, s.Width, s.Height)
}

// Run records and submits a frame in which sizes that narrow are scale times as wide.
// It first waits for the frame that is [FramesInFlight] older.
func (r *Runner) Run(scale float64) error {
	f := &r.flights[r.frames%FramesInFlight]
	if err := f.Wait(); err != nil {
		return err
	}
	if err := f.Reset(); err != nil {
		return err
	}
	for i, at := range r.placements {
		if at.lifetime == imported {
			r.objects[i].Buffer = *at.source
		}
	}
	r.context.scale = scale
	if err := r.submitSteps(f); err != nil {
		return err
	}
	for i, at := range r.placements {
		if at.twin > i {
			r.objects[i], r.objects[at.twin] = r.objects[at.twin], r.objects[i]
		}
	}
	r.frames++
	return nil
}

// batch is a run of steps that go to a queue in one submission.
type batch struct {
	commands *gpu.Commands
	after    uint64 // The value on the other queue's timeline that it waits for.
	last     int    // Its latest step.
}

// submitSteps starts a new batch at each step that waits, and ends one at each that signals.
func (r *Runner) submitSteps(f *flight) (err error) {
	var open [gpu.MaxQueues]batch
	for i := range r.steps {
		s := &r.steps[i]
		b := &open[s.queue]
		if s.wait != nil {
			if err := r.submit(f, b); err != nil {
				return err
			}
			b.after = r.signalled[(r.frames+settledFrames-s.wait.framesAgo)%settledFrames][s.wait.step]
		}
		if b.commands != nil {
			f.stamps[i][0] = f.stamps[b.last][1]
		} else if b.commands, err = f.Begin(s.queue); err == nil {
			f.stamps[i][0] = b.commands.Timestamp()
		} else {
			return err
		}
		r.record(b.commands, i)
		f.stamps[i][1], b.last = b.commands.Timestamp(), i
		if s.signals {
			if err := r.submit(f, b); err != nil {
				return err
			}
		}
	}
	if err := r.submit(f, &open[gpu.Compute]); err != nil {
		return err
	}
	return r.submit(f, &open[gpu.Graphics])
}

func (r *Runner) submit(f *flight, b *batch) (err error) {
	if b.commands != nil {
		r.signalled[r.frames%settledFrames][b.last], err = f.Submit(b.commands, b.after)
	}
	*b = batch{}
	return err
}

func (r *Runner) record(commands *gpu.Commands, i int) {
	s, c := &r.steps[i], &r.context
	c.Commands, c.Targets, r.barriers = commands, c.Targets[:0], r.barriers[:0]
	c.BeginLabel(s.name)
	defer c.EndLabel()

	for _, b := range s.barriers {
		r.barriers = append(r.barriers, gpu.Barrier{Before: b.before, After: b.after, Image: r.objects[b.resource].Image, From: b.from, To: b.to})
	}
	c.Barriers(r.barriers...)
	for slot, b := range s.bindings {
		if b.fixed != nil {
			c.Bind(slot, *b.fixed)
		} else {
			c.Bind(slot, r.objects[b.resource])
		}
	}
	for _, t := range s.targets {
		c.Targets = append(c.Targets, gpu.Attachment{Image: r.objects[t.resource].Image, Load: t.load})
	}
	if r.pipelines[i] != nil {
		c.Use(r.pipelines[i])
	}
	if s.push != nil {
		c.Push(s.push)
	}
	if s.record != nil {
		s.record(c)
	} else {
		threads := c.InUse(s.size)
		c.Dispatch(threads.Dx(), threads.Dy())
	}
}
