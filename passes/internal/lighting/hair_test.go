package lighting

import (
	_ "embed"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/test/rendertest"
)

//go:embed testdata/spv/hair.comp.spv
var hairProbe string

func widened(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// hairRadiance is the model as its paper states it, for one lux.
func hairRadiance(s gbuffer.Surface, v, l mgl64.Vec3) (radiance mgl64.Vec3) {
	h, tangent := s.Strand, widened(s.Strand.Tangent).Normalize()
	thetaI, thetaR := math.Asin(tangent.Dot(l)), math.Asin(tangent.Dot(v))
	around := func(d mgl64.Vec3) mgl64.Vec3 { return d.Sub(tangent.Mul(d.Dot(tangent))).Normalize() }
	phi := math.Acos(mgl64.Clamp(around(l).Dot(around(v)), -1, 1))
	g := func(width, x float64) float64 { return math.Exp(-x * x / (2 * width * width)) }
	lobe := func(strength, width, offset float32) float64 {
		return float64(strength) * g(float64(width), mgl64.RadToDeg(thetaI+thetaR)/2-float64(offset+16*h.Shift))
	}
	white := lobe(h.Primary, h.PrimaryWidth, h.PrimaryOffset) * math.Cos(phi/2)
	tinted := lobe(h.Secondary, h.SecondaryWidth, h.SecondaryOffset)*math.Cos(phi/2) + lobe(h.Tertiary, 8, 3)*g(30, 180-mgl64.RadToDeg(phi))
	for i, base := range widened(s.BaseColor) {
		f := (white + base*tinted) / max(math.Pow(math.Cos((thetaR-thetaI)/2), 2), 0.01)
		radiance[i] = (f + base/math.Pi) * math.Cos(thetaI)
	}
	return radiance
}

func TestHairMatchesTheFloat64Model(t *testing.T) {
	const side = 256
	r := rand.New(rand.NewPCG(7, 8))
	cases, want := make([][6]mgl32.Vec4, side*side), make([]mgl64.Vec3, side*side)
	for i := range cases {
		s := randomSurface(r)
		s.Model = gbuffer.Hair
		texel, v, l := gbuffer.Pack(s), randomSurface(r).Normal, randomSurface(r).Normal
		for row, channels := range [...][4]uint8{texel.B, texel.C, texel.D, texel.E} {
			for c, code := range channels {
				cases[i][row][c] = float32(code) / 255
			}
		}
		cases[i][4], cases[i][5] = v.Vec4(0), l.Vec4(0)
		want[i] = hairRadiance(gbuffer.Unpack(texel), widened(v).Normalize(), widened(l).Normalize())
	}
	got := make([]mgl32.Vec4, len(cases))
	copy(gpu.Bytes(got), rendertest.RunShader(t, hairProbe, gpu.Bytes(cases), graph.Target{Format: gpu.RGBA32F, Size: graph.Size{Width: side, Height: side}})[0])

	var worst float64
	for i := range got {
		for c, x := range want[i] {
			off := math.Abs(float64(got[i][c])-x) / max(x, 1e-3)
			if worst = max(worst, off); !(off <= 0.02) {
				t.Fatalf("%v gives %v, want %v", cases[i], got[i], want[i])
			}
		}
	}
	t.Logf("the worst of %d cases is %.3f%% off", len(cases), 100*worst)
}
