package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

const checkedFrames = 5

// cell names a subresource. A buffer has only the zero cell.
type cell struct{ level, layer int }

// cellsOf lists the subresources in a part of an image, by level and then by layer.
func cellsOf(desc ImageDesc, part gpu.Part) (cells []cell) {
	layers := cmp.Or(desc.Layers, 1)
	if desc.Cube {
		layers *= 6
	}
	for level := range cmp.Or(desc.Levels, 1) {
		for layer := range layers {
			if c := (cell{level, layer}); c.isIn(part) {
				cells = append(cells, c)
			}
		}
	}
	return cells
}

func (c cell) isIn(part gpu.Part) bool {
	within := func(n, first, count int) bool { return n >= first && (count == 0 || n < first+count) }
	return within(c.level, part.Level, part.Levels) && within(c.layer, part.Layer, part.Layers)
}

// object is a buffer, or one subresource of an image, on an imaginary device.
type object struct {
	*placement
	cell
	layout   gpu.Layout
	holds    contents
	released bool // Whether its owner may read it now.
}

// contents say which write an object holds. The zero value is rubbish.
type contents struct {
	writer string
	frame  int
}

var zeros = contents{writer: "the first clear"}

// sharesMemory takes any subresource to lie anywhere in its image's memory, though apart from the image's others.
func (o *object) sharesMemory(other *object) bool {
	if o.lifetime != Transient || other.lifetime != Transient || o.placement == other.placement {
		return o == other
	}
	return o.needs.Type == other.needs.Type && max(o.offset, other.offset) < min(o.offset+o.needs.Size, other.offset+other.needs.Size)
}

// checker runs a plan on an imaginary device, the way that a Runner does on a real one.
type checker struct {
	*Plan
	objects  [][]*object // By resource.
	timeline timeline
	signals  map[[2]int]*event // By frame and step.
	frame    int
	commands int
}

