package lighting

import "github.com/keel/keel/asset/internal/tracer"

// estimate is a texel's light, as tracer.Gathered has it.
type estimate struct {
	light, lean vec3
	variance    float32
}

// denoise lets light diffuse along the texels' links, and so never through a wall. It flows
// only where noise could explain the difference, and what one texel gains the other loses.
func (b *baker) denoise(from []estimate, passes int) []estimate {
	const (
		rate     = 0.2 // With four links, no texel then gives more than it has.
		leniency = 12
		// unseen is the noise, as a share of the light, at which to stop, since blurring also flattens peaks.
		unseen = 0.006
	)
	to := make([]estimate, len(from))
	for pass := range passes {
		b.each(len(from), 0, func(i int) {
			t, here := &b.texels[i], &from[i]
			next := *here
			for _, j := range t.links {
				if j == none || b.texels[j].buried != t.buried {
					continue
				}
				there := &from[j]
				change := there.light.Sub(here.light)
				weight := rate * min(max(4*t.Normal.Dot(b.texels[j].Normal)-2.8, 0), 1)
				next.variance += (there.variance - here.variance) * weight
				// After n passes, a texel is the mean of about 1 + 5n.
				noise, d := (here.variance+there.variance)/2, tracer.Luminance(change)
				excess, floor := d*d*float32(1+pass)/(2*leniency*noise), unseen*tracer.Luminance(here.light.Add(there.light))/2
				weight *= min(noise/float32(1+5*pass)/(floor*floor), 1) / (1 + excess*excess)
				if !(weight > 0) { // NaN where there is no noise at all.
					continue
				}
				next.light, next.lean = next.light.Add(change.Mul(weight)), next.lean.Add(there.lean.Sub(here.lean).Mul(weight))
			}
			to[i] = next
		})
		from, to = to, from
	}
	return from
}
