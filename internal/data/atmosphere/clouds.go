package atmosphere

import (
	"math"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
)

// The clouds are one flat layer of noise. This file follows shaders/sky.glsl and view.comp.

const (
	cloudCell = 2.0
	// overcastTransmission is the share of the light on a whole sheet of cloud that comes through.
	overcastTransmission = 0.35
)

func (s *Sky) overcast() float64 { return smoothstep(0.5, 1, float64(s.Clouds)) }

// cloudThreshold inverts the noise's distribution, which is close to a logistic one.
func (s *Sky) cloudThreshold() float64 {
	if s.Clouds == 0 {
		return 1
	}
	cover := min(float64(s.Clouds), 0.99)
	return min(0.47+0.075*math.Log((1-cover)/cover), 1)
}

func (s *Sky) cloudOffset() (x, z float64) {
	cells := func(metres float32) float64 { return math.Mod(float64(metres)/1000/cloudCell, spirv.CloudPeriod) }
	return cells(s.CloudOffset[0]), cells(s.CloudOffset[1])
}

// cloudLight is the radiance of a white cloud that lets all light through.
func (m *Model) cloudLight(sine float64) vec {
	height := m.sky.height() + cloudHeight
	return m.sky.sunlightAt(height, sine).Mul((0.25 + 0.75*max(sine, 0)) / math.Pi).Add(m.multipleAt(height, sine).Mul(2.5)).Add(m.sky.glow())
}

func (m *Model) withClouds(r ray, behind vec) vec {
	s, toSun := &m.sky, vecmath.Widen(&m.sky.ToSun)
	if r.toward.Y <= 0 {
		return behind
	}
	distance := r.crossing(r.height+cloudHeight, 1)
	x, z := s.cloudOffset()
	thickness := max(cloudNoise(r.toward.X*distance/cloudCell-x, r.toward.Z*distance/cloudCell-z)-s.cloudThreshold(), 0)
	_, up := r.at(distance)
	lining := 2 * henyeyGreenstein(0.7, r.toward.Dot(toSun)) * math.Exp(-10*thickness) * (1 - s.overcast())
	cloud := m.cloudLight(up.Dot(toSun)).Mul(0.8/(1+4*thickness) + lining)

	low, high := densitiesAt(r.height), densitiesAt(r.height+cloudHeight)
	mean := vec{X: (low.X - high.X) * spirv.RayleighHeight / spirv.CloudHeight, Y: (low.Y - high.Y) * spirv.MieHeight / spirv.CloudHeight}
	seen := transmittance(s.extinction(mean).Mul(distance)).Mul(smoothstep(0, 0.14, thickness))
	return behind.Add(cloud.Sub(behind).MulElem(seen))
}

// cloudNoise is from 0 to 1. Each octave is turned, by a matrix of whole numbers so that it repeats with the first.
func cloudNoise(x, y float64) (sum float64) {
	for _, weight := range [...]float64{0.5, 0.26, 0.13, 0.07, 0.04} {
		i, j := math.Floor(x), math.Floor(y)
		s, t := smoothstep(0, 1, x-i), smoothstep(0, 1, y-j)
		sum += weight * ((random(i, j)*(1-s)+random(i+1, j)*s)*(1-t) + (random(i, j+1)*(1-s)+random(i+1, j+1)*s)*t)
		x, y = 2*x-y+0.3, x+2*y+0.7
	}
	return sum
}

// random follows hashed in shaders/math.glsl.
func random(i, j float64) float64 {
	x := uint32(int32(i))%spirv.CloudPeriod + uint32(int32(j))%spirv.CloudPeriod*spirv.CloudPeriod + 1
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return float64((x^x>>16)>>8) / (1 << 24)
}
