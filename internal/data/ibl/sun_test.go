package ibl

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"

	"github.com/keel/keel/internal/test/panoramatest"
)

func energyOf(m *hdr.Image) (sum mgl64.Vec3) {
	for y := range m.Height {
		_, solidAngle := panoramatest.Texel(m, 0, y)
		for x := range m.Width {
			sum = sum.Add(panoramatest.Widen(m.At(x, y)).Mul(solidAngle))
		}
	}
	return sum
}

// withDisc paints a disc of some degrees' radius on a blue sky.
func withDisc(toward mgl64.Vec3, degrees float64, radiance float32) *hdr.Image {
	edge := math.Cos(mgl64.DegToRad(degrees))
	return panoramatest.Paint(512, 256, func(d mgl64.Vec3) [3]float32 {
		if d.Dot(toward) > edge {
			return [3]float32{radiance, radiance / 2, radiance / 4}
		}
		return [3]float32{0.2, 0.4, 1}
	})
}

func TestASunIsLiftedWithItsEnergyPlaceAndSize(t *testing.T) {
	for name, toward := range map[string]mgl64.Vec3{"high": {0.6, 0.64, -0.48}, "on the seam": {0, 0.6, 0.8}, "overhead": {0, 1, 0}} {
		m := withDisc(toward, 2, 4000)
		before := energyOf(m)
		sun := LiftSun(m)
		if after := energyOf(m).Add(panoramatest.Widen(sun.Lux)); !(panoramatest.RelativeError(after, before) < 1e-4) {
			t.Errorf("%s: the sun and the rest have %v, and the panorama had %v", name, after, before)
		}
		if off := panoramatest.Widen(sun.Toward).Sub(toward).Len(); off > 0.003 || math.Abs(mgl64.RadToDeg(float64(sun.Radius))-2) > 0.15 {
			t.Errorf("%s: the sun is toward %v, with a radius of %v", name, sun.Toward, sun.Radius)
		}
		if left := slices.Max(m.Pix); left > 2 {
			t.Errorf("%s: a texel of %v is left", name, left)
		}
	}
}

func TestAPanoramaWithNoSunStaysAsItIs(t *testing.T) {
	toward := mgl64.Vec3{0.6, 0.8, 0}
	for name, m := range map[string]*hdr.Image{
		"a window": withDisc(toward, 20, 4000), "a soft box": withDisc(toward, 4, 4000), "a glint": withDisc(toward, 1, 100),
		"the painted sky": Sky([3]float32{1, 0.1, 0}), "black": hdr.NewImage(8, 4), "one texel": panoramatest.Plain(1, 1, [3]float32{1, 1, 1}),
		"too bright to sum": panoramatest.Plain(64, 32, [3]float32{3e38, 3e38, 3e38}), "no pixels": {Width: 4, Height: 2},
	} {
		before := slices.Clone(m.Pix)
		if sun := LiftSun(m); sun.Radius != 0 || !slices.Equal(m.Pix, before) {
			t.Errorf("%s has a sun of %v lux", name, sun.Lux)
		}
	}
}

func TestOfRealPanoramasOnlyTheOutdoorOneHasASun(t *testing.T) {
	if sun := LiftSun(load(t, "lebombo_1k.hdr")); sun.Radius != 0 {
		t.Errorf("the room has a sun of %v lux", sun.Lux)
	}
	m := load(t, "spruit_sunrise_1k.hdr")
	all, sun := energyOf(m), LiftSun(m)
	t.Logf("the sun has %v of %v, and a radius of %.2f degrees", sun.Lux, all, mgl64.RadToDeg(float64(sun.Radius)))
	if share := float64(sun.Lux[1]) / all[1]; share < 0.5 || sun.Radius > 0.01 {
		t.Errorf("the sunrise's sun has %.2f of the light", share)
	}
}
