package graph

import (
	"cmp"
	"fmt"

	"github.com/keel/keel/internal/gpu"
)

const checkedFrames = 5

// object is an image or a buffer on an imaginary device.
type object struct {
	placement
	layout gpu.Layout
	holds  contents
}

// contents say which write an object holds. The zero value is rubbish.
type contents struct {
	of             string
	frame, version int
}

var zeros = contents{of: "zeros"}

func (o *object) sharesMemory(other *object) bool {
	if o.lifetime != Transient || other.lifetime != Transient {
		return o == other
	}
	return o.needs.Type == other.needs.Type && max(o.offset, other.offset) < min(o.offset+o.needs.Size, other.offset+other.needs.Size)
}

// checker runs a plan on an imaginary device, the way that a Runner does on a real one.
type checker struct {
	*Plan
	objects  []*object // By resource.
	timeline timeline
	signals  map[[2]int]*event // By frame and step.
	frame    int
	commands int
}

// check returns the first thing that could go wrong in a plan's first frames.
func check(p *Plan) error {
	c := checker{Plan: p, signals: map[[2]int]*event{}}
	for _, at := range p.placements {
		o := &object{placement: at}
		if at.lifetime != Transient {
			o.layout, o.holds = at.layout, zeros
		} else if heap := p.heaps[at.needs.Type]; at.usage != 0 &&
			(at.offset%at.needs.Align != 0 || heap.Align%at.needs.Align != 0 || at.offset+at.needs.Size > heap.Size) {
			return fmt.Errorf("%s is misaligned, or outside its heap", at.name)
		}
		c.objects = append(c.objects, o)
	}
	for c.frame = range checkedFrames {
		for i, s := range p.steps {
			if err := c.run(i, s); err != nil {
				return fmt.Errorf("frame %d, %s: %w", c.frame, s.name, err)
			}
		}
		if err := c.endFrame(); err != nil {
			return fmt.Errorf("frame %d: %w", c.frame, err)
		}
	}
	return c.timeline.hazard()
}

func (c *checker) add(s step, what string, e event) *event {
	e.name, e.queue, e.command = fmt.Sprintf("%s in %s of frame %d", what, s.name, c.frame), s.queue, c.commands
	return c.timeline.add(&e)
}

func (c *checker) run(i int, s step) (err error) {
	c.commands++
	if s.wait != nil {
		err = c.await(s)
	}
	c.commands++
	for _, b := range s.barriers {
		err = cmp.Or(err, c.barrier(s, b))
	}
	c.commands++
	for _, a := range s.accesses {
		err = cmp.Or(err, c.access(s, a))
	}
	c.commands++
	if s.signals {
		c.signals[[2]int{c.frame, i}] = c.add(s, "the signal", event{src: everything})
	}
	return err
}

// await rules out deadlock: if every wait is for a signal that was submitted before it, there is no cycle.
func (c *checker) await(s step) error {
	if s.wait.framesAgo < 0 || s.wait.framesAgo >= len(Runner{}.signalled) {
		return fmt.Errorf("a runner keeps no signal from %d frames ago", s.wait.framesAgo)
	}
	if s.wait.framesAgo > c.frame {
		return nil
	}
	signal := c.signals[[2]int{c.frame - s.wait.framesAgo, s.wait.step}]
	if signal == nil || signal.queue == s.queue {
		return fmt.Errorf("deadlock: the other queue has not signalled %+v", *s.wait)
	}
	c.add(s, "the wait", event{dst: everything}).follow(signal)
	return nil
}

func (c *checker) barrier(s step, b barrier) error {
	o := c.objects[b.resource]
	e := c.add(s, "the barrier for "+o.name, event{
		object: o, transition: b.from != b.to,
		src: mask{uint64(b.before.Stages), uint64(b.before.Access)}, dst: mask{uint64(b.after.Stages), uint64(b.after.Access)},
	})
	switch {
	case s.queue == gpu.Compute && (e.src.stages|e.dst.stages)&^computeQueueStages != 0:
		return fmt.Errorf("the barrier for %s has a stage that its queue lacks", o.name)
	case !e.transition:
	case !o.isImage() || b.to == layoutUndefined || b.from != layoutUndefined && b.from != o.layout:
		return fmt.Errorf("%s is in layout %d, and cannot go from %d to %d", o.name, o.layout, b.from, b.to)
	case b.from == layoutUndefined:
		o.layout = b.to
		c.store(o, contents{})
	default:
		o.layout = b.to
		c.store(o, o.holds)
	}
	return nil
}

func (c *checker) access(s step, a access) error {
	o, name := c.objects[a.index()], c.placements[a.index()].name
	touches, layout := meaning(a.usage, s.raster)
	switch want := c.expected(a.handle); {
	case a.usage&^o.usage != 0:
		return fmt.Errorf("%s was not made for usage %#x", name, a.usage)
	case o.isImage() && o.layout != layout:
		return fmt.Errorf("%s is in layout %d, not %d", name, o.layout, layout)
	case !a.discards && o.holds != want:
		return fmt.Errorf("%s holds %+v, not %+v", name, o.holds, want)
	case c.needsSharing(o) && !o.shared:
		return fmt.Errorf("both queues use %s, and it is not shared", name)
	}
	for _, touch := range touches {
		if c.add(s, "the use of "+name, event{object: o, touch: touch}).writes() {
			c.store(o, contents{name, c.frame, a.version + 1})
		}
	}
	return nil
}

// needsSharing counts the graphics queue's clearing of what lasts, which no step shows.
func (c *checker) needsSharing(o *object) bool {
	used := [gpu.MaxQueues]bool{gpu.Graphics: o.lifetime == Persistent || o.lifetime == history}
	for _, s := range c.steps {
		for _, a := range s.accesses {
			used[s.queue] = used[s.queue] || c.placements[a.index()].resource == o.resource || c.placements[o.pair].resource == c.placements[a.index()].resource
		}
	}
	return used[gpu.Graphics] && used[gpu.Compute]
}

// expected returns what the declarations promise that a handle holds, had no pass been dropped.
func (c *checker) expected(h handle) contents {
	r, framesAgo := c.placements[h.index()].resource, 1
	if h.version > 0 {
		return contents{r.name, c.frame, h.version}
	}
	if r.lifetime == history && r.pair > h.index() {
		framesAgo = 2
	} else if r.lifetime == history {
		r = c.placements[r.pair].resource
	}
	if r.version == 0 || c.frame < framesAgo {
		return zeros
	}
	return contents{r.name, c.frame - framesAgo, r.version}
}

func (c *checker) store(o *object, what contents) {
	for _, other := range c.objects {
		if other.sharesMemory(o) {
			other.holds = contents{}
		}
	}
	o.holds = what
}

// endFrame confirms that Runner.Read would find each output, and swaps the history pairs.
func (c *checker) endFrame() error {
	for i, at := range c.placements {
		o := c.objects[i]
		if !at.output || at.version == 0 {
			continue
		}
		if want := (contents{at.name, c.frame, at.version}); o.holds != want {
			return fmt.Errorf("the output holds %+v, not %+v", o.holds, want)
		}
		if o.usage&gpu.CopySource == 0 || o.layout != c.placements[at.pair].layout {
			return fmt.Errorf("the output %s cannot be read back", at.name)
		}
	}
	for i, at := range c.placements {
		if at.pair > i {
			c.objects[i], c.objects[at.pair] = c.objects[at.pair], c.objects[i]
		}
	}
	return nil
}
