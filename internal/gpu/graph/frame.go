package graph

import (
	"cmp"
	"image"
	"math"

	"golang.org/x/sys/cpu"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/gpu"
)

// Context is what a pass records its commands with.
type Context struct {
	*gpu.Commands
	// Targets are a raster pass's, in the order that it declared them.
	Targets []gpu.Attachment

	// Draws is for passes to count their draws in; see [Runner.Draws].
	Draws int

	runner   *Runner
	scale    float64
	barriers []gpu.Barrier
	_        cpu.CacheLinePad // Each belongs to another core.
}

// Image returns this frame's image for a handle. A part must be one that a pass has declared.
func (c *Context) Image(m Image) *gpu.Image { return c.runner.object(m.index(), m.part).Image }

// Buffer returns this frame's buffer for a handle.
func (c *Context) Buffer(b Buffer) *gpu.Buffer { return c.runner.objects[b.index()].Buffer }

// InUse returns the part of a size that this frame uses.
func (c *Context) InUse(s Size) image.Rectangle {
	return image.Rect(0, 0, s.WidthAt(c.scale), s.Height)
}

// WidthAt returns the width in use at a scale.
func (s Size) WidthAt(scale float64) int {
	if !s.DynamicWidth {
		return s.Width
	}
	const slack = 1e-6 // Keeps a whole number from being rounded up to the next.
	return int(math.Ceil(float64(s.Width)*scale - slack))
}

// Run records and submits a frame in which sizes of dynamic width are scale times as wide.
// It first waits for the frame that is [FramesInFlight] older. With spread, several cores record
// the passes at once, which pays if the [Pass.Long] ones have much to do.
func (r *Runner) Run(scale float64, spread bool) error {
	f := &r.inFlight[r.frames%FramesInFlight]
	if err := f.Wait(); err != nil {
		return err
	}
	if err := r.takeImports(); err != nil {
		return err
	}
	if err := f.Reset(); err != nil {
		return err
	}
	if r.schedule = &r.serial; spread {
		r.schedule = &r.spread
	}
	if err := r.recordRuns(f, scale, spread); err != nil {
		return err
	}
	if err := r.submitBatches(f); err != nil {
		return err
	}
	for i := range r.placements {
		if pair := r.placements[i].pair; pair > i {
			r.objects[i], r.objects[pair] = r.objects[pair], r.objects[i]
		}
	}
	r.frames++
	return nil
}

// Draws returns how many the passes of the last frame counted.
func (r *Runner) Draws() (draws int) {
	for i := range r.schedule.runs {
		draws += r.contexts[i].Draws
	}
	return draws
}

func (r *Runner) recordRuns(f *frameInFlight, scale float64, spread bool) (err error) {
	runs := r.schedule.runs
	for i := range runs {
		c := &r.contexts[i]
		if c.Commands, err = f.Begin(runs[i].queue); err != nil {
			return err
		}
		c.runner, c.scale, c.Draws = r, scale, 0
	}
	if spread {
		parallel.For(len(runs), 1, r.recordRange)
	} else {
		r.recordRange(0, len(runs))
	}
	for i := range runs { // Half a frame would leave images in layouts that the next does not expect.
		err = cmp.Or(err, r.contexts[i].Err())
	}
	return err
}

func (r *Runner) recordSome(first, end int) {
	f := &r.inFlight[r.frames%FramesInFlight]
	for i := first; i < end; i++ {
		run, c := &r.schedule.runs[i], &r.contexts[i]
		if run.opens {
			f.stamps[run.steps[0]][0] = c.Timestamp()
		}
		untimed := false
		for n, step := range run.steps {
			untimed = r.record(c, step) || untimed
			// A timestamp takes a microsecond, and most frames skip dozens of passes.
			if continues := n+1 < len(run.steps) && r.continuesLast(run.steps[n+1]); untimed && !continues || n == 0 {
				f.stamps[step][1], untimed = c.Timestamp(), false
			} else {
				f.stamps[step][1] = f.stamps[run.steps[n-1]][1]
			}
		}
	}
}

func (r *Runner) submitBatches(f *frameInFlight) (err error) {
	for _, b := range r.schedule.batches {
		var after uint64 // The value on the other queue's timeline that it waits for.
		if b.wait != nil {
			after = r.signalled[(r.frames+settledFrames-b.wait.framesAgo)%settledFrames][b.wait.step]
		}
		if r.frames == 0 && r.steps[b.last].queue == Async {
			after = max(after, r.inheritedAt)
		}
		previous := -1
		for n, i := range b.runs {
			if n > 0 {
				r.contexts[b.runs[n-1]].Next = r.contexts[i].Commands
			}
			for _, step := range r.schedule.runs[i].steps {
				if previous >= 0 { // A step starts where the one before it ended.
					f.stamps[step][0] = f.stamps[previous][1]
				}
				previous = step
			}
		}
		if r.signalled[r.frames%settledFrames][b.last], err = f.Submit(r.contexts[b.runs[0]].Commands, after); err != nil {
			return err
		}
	}
	return nil
}

// record reports whether the frame needs the step.
func (r *Runner) record(c *Context, i int) bool {
	s := &r.steps[i]
	c.barriers = c.barriers[:0]
	c.BeginLabel(s.name)
	defer c.EndLabel()

	for _, b := range s.barriers {
		c.barriers = append(c.barriers, gpu.Barrier{Before: b.before, After: b.after, Image: r.object(b.resource, b.part).Image, From: b.from, To: b.to})
	}
	c.Barriers(c.barriers...)
	if s.members == nil {
		return r.recordPass(c, s.Pass, r.pipelines[i])
	}
	ran := false
	for _, p := range s.members {
		if ran && p.disjoint {
			c.Disjoint()
		}
		ran = r.recordPass(c, p, r.pipelines[i]) || ran
	}
	return ran
}

func (r *Runner) recordPass(c *Context, p *Pass, pipeline *gpu.Pipeline) bool {
	if p.paused != nil && *p.paused || p.needed != nil && !p.needed() {
		return false
	}
	c.Targets = c.Targets[:0]
	for _, b := range p.bindings {
		if b.fixed != nil && (b.slot == 0 || b.fixed.Image != nil) {
			c.Bind(b.number, *b.fixed)
		} else {
			c.Bind(b.number, r.object(b.index(), b.part))
		}
	}
	for _, t := range p.targets {
		c.Targets = append(c.Targets, gpu.Attachment{Image: c.Image(Image{t.handle}), Load: t.load})
	}
	if p.variant != nil {
		c.Use(p.variant(pipeline))
	} else if pipeline != nil {
		c.Use(pipeline)
	}
	if p.push != nil {
		c.Push(p.push)
	}
	if p.record != nil {
		p.record(c)
	} else {
		threads := c.InUse(p.size)
		c.Dispatch3D(threads.Dx(), threads.Dy(), p.depth)
	}
	return true
}
