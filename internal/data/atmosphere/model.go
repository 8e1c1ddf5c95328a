package atmosphere

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/lightmap"
)

const multipleSize = 32

// Model finds a sky's radiance. It is for one goroutine, and only Panorama allocates.
type Model struct {
	sky Sky
	// multiple is the mean radiance of light that has been scattered already, by height and the sun's
	// elevation. One sun needs few of its texels, so each is found when it is first read.
	multiple [multipleSize][multipleSize]struct {
		vec
		known bool
	}
}

// Set changes the sky.
func (m *Model) Set(s Sky) {
	if s.Haze != m.sky.Haze || s.Ground != m.sky.Ground || s.SunRadius != m.sky.SunRadius {
		clear(m.multiple[:])
	}
	m.sky = s
}

// Radiance is that from a unit direction, without the sun's disc and the stars.
func (m *Model) Radiance(from mgl32.Vec3) mgl32.Vec3 {
	r := ray{m.sky.height(), vecmath.Widen(&from)}
	return m.withClouds(r, m.clearRadiance(r)).Vec3()
}

// Panorama draws the sky under a sun of some lux.
func (m *Model) Panorama(lux mgl32.Vec3) *hdr.Image {
	image := hdr.NewImage(128, 64)
	for y := range image.Height {
		for x := range image.Width {
			image.Set(x, y, m.under(lux, (float64(x)+0.5)/float64(image.Width), math.Cos(math.Pi*(float64(y)+0.5)/float64(image.Height))))
		}
	}
	return image
}

// Summarize is as much of a panorama as it takes to tell two skies apart. It ignores where the clouds
// have drifted to, so that they do not outdate a bake.
func (m *Model) Summarize(lux mgl32.Vec3, into *lightmap.SkyMap) {
	const span = 8 // Columns that share a sample.
	offset := m.sky.CloudOffset
	m.sky.CloudOffset = mgl32.Vec2{}
	for band := range into {
		row := &into[band]
		for column := range row {
			if row[column] = row[column/span*span]; column%span == 0 {
				row[column] = m.under(lux, (float64(column)+span/2)/float64(len(row)), 1-2*(float64(band)+0.5)/float64(len(into)))
			}
		}
	}
	m.sky.CloudOffset = offset
}

// under takes a direction as its place across a panorama, and its Y.
func (m *Model) under(lux mgl32.Vec3, u, y float64) mgl32.Vec3 {
	sin, cos := math.Sincos(2 * math.Pi * (u - 0.5))
	across := math.Sqrt(1 - y*y)
	c := m.Radiance(vec{X: across * sin, Y: y, Z: -across * cos}.Vec3())
	return mgl32.Vec3{c[0] * lux[0], c[1] * lux[1], c[2] * lux[2]}
}

// clearRadiance is that behind the clouds' shapes. It is greyed already by their overcast.
func (m *Model) clearRadiance(r ray) vec {
	s, toSun := &m.sky, vecmath.Widen(&m.sky.ToSun)
	cos := r.toward.Dot(toSun)
	ofAir, ofHaze := rayleighPhase(cos), henyeyGreenstein(mieAnisotropy, cos)
	light, through := vec{}, grey(1)
	for middle, length := range steps(r.length(), 64) {
		height, up := r.at(middle)
		densities, sine := densitiesAt(height), up.Dot(toSun)
		air, haze, extinction := rayleigh.Mul(densities.X), s.mie().Mul(mieAlbedo*densities.Y), s.extinction(densities)
		source := air.Mul(ofAir).Add(haze.Mul(ofHaze)).MulElem(s.sunlightAt(height, sine)).Add(air.Add(haze).MulElem(m.multipleAt(height, sine)))
		beyond := through.MulElem(transmittance(extinction.Mul(length)))
		light, through = light.Add(over(source, extinction).MulElem(through.Sub(beyond))), beyond
	}
	veil := grey(1).Sub(through)
	end, shown := s.glow(), grey(1)
	if r.meetsGround() {
		_, up := r.at(r.length())
		ground, sine := vecmath.Widen(&s.Ground), up.Dot(toSun)
		end, shown = s.sunlightAt(0, sine).Mul(max(sine, 0)/math.Pi).Add(m.multipleAt(0, sine)).Add(end).MulElem(ground), ground.MulElem(through).Add(veil)
	}
	light = light.Add(end.MulElem(through)).Add(s.glow().MulElem(veil).Mul(2))
	return light.Lerp(m.cloudLight(toSun.Y).MulElem(shown).Mul(overcastTransmission), s.overcast())
}

// multipleAt has its columns crowded toward a sun on the horizon.
func (m *Model) multipleAt(height, sine float64) vec {
	return lookUp(multipleSize, multipleSize, 0.5+math.Copysign(math.Sqrt(math.Abs(sine)), sine)/2, rowOf(height), func(x, y int) vec {
		texel := &m.multiple[y][x]
		if !texel.known {
			root := 2*float64(x)/(multipleSize-1) - 1
			texel.vec, texel.known = m.sky.multipleScattering(heightOf(y, multipleSize), root*math.Abs(root)), true
		}
		return texel.vec
	})
}

// multipleScattering takes every order past the first to scatter evenly, and as much as the last did. They are then a geometric series.
func (s *Sky) multipleScattering(height, sine float64) vec {
	const directions = 64
	toSun := vec{X: math.Sqrt(max(1-sine*sine, 0)), Y: sine}
	var once, ratio vec
	for i := range directions {
		y := 1 - (2*float64(i)+1)/directions
		sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		r, through := ray{height, vec{X: cos * math.Sqrt(1-y*y), Y: y, Z: sin * math.Sqrt(1-y*y)}}, grey(1)
		for middle, length := range steps(r.length(), 20) {
			height, up := r.at(middle)
			densities := densitiesAt(height)
			extinction := s.extinction(densities)
			beyond := through.MulElem(transmittance(extinction.Mul(length)))
			scattered := over(rayleigh.Mul(densities.X).Add(s.mie().Mul(mieAlbedo*densities.Y)), extinction).MulElem(through.Sub(beyond))
			once, ratio, through = once.Add(scattered.MulElem(s.sunlightAt(height, up.Dot(toSun))).Mul(1/(4*math.Pi))), ratio.Add(scattered), beyond
		}
		if _, up := r.at(r.length()); r.meetsGround() {
			lit := s.sunlightAt(0, up.Dot(toSun)).Mul(max(up.Dot(toSun), 0) / math.Pi)
			once = once.Add(lit.MulElem(vecmath.Widen(&s.Ground)).MulElem(through))
		}
	}
	return over(once, grey(directions).Sub(ratio))
}
