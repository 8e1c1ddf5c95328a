package ibl

import (
	"math"

	"github.com/keel/keel/hdr"
)

const (
	skyWidth, skyHeight = 512, 256
	// sunLux is the directional light that the sky is balanced against.
	sunLux = 8
)

// palette holds the radiances that a sky is painted with.
type palette struct {
	zenith, horizon vec
	sunward         vec // The horizon on the sun's side.
	glow            vec
	cloud, shade    vec // The lit and the thick parts of a cloud.
}

var (
	day = palette{
		zenith: vec{0.17, 0.37, 0.85}, horizon: vec{1.1, 1.24, 1.36}, sunward: vec{1.42, 1.42, 1.38},
		glow: vec{1, 0.9, 0.72}, cloud: vec{1.95, 1.88, 1.78}, shade: vec{1.15, 1.19, 1.3},
	}
	dusk = palette{
		zenith: vec{0.08, 0.16, 0.34}, horizon: vec{0.52, 0.4, 0.44}, sunward: vec{1.7, 0.72, 0.26},
		glow: vec{1.3, 0.56, 0.16}, cloud: vec{1.15, 0.62, 0.42}, shade: vec{0.4, 0.3, 0.36},
	}
	groundAlbedo = vec{0.172, 0.142, 0.113}
)

// Sky paints the built-in sky for a sun in the given direction, or overhead if that is
// none. It has no sun disc: a directional light of about 8 lux should supply that. By day
// its mean luminance above the horizon is about 0.8 cd/m². A low sun turns it to dusk.
func Sky(toSun [3]float32) *hdr.Image {
	sun := vec{toSun[0], toSun[1], toSun[2]}
	if sun = sun.unit(); usable(sun.length()) == 0 {
		sun = vec{0, 1, 0}
	}
	colors := dusk.mix(day, smoothstep(0.02, 0.42, sun.y))
	daylight := 0.04 + 0.96*smoothstep(-0.3, 0, sun.y)
	skylight := colors.zenith.mix(colors.horizon, 0.5)
	direct := colors.glow.times(0.3).plus(vec{0.7, 0.7, 0.7}).times(sunLux / math.Pi * max(sun.y, 0))
	lit := skylight.plus(direct)
	ground := vec{lit.x * groundAlbedo.x, lit.y * groundAlbedo.y, lit.z * groundAlbedo.z}

	m, g := hdr.NewImage(skyWidth, skyHeight), newGrid(skyWidth, skyHeight)
	inParallel(skyHeight, func(y int) {
		up := g.rows[y].cos
		haze := float32(math.Exp(-3.6 * float64(max(up, 0))))
		land := 1 - float32(math.Exp(22*float64(min(up, 0))))
		for x := range skyWidth {
			radiance := colors.air(g.direction(x, y), sun, haze).mix(ground, land)
			setPixel(m, x, y, radiance.times(daylight))
		}
	})
	return m
}

func (p *palette) mix(q palette, t float32) palette {
	return palette{
		p.zenith.mix(q.zenith, t), p.horizon.mix(q.horizon, t), p.sunward.mix(q.sunward, t),
		p.glow.mix(q.glow, t), p.cloud.mix(q.cloud, t), p.shade.mix(q.shade, t),
	}
}

// air returns the radiance of the sky along d, where haze runs up to 1 at the horizon.
func (p *palette) air(d, sun vec, haze float32) vec {
	cos := d.dot(sun)
	facing := (1 + cos) / 2
	radiance := p.zenith.mix(p.horizon.mix(p.sunward, facing*facing*facing), haze)
	if d.y > 0.03 {
		// Clouds lie on a layer that curves down to the horizon, and fade into its haze.
		distance := 2.1 / (d.y + 0.22)
		density := cloudDensity(d.x*distance, d.z*distance)
		cloud := p.cloud.mix(p.shade, smoothstep(0.7, 0.95, density))
		radiance = radiance.mix(cloud, 0.85*smoothstep(0.6, 0.82, density)*smoothstep(0.03, 0.25, d.y))
	}
	aureole, halo := 1/(1+160*(1-cos)), 1/(1+5*(1-cos))
	return radiance.plus(p.glow.times(1.6*aureole + 0.42*halo*halo))
}

// cloudDensity is fractal noise between 0 and 1.
func cloudDensity(x, y float32) (density float32) {
	for _, weight := range [...]float32{0.54, 0.26, 0.13, 0.07} {
		// Turning each octave hides the lattice.
		x, y = 0.8*x-0.6*y+3.7, 0.6*x+0.8*y+1.3
		density += weight * valueNoise(x, y)
		x, y = 2.1*x, 2.1*y
	}
	return density
}

func valueNoise(x, y float32) float32 {
	const origin = 1024 // Keeps coordinates positive, so that truncation rounds down.
	x, y = x+origin, y+origin
	i, j := uint32(x), uint32(y)
	s, t := ease(x-float32(i)), ease(y-float32(j))
	near := random(i, j)*(1-s) + random(i+1, j)*s
	far := random(i, j+1)*(1-s) + random(i+1, j+1)*s
	return near*(1-t) + far*t
}

// random hashes a lattice point to a value between 0 and 1.
func random(i, j uint32) float32 {
	const golden = 0x9e3779b1
	h := (i<<16 | j) * golden
	h = (h ^ h>>15) * golden
	h = (h ^ h>>13) * golden
	return float32(h>>8) / (1 << 24)
}

func ease(t float32) float32 { return t * t * (3 - 2*t) }

func smoothstep(from, to, v float32) float32 { return ease(min(max((v-from)/(to-from), 0), 1)) }
