package lighting

import (
	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/data/lightmap"
)

// weighSources finds each source's share of the baked light, so that a renderer can tell how much
// of that a change makes wrong. Every place counts alike, however dim: the lamps of a room matter
// though the sun outside gives far more.
func (b *baker) weighSources() error {
	const (
		paths = 32
		seed  = 3 << 32 // The texels' rounds and the probes have those before.
	)
	points := b.samplePoints()
	contributions := make([]tracer.Contributions, len(points))
	b.each(len(points), 0, func(i int) { b.world.Attribute(points[i], paths, seed+uint64(i), &contributions[i]) })

	var lit, light, sky, openSky, emissives float32
	lamps := make([]float32, len(b.world.Lamps))
	for _, t := range contributions {
		all := t.Sky + t.Emissives
		for _, lamp := range t.Lamps {
			all += lamp
		}
		if openSky += t.OpenSky; !(all > 1e-30 && all < 1e30) {
			continue
		}
		lit, light, sky, emissives = lit+1, light+all, sky+t.Sky/all, emissives+t.Emissives/all
		for i, lamp := range t.Lamps {
			lamps[i] += lamp / all
		}
	}
	s, lit := b.file.Sources, max(lit, 1)
	s.EmissiveShare, s.SkyWeight = emissives/lit, openSky/3/max(light, 1e-20)
	if radiance := bakefile.Sum(s.Sky.Mean); sky > 0 && radiance > 1e-30 {
		s.SkyWeight = sky / lit / radiance
	}
	for i, p := range b.survey.Lights {
		source := bakefile.Source{Color: p.Color()}
		if strength := s.LightStrength * bakefile.Sum(source.Color); strength > 1e-30 {
			source.Weight = lamps[i] / lit / strength
		}
		s.Lights = append(s.Lights, source)
	}
	return nil
}

// samplePoints returns some texels, and a quarter as many sides of probes.
func (b *baker) samplePoints() (points []tracer.Point) {
	count := min(max(len(b.texels)/16, 256), 4096)
	for i := 0; i < count && len(b.texels) > 0; i++ {
		if t := &b.texels[scattered(i, len(b.texels))]; !t.buried {
			points = append(points, t.Point)
		}
	}
	for i := range count / 4 {
		if probe, axis := scattered(i, len(b.file.Probes)), axes[i%len(axes)]; b.file.Probes[probe].Reach&lightmap.Buried == 0 {
			points = append(points, tracer.Point{Position: b.probePosition(probe), Normal: axis, Face: axis})
		}
	}
	return points
}

// scattered returns the ith of a sequence of numbers that spreads evenly below n.
func scattered(i, n int) int {
	const goldenRatio = 0x9e3779b9
	return int(uint64(uint32(i+1)*goldenRatio) * uint64(n) >> 32)
}
