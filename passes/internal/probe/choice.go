package probe

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

const (
	// border is how far outside its box a probe fades out, as a share of the box's shortest side.
	border = 0.15
	// mostWanted leaves shaders room for those that are fading out, and lets a camera turn back without new pictures.
	mostWanted = spirv.MaxProbes * 3 / 4
	// fadeFrames is how long a probe takes to come or go, with a time budget.
	fadeFrames = 8
)

// probe is one that is not hidden, and has a volume.
type probe struct {
	picture
	retaken bool // No frame has shown the picture yet.

	id             scene.NodeID
	order          int // In the scene's list.
	placed         spirv.Probe
	radius, volume float32
	// distance is that of the nearest camera from its centre, in its radii.
	distance float32
	// wanted is the weight that it should have.
	weight, wanted float32
}

func (p *probe) packed() spirv.Probe {
	packed := p.placed
	packed.Weight, packed.Prefiltered, packed.Irradiance, packed.LastLevel = p.weight, p.prefiltered, p.irradiance, float32(p.Prefiltered.Levels-1)
	return packed
}

// list follows the scene's nodes, and keeps the pictures of those that stay.
func (p *probes) list(c *frame.Context, source *scene.Scene) {
	gone := make(map[scene.NodeID]*probe, len(p.all))
	for _, each := range p.all {
		gone[each.id] = each
	}
	p.all, p.revision = slices.Delete(p.all, 0, len(p.all)), c.Scene.Probes.Revision
	for i, id := range c.Scene.Probes.IDs {
		box := c.Scene.World(id)
		volume, sides := mgl32.Abs(box.Det()), mgl32.Vec3{box.Col(0).Len(), box.Col(1).Len(), box.Col(2).Len()}
		if !(volume > 0) || source.Inherited(id).Hidden {
			continue
		}
		each := gone[id]
		if delete(gone, id); each == nil {
			each = &probe{id: id}
		}
		each.order, each.volume, each.radius = i, volume, sides.Len()/2
		each.placed = spirv.Probe{WorldToBox: vecmath.InverseRows(box), Center: box.Col(3).Vec3(), Fade: sides.Mul(1 / (border * slices.Min(sides[:])))}
		p.all = append(p.all, each)
	}
	for _, each := range gone {
		if each.retire(c.Device); each == p.subject {
			p.next.retire(c.Device)
			p.subject = nil
		}
	}
}

// rank wants the probes that look the largest. A weight falls to zero as its probe nears the distance
// of the first that is left out, so two that change places do so unseen.
func (p *probes) rank(c *frame.Context, in *frame.Input) {
	for i := range c.Views {
		eye := c.Scene.Local(in.Cameras[i].Camera).Eye
		for _, each := range p.all {
			if distance := each.placed.Center.Sub(eye).Len() / each.radius; i == 0 || distance < each.distance {
				each.distance = distance
			}
		}
	}
	slices.SortFunc(p.all, func(a, b *probe) int { return cmp.Or(cmp.Compare(a.distance, b.distance), a.order-b.order) })
	for _, each := range p.all {
		if each.wanted = 1; len(p.all) > mostWanted {
			limit := p.all[mostWanted].distance
			each.wanted = vecmath.Smoothstep(limit, 0.8*limit, min(each.distance, limit))
		}
	}
}

// fade moves its weight toward the one that it should have, and reports whether its light has changed.
func (p *probe) fade(atOnce bool) (changed bool) {
	was := p.weight
	switch {
	case !p.isWhole():
		p.weight = 0
	case atOnce:
		p.weight = p.wanted
	default:
		p.weight = mgl32.Clamp(p.wanted, was-1.0/fadeFrames, was+1.0/fadeFrames)
	}
	changed, p.retaken = p.weight != was || p.retaken, false
	return changed
}
