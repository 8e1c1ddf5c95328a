package graph

import (
	"fmt"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// Hardware is what compiling needs to know of a device.
type Hardware interface {
	ImageNeeds(gpu.ImageDesc) (gpu.Needs, error)
	BufferNeeds(gpu.BufferDesc) (gpu.Needs, error)
}

// Plan is a compiled frame.
type Plan struct {
	steps []step
	// placements has an entry for each of the graph's resources.
	placements []placement
	// heaps are the blocks of memory that transient resources share, by memory type.
	heaps map[uint32]gpu.Needs
}

// step is a pass that runs, and what must happen before it does.
type step struct {
	*Pass
	queue    gpu.Queue
	wait     *wait
	barriers []barrier
	// signals says that the other queue waits for this step, so that a submission ends with it.
	signals bool
	// overlaps says that its barriers are among those of the step before.
	overlaps bool
}

// wait names a step on the other queue, in this frame or an earlier one.
type wait struct{ step, framesAgo int }

type barrier struct {
	resource int
	part     gpu.Part
	dependency
}

type dependency struct {
	before, after gpu.Scope
	from, to      gpu.Layout
}

// placement is how a resource is used, and where it lives.
type placement struct {
	*resource
	usage   gpu.Usage // Zero if no step uses it.
	first   int
	births  []int              // The first step of each subresource, or -1.
	last    [gpu.MaxQueues]int // Its last step on each queue, or -1.
	shared  bool               // Whether both queues touch it.
	needs   gpu.Needs
	offset  uint64       // In its heap, if it is transient.
	layouts []gpu.Layout // The layout in which a frame finds each subresource.
}

func (p *placement) aliasable() bool { return p.usage != 0 && p.lifetime == Transient }

func (p *placement) imageDesc() gpu.ImageDesc {
	partlyUsed := p.Size.DynamicWidth || p.Format == gpu.D32F || p.Format == gpu.FloatBits
	return gpu.ImageDesc{
		Name: p.name, Format: p.Format, Width: p.Size.Width, Height: p.Size.Height,
		Depth: p.Depth, Levels: p.Levels, Layers: p.Layers, Cube: p.Cube, Usage: p.usage, Shared: p.shared,
		MayPad: partlyUsed && p.subresourceCount() == 1 && p.Depth == 0, // The others are filtered, or halved from their size.
	}
}

func (p *placement) bufferDesc() gpu.BufferDesc {
	return gpu.BufferDesc{Name: p.name, Bytes: p.bytes, Usage: p.usage, Shared: p.shared}
}

// Compile plans the frame, on two queues if async is set. It changes neither the graph nor the device.
func (g *Graph) Compile(hardware Hardware, async bool) (*Plan, error) {
	if g.err != nil {
		return nil, g.err
	}
	for _, pass := range g.passes {
		if pass.record == nil && (pass.shader.Compute == "" || pass.size == Size{}) {
			return nil, fmt.Errorf("render graph: %s has nothing to record, and no threads to run", pass.name)
		}
	}
	p := &Plan{}
	p.schedule(g.passes, g.needed(), async, g.OverlapsRaster && !async)
	p.releaseImports(g)
	if err := p.measure(g.resources, hardware); err != nil {
		return nil, err
	}
	p.findLayouts()
	p.alias()
	p.synchronize()
	return p, nil
}

// measure finds when and how each resource is used, and so the memory that it needs.
func (p *Plan) measure(resources []*resource, hardware Hardware) (err error) {
	for _, r := range resources {
		p.placements = append(p.placements, placement{
			resource: r, first: len(p.steps), last: [...]int{-1, -1}, births: slices.Repeat([]int{-1}, r.subresourceCount()),
		})
	}
	for i, s := range p.steps {
		for _, a := range s.accesses {
			used := &p.placements[a.index()]
			for _, sub := range used.subresources(a.part) {
				if used.births[sub] < 0 {
					used.births[sub] = i
				}
			}
			// The two halves of a history pair take turns, so they must be alike.
			for _, r := range [...]int{a.index(), resources[a.index()].pair} {
				at := &p.placements[r]
				at.usage |= a.usage
				at.first, at.last[s.queue] = min(at.first, i), i
				at.shared = at.last[s.queue.Other()] >= 0
			}
		}
	}
	for i := range p.placements {
		at := &p.placements[i]
		if at.usage == 0 || at.lifetime == imported {
			continue
		}
		if at.lifetime != Transient {
			// The graphics queue clears it and copies it, whichever queue its passes are on.
			at.usage |= gpu.CopyTarget | gpu.CopySource
			at.shared = at.last[gpu.Compute] >= 0
		}
		if at.isImage() {
			at.needs, err = hardware.ImageNeeds(at.imageDesc())
		} else {
			at.needs, err = hardware.BufferNeeds(at.bufferDesc())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Target describes an image of the frame.
type Target struct {
	Name   string
	Format gpu.Format
	Size   Size
}

// Targets lists the images that the frame uses.
func (p *Plan) Targets() (targets []Target) {
	for _, at := range p.placements {
		if at.usage != 0 && at.isImage() {
			targets = append(targets, Target{at.name, at.Format, at.Size})
		}
	}
	return targets
}
