package graph

import (
	"fmt"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// external says where an imported resource comes from.
type external struct {
	buffer      **gpu.Buffer
	image       **gpu.Image
	entry, exit gpu.Layout
}

// Import declares a persistent buffer that the caller owns, and may replace between
// frames. If both queues use it, it must be shared.
func (g *Graph) Import(name string, source **gpu.Buffer) Buffer {
	return Buffer{g.add(resource{name: name, lifetime: imported, external: external{buffer: source}})}
}

// ImportImage is [Graph.Import] for an image, which must fit desc, or be one texel in a frame that
// has no use for it. Each frame finds all of it in the layout entry, and leaves it in exit, ready
// for any later work on the graphics queue. An entry of [gpu.Undefined] discards what it held.
// If an Async pass uses it, it must be shared.
func (g *Graph) ImportImage(name string, desc ImageDesc, source **gpu.Image, entry, exit gpu.Layout) Image {
	if exit == gpu.Undefined {
		g.fail("%s has no layout to be left in", g.Prefix+name)
	}
	return Image{g.add(resource{name: name, ImageDesc: desc, lifetime: imported, external: external{image: source, entry: entry, exit: exit}})}
}

// releaseImports ends the frame with a step that hands back the imported images that it has changed.
func (p *Plan) releaseImports(g *Graph) {
	release := &Pass{graph: g, name: "release imports", record: func(*Context) {}}
	for i, r := range g.resources {
		changes := func(a access) bool { return a.index() == i && (a.usage.Writes() || a.usage.Layout() != r.exit) }
		if r.image != nil && (r.entry != r.exit || slices.ContainsFunc(p.steps, func(s step) bool { return slices.ContainsFunc(s.accesses, changes) })) {
			release.accesses = append(release.accesses, access{handle: handle{slot: i + 1}})
		}
	}
	if release.accesses != nil {
		p.steps = append(p.steps, step{Pass: release})
	}
}

// takeImports fetches the caller's resources for the coming frame.
func (r *Runner) takeImports() error {
	for i := range r.placements {
		switch at := &r.placements[i]; {
		case at.buffer != nil:
			r.objects[i].Buffer = *at.buffer
		case at.image != nil && at.first < len(r.steps) && (*at.image == nil || *at.image != r.objects[i].Image):
			if err := at.checkImport(*at.image); err != nil {
				return err
			}
			if err := r.prepareParts(i, *at.image); err != nil {
				return err
			}
			r.objects[i].Image = *at.image
		}
	}
	return nil
}

func (p *placement) checkImport(m *gpu.Image) error {
	if m == nil {
		return fmt.Errorf("render graph: the imported image %s is nil", p.name)
	}
	const storage = gpu.StorageRead | gpu.StorageWrite
	usage := m.Usage
	if usage&storage != 0 {
		usage |= storage // Vulkan has one flag for both.
	}
	size := Size{m.Width, m.Height, p.Size.DynamicWidth}
	if m.Width*m.Height == 1 {
		size = p.Size
	}
	switch given := (ImageDesc{m.Format, size, m.Depth, max(m.Levels, 1), m.Layers, m.Cube}); {
	case given != p.ImageDesc:
		return fmt.Errorf("render graph: the imported image %s is %+v, and was declared as %+v", p.name, given, p.ImageDesc)
	case p.usage&^usage != 0:
		return fmt.Errorf("render graph: the imported image %s was made without the usage %#x", p.name, p.usage&^usage)
	case p.last[gpu.Compute] >= 0 && !m.Shared:
		return fmt.Errorf("render graph: the compute queue uses the imported image %s, so it must be shared", p.name)
	}
	return nil
}
