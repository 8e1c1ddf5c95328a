package bakefile

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/scene"
)

// version1 has moments where later versions have Sources.
var version1 = stream.Format{Kind: Format.Kind, Version: 1}

// moments are an environment's mean radiance, and its mean times x, y and z.
type moments [4]mgl32.Vec3

func momentsOf(e scene.Environment) (sum moments) {
	m := e.Panorama
	if m == nil {
		return moments{e.Color}
	}
	for y := range m.Height {
		sinPolar, cosPolar := math.Sincos(math.Pi * (float64(y) + 0.5) / float64(m.Height))
		var row moments
		for x := range m.Width {
			sin, cos := math.Sincos(2 * math.Pi * ((float64(x)+0.5)/float64(m.Width) - 0.5))
			for i, weight := range [...]float64{1, sinPolar * sin, cosPolar, -sinPolar * cos} {
				row[i] = row[i].Add(mgl32.Vec3(m.At(x, y)).Mul(float32(weight)))
			}
		}
		for i := range sum {
			sum[i] = sum[i].Add(row[i].Mul(float32(sinPolar * math.Pi / 2 / float64(m.Width*m.Height))))
		}
	}
	return sum
}

// sky returns the one that was baked. Its shape is known if it was uniform, or is a multiple of e.
// Otherwise it is one that nothing matches.
func (m *moments) sky(e scene.Environment) lightmap.Sky {
	if *m == (moments{m[0]}) {
		return lightmap.NewSky(nil, m[0], 1, 0)
	}
	now, sky := momentsOf(e), SkyOf(e, 1, 0)
	for c, mean := range now[0] {
		factor := m[0][c] / max(mean, 1e-30)
		for i := range now {
			if !(mgl32.Abs(factor*now[i][c]-m[i][c]) <= 1e-3*m[0].Len()) {
				return lightmap.Sky{Mean: m[0]}
			}
		}
		sky.Mean[c] *= factor
	}
	return sky
}

// migrate makes up the sources that version 1 does not record. The lights are taken to have been as
// the scene has them, at a strength of 1. The environment, the emissives and the lights have a
// share each, so the bake is stale unless all of those that shone change alike.
func (f *File) migrate(s *Survey, e scene.Environment, matches []int) *Sources {
	const brightest = 1e9 // Any environment at all outweighs a bake that had none.
	sources := &Sources{Sky: f.moments.sky(e), SkyWeight: brightest, LightStrength: 1, Lights: make([]Source, len(f.Lights))}
	if sum := Sum(sources.Sky.Mean); sum > 0 {
		sources.SkyWeight = 1 / sum
	}
	for _, p := range s.Meshes {
		for i := range p.Mesh.Primitives {
			if m := MaterialOf(&p.Mesh.Primitives[i]); m.Unlit || m.Emissive != (mgl32.Vec3{}) {
				sources.EmissiveShare = 1
			}
		}
	}
	for i, match := range matches {
		light := &sources.Lights[i]
		if light.Color = (mgl32.Vec3{1, 1, 1}); match != absent {
			light.Color = s.Lights[match].Color()
		}
		if sum := Sum(light.Color); sum > 0 {
			light.Weight = 1 / (sum * float32(len(matches)))
		}
	}
	return sources
}
