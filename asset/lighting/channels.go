package lighting

import (
	"cmp"
	"slices"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/bakedlight"
)

// assignChannels gives each light that casts shadows a channel that none which overlaps it has.
// Suns choose first, and then the strongest.
func (b *baker) assignChannels() error {
	lamps := b.world.Lamps
	var order []int
	for i := range lamps {
		if b.file.Lights[i].Range = max(lamps[i].Range, b.file.Lights[i].Range); lamps[i].CastsShadow && (lamps[i].Sun || lamps[i].Radius > 0) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(index(lamps[j].Sun)-index(lamps[i].Sun), cmp.Compare(lamps[j].Strength(), lamps[i].Strength()))
	})
	for _, i := range order {
		l := &lamps[i]
		overlaps := func(other *tracer.Lamp) bool {
			return l.Sun || other.Sun || l.Center.Sub(other.Center).Len() < l.Radius+other.Radius
		}
		channel := slices.IndexFunc(b.channels[:], func(taken []*tracer.Lamp) bool { return !slices.ContainsFunc(taken, overlaps) })
		if channel < 0 {
			b.warn("light %q has no baked shadows: it overlaps %d stronger ones; shorten its range", b.survey.Lights[i].Label(), bakedlight.Channels)
			continue
		}
		b.channels[channel], b.file.Lights[i].Channel = append(b.channels[channel], l), uint32(channel+1)
	}
	return nil
}

// shadows returns the share of each channel's light that reaches a place, given points spread over that.
func (b *baker) shadows(center vec3, spread func(tap, taps int) tracer.Point) (shares [bakedlight.Channels]float32) {
	const few, many = 4, 24
	for channel, lamps := range b.channels {
		shares[channel] = 1
		found := slices.IndexFunc(lamps, func(l *tracer.Lamp) bool { return l.Reaches(center) })
		for taps := few; found >= 0 && taps <= many; taps += many - few {
			lit := 0
			for tap := range taps {
				lit += index(b.world.Lit(lamps[found], spread(tap, taps), 1/b.Density))
			}
			if shares[channel] = float32(lit) / float32(taps); lit == 0 || lit == taps {
				break
			}
		}
	}
	return shares
}
