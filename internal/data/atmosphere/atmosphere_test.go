package atmosphere

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/lightmap"
)

func elevated(degrees float32) mgl32.Vec3 {
	return mgl32.Rotate3DX(mgl32.DegToRad(degrees)).Mul3x1(mgl32.Vec3{0, 0, -1})
}

// Overhead, each exponential layer is as deep as its scale height, and ozone as its half width.
func TestSunlightFollowsBeersLaw(t *testing.T) {
	depth := rayleigh.Mul(8 * math.Exp(-0.1/8)).Add(clearMie.Mul(1.2 * math.Exp(-0.1/1.2))).Add(ozone.Mul(15))
	for degrees, airMass := range map[float32]float64{90: 1, 30: 1.994} { // Kasten and Young's.
		s := Sky{ToSun: elevated(degrees), Haze: 1}
		if got, want := s.Sunlight(), transmittance(depth.Mul(airMass)).Vec3(); got.Sub(want).Len() > 0.003 {
			t.Errorf("at %v degrees, %v gets through, want %v", degrees, got, want)
		}
	}
	for _, s := range []Sky{{ToSun: elevated(-1), Haze: 1}, {ToSun: elevated(60), Haze: 1, Clouds: 1}} {
		if got := s.Sunlight(); got != (mgl32.Vec3{}) {
			t.Errorf("%v gets through %+v", got, s)
		}
	}
}

// Red light is seldom scattered twice. Air scatters it as much down as up, so half of what it takes from
// beneath the ozone arrives.
func TestTheSkyGivesBackHalfOfWhatAirScatters(t *testing.T) {
	var m Model
	m.Set(Sky{ToSun: elevated(90)})
	var lux float64
	const rings = 32
	for i := range rings {
		sine := math.Sqrt((float64(i) + 0.5) / rings)
		lux += float64(m.Radiance(elevated(mgl32.RadToDeg(float32(math.Asin(sine)))))[0]) * math.Pi / rings
	}
	if want := math.Exp(-15*ozone.X) * (1 - math.Exp(-8*rayleigh.X)) / 2; math.Abs(lux/want-1) > 0.04 {
		t.Errorf("the sky gives %v lux, want %v", lux, want)
	}
}

func TestCloudsCoverTheirShare(t *testing.T) {
	for _, cover := range []float32{0, 0.2, 0.5, 0.8} {
		const samples = 4000
		s, covered := Sky{Clouds: cover}, float32(0)
		for i := range samples {
			if cloudNoise(float64(i%63)*3.71, float64(i/63)*3.71) > s.cloudThreshold()+0.03 { // Thinner ones hardly show.
				covered += 1.0 / samples
			}
		}
		if mgl32.Abs(covered-cover) > 0.05 {
			t.Errorf("clouds of %v cover %v", cover, covered)
		}
	}
}

func TestASummaryAllocatesNothingAndIgnoresDrift(t *testing.T) {
	var m Model
	var still, drifted lightmap.SkyMap
	s, lux := Sky{ToSun: elevated(40), Haze: 1, Clouds: 0.4}, mgl32.Vec3{8, 8, 8}
	m.Set(s)
	m.Summarize(lux, &still)
	s.CloudOffset = mgl32.Vec2{3000, 0}
	m.Set(s)
	if n := testing.AllocsPerRun(1, func() { m.Summarize(lux, &drifted) }); n != 0 || still != drifted {
		t.Errorf("it took %v allocations, and the summaries are equal: %v", n, still == drifted)
	}
}
