package lighting

import (
	"cmp"
	"slices"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/data/lightmap"
)

// assignChannels gives each light that casts shadows a channel that none which overlaps it has.
// Suns choose first, and then the strongest.
func (b *baker) assignChannels() error {
	lamps := b.world.Lamps
	var order []int
	for i := range lamps {
		if lamps[i].CastsShadow && (lamps[i].Sun || lamps[i].Radius > 0) {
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
		if len(order) <= lightmap.Channels && l.Endless { // With a channel to itself, its shadow can reach everywhere.
			channel = slices.IndexFunc(b.channels[:], func(taken []*tracer.Lamp) bool { return len(taken) == 0 })
		}
		if channel < 0 {
			b.warn("light %q has no baked shadows: it overlaps %d stronger ones; shorten its range", b.survey.Lights[i].Label(), lightmap.Channels)
			continue
		}
		b.channels[channel], b.file.Lights[i].Channel = append(b.channels[channel], l), uint32(channel+1)
	}
	b.widenShadows()
	for i := range lamps {
		b.file.Lights[i].Range = max(lamps[i].Range, b.file.Lights[i].Range)
	}
	return nil
}

// widenShadows takes the shadow of each lamp with no range as far as the others in its channel allow.
func (b *baker) widenShadows() {
	last := b.probePosition(b.file.Grid.Size() - 1)
	for _, lamps := range b.channels {
		for _, l := range lamps {
			if !l.Endless || l.Sun {
				continue
			}
			reach := l.Position.Sub(last).Len() + last.Sub(b.file.Grid.Origin).Len() // Past every probe.
			for _, other := range lamps {
				if other == l {
					continue
				}
				if reach = min(reach, l.Position.Sub(other.Center).Len()-other.Radius); other.Endless {
					reach = min(reach, l.Position.Sub(other.Position).Len()/2)
				}
			}
			if reach > l.Range {
				l.Center, l.Radius, l.Range = l.Position, reach, reach
			}
		}
	}
}

// shadows returns the share of each channel's light that reaches a place, given points spread over that.
func (b *baker) shadows(center vec3, spread func(tap, taps int) tracer.Point) (shares [lightmap.Channels]float32) {
	const few, many = 4, 24
	for channel, lamps := range b.channels {
		shares[channel] = 1
		found := slices.IndexFunc(lamps, func(l *tracer.Lamp) bool { return l.Reaches(center) })
		for taps := few; found >= 0 && taps <= many; taps += many - few {
			var lit, all float32
			for tap := range taps {
				reaches, weight := b.world.Lit(lamps[found], spread(tap, taps), 1/b.Density, tap, taps)
				lit, all = lit+weight*float32(index(reaches)), all+weight
			}
			if shares[channel] = lit / all; (lit == 0 || lit == all) && !lamps[found].Sized() {
				break
			}
		}
	}
	return shares
}
