package lighting

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/tracer"
)

// estimate is a texel's light, as tracer.Gathered has it.
type estimate struct {
	light, lean vec3
	variance    float32
}

// denoise lets light diffuse along the texels' links, and so never through a wall. It flows
// only where noise could explain the difference, and what one texel gains the other loses.
func (b *baker) denoise(from []estimate, passes int) []estimate {
	to := make([]estimate, len(from))
	for pass := range passes {
		b.spans(len(from), 0, func(first, end int) {
			for i := first; i < end; i++ {
				b.diffuse(&to[i], from, i, pass)
			}
		})
		from, to = to, from
	}
	return from
}

// diffuse is one pass for one texel. It is in scalars, since Go keeps no array in registers.
func (b *baker) diffuse(next *estimate, from []estimate, i, pass int) {
	const (
		rate     = 0.2 // With four links, no texel then gives more than it has.
		leniency = 12
		// unseen is the noise, as a share of the light, at which to stop, since blurring also flattens peaks.
		unseen = 0.006
	)
	t, here := &b.texels[i], &from[i]
	*next = *here
	for _, j := range &t.links {
		if j == none || b.texels[j].buried != t.buried {
			continue
		}
		there := &from[j]
		weight := rate * mgl32.Clamp(4*dot(&t.Normal, &b.texels[j].Normal)-2.8, 0, 1)
		next.variance += (there.variance - here.variance) * weight
		p, q := &here.light, &there.light
		change, sum := tracer.LuminanceOf(q[0]-p[0], q[1]-p[1], q[2]-p[2]), tracer.LuminanceOf(p[0]+q[0], p[1]+q[1], p[2]+q[2])
		// After n passes, a texel is the mean of about 1 + 5n.
		noise := (here.variance + there.variance) / 2
		excess, floor := change*change*float32(1+pass)/(2*leniency*noise), unseen*sum/2
		weight *= min(noise/float32(1+5*pass)/(floor*floor), 1) / (1 + excess*excess)
		if weight > 0 { // NaN where there is no noise at all.
			addChange(&next.light, p, q, weight)
			addChange(&next.lean, &here.lean, &there.lean, weight)
		}
	}
}