// check returns the first thing that could go wrong in a plan's first frames.
func check(p *Plan) error {
	c := checker{Plan: p, signals: map[[2]int]*event{}}
	for i := range p.placements {
		at := &p.placements[i]
		if heap := p.heaps[at.needs.Type]; at.lifetime == Transient && at.usage != 0 &&
			(at.offset%at.needs.Align != 0 || heap.Align%at.needs.Align != 0 || at.offset+at.needs.Size > heap.Size) {
			return fmt.Errorf("%s is misaligned, or outside its heap", at.name)
		}
		var objects []*object
		for n, cell := range cellsOf(at.ImageDesc, gpu.Part{}) {
			o := &object{placement: at, cell: cell}
			if at.lifetime == imported {
				o.layout, o.holds = at.entry, zeros
			} else if at.lifetime != Transient {
				o.layout, o.holds = at.layouts[n], zeros
				if at.usage != 0 && at.isImage() && o.layout == layoutUndefined {
					return fmt.Errorf("%s cannot be cleared into an undefined layout", at.name)
				}
			}
			objects = append(objects, o)
		}
		c.objects = append(c.objects, objects)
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
		for _, o := range c.objects[b.resource] {
			if o.isIn(b.part) {
				err = cmp.Or(err, c.barrier(s, b, o))
			}
		}
	}
	c.commands++
	for _, a := range s.accesses {
		for _, o := range c.objects[a.index()] {
			if o.isIn(a.part) {
				err = cmp.Or(err, c.access(s, a, o))
			}
		}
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

func (c *checker) barrier(s step, b barrier, o *object) error {
	e := c.add(s, "the barrier for "+o.name, event{
		object: o, transition: b.from != b.to,
		src: maskOf(b.before), dst: maskOf(b.after),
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

func (c *checker) access(s step, a access, o *object) error {
	name := c.placements[a.index()].name
	touches, layout := meaning(a.usage, s.raster)
	users := []*Pass{s.Pass}
	if s.members != nil {
		users = slices.DeleteFunc(slices.Clone(s.members), func(p *Pass) bool {
			return !slices.ContainsFunc(p.accesses, func(own access) bool { return own.slot == a.slot })
		})
	}
	want := c.expected(users[0], a.index(), o.cell)
	if o.released = a.usage == 0; o.released { // The owner reads whatever the passes that ran have left.
		touches, layout, want = []mask{{stageFragment, readSampled}, {stageCompute, readSampled}}, o.exit, contents{}
	}
	switch reads := slices.ContainsFunc(touches, func(m mask) bool { return m.access&^anyWrite != 0 }); {
	case want == contents{} && reads && !a.discards && !o.released:
		return fmt.Errorf("%s is read before it is written", name)
	case a.usage&^o.usage != 0:
		return fmt.Errorf("%s was not made for usage %#x", name, a.usage)
	case o.isImage() && o.layout != layout:
		return fmt.Errorf("%s is in layout %d, not %d", name, o.layout, layout)
	case !a.discards && want != contents{} && o.holds != want:
		return fmt.Errorf("%s holds %+v, not %+v", name, o.holds, want)
	case c.needsSharing(o) && !o.shared:
		return fmt.Errorf("both queues use %s, and it is not shared", name)
	}
	for _, touch := range touches {
		if c.add(s, "the use of "+name, event{object: o, touch: touch}).writes() {
			c.store(o, contents{users[len(users)-1].name, c.frame})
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

// lastWriter returns the name of the last pass that is declared to write a subresource, before a given one.
func (c *checker) lastWriter(before *Pass, resource int, at cell) (name string) {
	for _, p := range c.steps[0].graph.passes {
		if p == before {
			break
		}
		if slices.ContainsFunc(p.accesses, func(a access) bool { return a.index() == resource && a.usage.Writes() && at.isIn(a.part) }) {
			name = p.name
		}
	}
	return name
}

// expected returns what the declarations promise that a pass finds, had no pass been dropped.
// It goes by their order, and knows nothing of versions.
func (c *checker) expected(p *Pass, resource int, at cell) contents {
	r, framesAgo := c.placements[resource].resource, 1
	switch writer := c.lastWriter(p, resource, at); {
	case writer != "":
		return contents{writer, c.frame}
	case r.lifetime == Transient, r.lifetime == imported && r.isImage() && r.entry == layoutUndefined:
		return contents{}
	case r.lifetime == history && r.pair > resource:
		framesAgo = 2
	case r.lifetime == history:
		resource = r.pair
	}
	if writer := c.lastWriter(nil, resource, at); writer != "" && c.frame >= framesAgo {
		return contents{writer, c.frame - framesAgo}
	}
	return zeros
}

func (c *checker) store(o *object, what contents) {
	for _, other := range slices.Concat(c.objects...) {
		if other.sharesMemory(o) {
			other.holds = contents{}
		}
	}
	o.holds = what
}

// endFrame confirms that each resource is left as its owner expects, and swaps the history pairs.
func (c *checker) endFrame() error {
	for i, at := range c.placements {
		for n, o := range c.objects[i] {
			if writer := c.lastWriter(nil, i, o.cell); at.output && writer != "" && o.holds != (contents{writer, c.frame}) {
				return fmt.Errorf("the output %s holds %+v, and %s wrote it", at.name, o.holds, writer)
			}
			switch {
			case !at.isImage() || at.lifetime == Transient:
			case at.lifetime == imported:
				if o.layout != at.exit || !o.released && o.holds != zeros && o.holds != (contents{}) {
					return fmt.Errorf("%s is left in layout %d, or not released", at.name, o.layout)
				}
				o.layout = at.entry
			case at.usage != 0 && (o.usage&gpu.CopySource == 0 || o.layout != c.placements[at.pair].layouts[n]):
				return fmt.Errorf("%s cannot be read back or inherited", at.name)
			}
		}
	}
	for i, at := range c.placements {
		if at.pair > i {
			c.objects[i], c.objects[at.pair] = c.objects[at.pair], c.objects[i]
		}
	}
	return nil
}
