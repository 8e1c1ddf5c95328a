package graph

import (
	"math"
	"slices"
	"strings"

	"github.com/keel/keel/internal/gpu"
)

// access is all that a pass does to one part of a resource. Only reads may overlap.
type access struct {
	handle             // The version that it finds.
	usage    gpu.Usage // Zero for the release of an imported image.
	discards bool      // Whether the earlier contents do not matter.
}

// use records an access, and returns the version that the pass leaves behind.
func (p *Pass) use(h handle, usage gpu.Usage, discards bool) handle {
	if !p.checkPart(h, usage) {
		return h
	}
	g, r := p.graph, p.graph.resources[h.index()]
	p.checkOrder(h, usage, discards)
	if r.startsEmpty() && g.holdsNothing(h) {
		discards = true
	}
	if g.Poison != nil && r.lifetime == Transient && p.poison(h) {
		discards = false
	}
	if i := slices.IndexFunc(p.accesses, func(a access) bool { return a.slot == h.slot && a.part == h.part }); i >= 0 {
		p.accesses[i].usage |= usage
		return h
	}
	p.accesses = append(p.accesses, access{h, usage, discards})
	if !usage.Writes() {
		return h
	}
	r.version++
	for _, s := range r.subresources(h.part) {
		r.writtenAt[s] = r.version
	}
	if p.size == (Size{}) && r.isImage() {
		p.Over3D(r.sizeAt(h.part.Level), max(r.Depth>>h.part.Level, r.resolve(h.part).Layers))
	}
	return handle{slot: h.slot, version: r.version}
}

// checkPart reports whether a handle names something that the graph tracks, and that suits a usage.
func (p *Pass) checkPart(h handle, usage gpu.Usage) bool {
	g := p.graph
	if h.slot == 0 {
		if h.fixed == nil {
			g.fail("%s uses a resource that was never declared", p.name)
		} else if h.part != (gpu.Part{}) {
			g.fail("%s selects a part of a texture; import it instead", p.name)
		}
		return false
	}
	r := g.resources[h.index()]
	switch part := r.resolve(h.part); {
	case !r.has(h.part):
		g.fail("%s uses a level or a layer that %s does not have", p.name, r.name)
	case usage.Writes() && usage != gpu.CopyTarget && part.Levels > 1:
		g.fail("%s writes %d levels of %s at once; select one with Level", p.name, part.Levels, r.name)
	case usage&(gpu.ColorTarget|gpu.DepthTarget) != 0 && (part.Layers > 1 || r.Depth > 0):
		g.fail("%s draws to %s, and a target must be 2D; select one layer of an array or a cube with Layer", p.name, r.name)
	default:
		return true
	}
	return false
}

// checkOrder holds an access to the order of declaration, in which the passes will run.
func (p *Pass) checkOrder(h handle, usage gpu.Usage, discards bool) {
	g, r := p.graph, p.graph.resources[h.index()]
	conflicts := func(a access) bool {
		return a.slot == h.slot && (a.usage | usage).Writes() && r.partsOverlap(a.part, h.part)
	}
	oldest, newest := r.writes(h.part)
	switch reads := !discards && usage&^(gpu.CopyTarget|gpu.StorageWrite) != 0; {
	case reads && oldest == 0 && r.startsEmpty():
		g.fail("%s reads %s before anything writes it", p.name, r.name)
	case slices.ContainsFunc(p.accesses, conflicts):
		g.fail("%s writes %s and uses it a second time", p.name, r.name)
	case newest > h.version:
		g.fail("%s uses a version of %s that has been overwritten", p.name, r.name)
	case usage.Writes() && r.lifetime == history && r.pair < h.index():
		g.fail("%s writes %s, which belongs to the last frame", p.name, r.name)
	}
	for _, later := range g.passes[slices.Index(g.passes, p)+1:] {
		if slices.ContainsFunc(later.accesses, conflicts) {
			g.fail("%s uses %s after %s does, and was declared before it", p.name, r.name, later.name)
		}
	}
}

// writes returns the oldest and the newest version in a part.
func (r *resource) writes(part gpu.Part) (oldest, newest int) {
	oldest = r.version
	for _, s := range r.subresources(part) {
		oldest, newest = min(oldest, r.writtenAt[s]), max(newest, r.writtenAt[s])
	}
	return oldest, newest
}

func (g *Graph) holdsNothing(h handle) bool {
	if h.slot == 0 {
		return false
	}
	r := g.resources[h.index()]
	if !r.has(h.part) {
		return false
	}
	_, newest := r.writes(h.part)
	return newest == 0 && (r.startsEmpty() || r.lifetime == history)
}

// poison puts a pass in front of p that fills the unwritten subresources of a part with rubbish,
// and reports whether there are any.
func (p *Pass) poison(h handle) bool {
	g, r := p.graph, p.graph.resources[h.index()]
	unwritten := make([]bool, r.subresourceCount())
	for _, s := range r.subresources(h.part) {
		unwritten[s] = r.writtenAt[s] == 0
	}
	fill := &Pass{graph: g, name: p.prefix + "poison " + strings.TrimPrefix(r.name, p.prefix), prefix: p.prefix, queue: p.queue}
	for _, region := range regions(&r.ImageDesc, func(s int) bool { return unwritten[s] }) {
		fill.accesses = append(fill.accesses, access{handle{slot: h.slot, part: region.part}, gpu.CopyTarget, true})
	}
	if fill.accesses == nil {
		return false
	}
	value := *g.Poison
	if r.Format.MaxInteger() != 0 {
		value = float32(math.Inf(1))
	} else if !r.Format.HoldsNaN() && !(value >= 0 && value <= 1) {
		value = 1 // Vulkan forbids any other depth, and the other formats would clamp it.
	}
	fill.record = func(c *Context) {
		for _, a := range fill.accesses {
			if r.isImage() {
				c.Clear(c.Image(Image{a.handle}), value)
			} else {
				c.Fill(c.Buffer(Buffer{a.handle}), math.MaxUint32)
			}
		}
	}
	g.passes = slices.Insert(g.passes, slices.Index(g.passes, p), fill)
	return true
}
