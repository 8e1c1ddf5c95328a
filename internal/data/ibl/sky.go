package ibl

import (
	"cmp"
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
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
		zenith: rgb(0.17, 0.37, 0.85), horizon: rgb(1.1, 1.24, 1.36), sunward: rgb(1.42, 1.42, 1.38),
		glow: rgb(1, 0.9, 0.72), cloud: rgb(1.95, 1.88, 1.78), shade: rgb(1.15, 1.19, 1.3),
	}
	dusk = palette{
		zenith: rgb(0.08, 0.16, 0.34), horizon: rgb(0.52, 0.4, 0.44), sunward: rgb(1.7, 0.72, 0.26),
		glow: rgb(1.3, 0.56, 0.16), cloud: rgb(1.15, 0.62, 0.42), shade: rgb(0.4, 0.3, 0.36),
	}
	groundAlbedo = rgb(0.172, 0.142, 0.113)
)

// Sky paints the sky of a stage's `sky = true`, for a sun in the given direction, or overhead if that is
// none. It has no sun disc: a directional light of about 8 lux should supply that. By day
// its mean luminance above the horizon is about 0.8 cd/m². A low sun turns it to dusk.
func Sky(toSun [3]float32) *hdr.Image {
	sun := cmp.Or(vec{X: toSun[0], Y: toSun[1], Z: toSun[2]}.Unit(), vec{Y: 1})
	colors := dusk.mix(day, vecmath.Smoothstep(0.02, 0.42, sun.Y))
	daylight := 0.04 + 0.96*vecmath.Smoothstep(-0.3, 0, sun.Y)
	skylight := colors.zenith.Lerp(colors.horizon, 0.5)
	direct := colors.glow.Mul(0.3).Add(rgb(0.7, 0.7, 0.7)).Mul(sunLux / math.Pi * max(sun.Y, 0))
	lit := skylight.Add(direct)
	ground := lit.MulElem(groundAlbedo)

	m, g := hdr.NewImage(skyWidth, skyHeight), newGrid(skyWidth, skyHeight)
	inParallel(skyHeight, func(y int) {
		up := g.rows[y].cos
		haze := float32(math.Exp(-3.6 * float64(max(up, 0))))
		land := 1 - float32(math.Exp(22*float64(min(up, 0))))
		for x := range skyWidth {
			radiance := colors.air(g.direction(x, y), sun, haze).Lerp(ground, land)
			setPixel(m, x, y, radiance.Mul(daylight))
		}
	})
	return m
}

func (p *palette) mix(q palette, t float32) palette {
	return palette{
		p.zenith.Lerp(q.zenith, t), p.horizon.Lerp(q.horizon, t), p.sunward.Lerp(q.sunward, t),
		p.glow.Lerp(q.glow, t), p.cloud.Lerp(q.cloud, t), p.shade.Lerp(q.shade, t),
	}
}

// air returns the radiance of the sky along d, where haze runs up to 1 at the horizon.
func (p *palette) air(d, sun vec, haze float32) vec {
	cos := d.Dot(sun)
	facing := (1 + cos) / 2
	radiance := p.zenith.Lerp(p.horizon.Lerp(p.sunward, facing*facing*facing), haze)
	if d.Y > 0.03 {
		// Clouds lie on a layer that curves down to the horizon, and fade into its haze.
		distance := 2.1 / (d.Y + 0.22)
		density := cloudDensity(d.X*distance, d.Z*distance)
		cloud := p.cloud.Lerp(p.shade, vecmath.Smoothstep(0.7, 0.95, density))
		radiance = radiance.Lerp(cloud, 0.85*vecmath.Smoothstep(0.6, 0.82, density)*vecmath.Smoothstep(0.03, 0.25, d.Y))
	}
	aureole, halo := 1/(1+160*(1-cos)), 1/(1+5*(1-cos))
	return radiance.Add(p.glow.Mul(1.6*aureole + 0.42*halo*halo))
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
	s, t := vecmath.Smoothstep(0, 1, x-float32(i)), vecmath.Smoothstep(0, 1, y-float32(j))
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

func rgb(r, g, b float32) vec { return vec{X: r, Y: g, Z: b} }
