package graph

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// Inherit sends copies of what an older runner's last frame left for the next, into the resources
// that have the same name, owner and description. It must come before the first frame.
func (r *Runner) Inherit(old *Runner) error {
	err := r.device.Setup(func(c *gpu.Commands) {
		for i := range r.placements {
			to := &r.placements[i]
			from := slices.IndexFunc(old.placements, func(from placement) bool { return from.usage != 0 && from.isLike(to.resource) })
			if from < 0 || !r.lasts(i) || old.frames == 0 && !old.inherited.Test(uint(from)) {
				continue
			}
			if r.inherited.Set(uint(i)); !to.isImage() {
				c.Copy(r.objects[i].Buffer, old.objects[from].Buffer, to.bytes)
				continue
			}
			layouts := func(s int) [2]gpu.Layout { return [...]gpu.Layout{to.layouts[s], old.placements[from].layouts[s]} }
			for _, each := range regions(&to.ImageDesc, layouts) {
				c.CopyImage(
					gpu.Source{Image: r.object(i, each.part).Image, Layout: each.value[0]},
					gpu.Source{Image: old.object(from, each.part).Image, Layout: each.value[1]},
				)
			}
		}
	})
	err = cmp.Or(err, r.device.Send())
	r.inheritedAt = r.device.Submitted(gpu.Graphics)
	return err
}

// lasts reports whether a frame finds in a resource what the one before it wrote.
func (p *Plan) lasts(i int) bool {
	at := &p.placements[i]
	return at.usage != 0 && (at.lifetime == Persistent && !at.output || at.lifetime == history && at.pair < i)
}

func (r *resource) isLike(other *resource) bool {
	return r.name == other.name && r.owner == other.owner && r.lifetime == other.lifetime &&
		r.ImageDesc == other.ImageDesc && r.bytes == other.bytes
}

// Lost reports whether the coming frame reads a persistent resource, or the previous half of a
// history, and finds only the zeros that it began with.
func Lost[H Image | Buffer](r *Runner, lasting H) bool {
	i := struct{ handle }(lasting).index()
	return r.frames == 0 && r.lasts(i) && !r.inherited.Test(uint(i))
}
