package engine

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"

	"github.com/keel/keel/internal/test/slow"
)

func unlit(c color.NRGBA) *scene.Material {
	linear := func(code uint8) float32 { return float32(hdr.DecodeSRGB(float64(code) / 255)) }
	m := matte(vec3{linear(c.R), linear(c.G), linear(c.B)})
	m.Unlit = true
	return m
}

func TestUnlitColoursAreShownAsAuthoredBesideAnySun(t *testing.T) {
	slow.Test(t)
	swatches := []color.NRGBA{{255, 255, 255, 255}, {128, 128, 128, 255}, {255, 0, 0, 255}, {200, 100, 50, 255}}
	for _, changes := range []string{"tonemap=aces", "tonemap=agx taa=off"} {
		s := shot{world: uniform(200), camera: fromFront, settings: campaign(changes), outputs: SDR | HDR10, frames: 5}
		s.world.Add(scene.Sun(vec3{0, 0, -1}, 1366))
		place(s.world, matte(grey(0.5)), card(8, 1), 0, -1.5, 0)
		for i, c := range swatches {
			m := unlit(c)
			if i == 3 {
				m.AlphaMode = scene.AlphaBlend
			}
			place(s.world, m, card(1.5, 1.5), 2*float32(i)-3, 1, 0)
		}
		s.play(t)
		sdr, pq := must(shared.SDR()), must(shared.HDR10())
		for i, want := range swatches {
			r, g, b, _ := sdr.At(s.pixelOf(vec3{2*float32(i) - 3, 1, 0})).RGBA()
			if off := (vec3{float32(r>>8) - float32(want.R), float32(g>>8) - float32(want.G), float32(b>>8) - float32(want.B)}); off.Len() > 1 {
				t.Errorf("with %s, %v is shown off by %v", changes, want, off)
			}
		}
		white, _, _, _ := pq.At(s.pixelOf(vec3{-3, 1, 0})).RGBA()
		if nits := hdr.DecodePQ(float64(white) / 65535); math.Abs(nits/float64(s.settings.PaperWhiteNits)-1) > 0.01 {
			t.Errorf("with %s, white is %v nits, want paper white", changes, nits)
		}
		if lit, _, _, _ := sdr.At(s.pixelOf(vec3{0, -1.5, 0})).RGBA(); lit>>8 < 100 || lit>>8 > 220 {
			t.Errorf("with %s, the lit card is exposed at %d of 255", changes, lit>>8)
		}
	}
}

func TestAnUnlitSkyDomeBlocksNoSunButAnUnlitBallDoes(t *testing.T) {
	for _, geometry := range []string{"geometry=raster", "geometry=compute"} {
		for _, inward := range []bool{true, false} {
			paint, ball := unlit(color.NRGBA{90, 140, 220, 255}), meshgen.Sphere(1, 12)
			paint.DoubleSided = !inward // As Blender saves a sphere.
			s := shot{world: &scene.Scene{}, camera: fromAbove, settings: plain(geometry)}
			s.world.Add(scene.Sun(vec3{1, -1, 0}, 8))
			place(s.world, matte(grey(0.6)), meshgen.Floor(10), 0, 0, 0)
			place(s.world, paint, ball, -2, 2, 0)
			if ball.Indices = slices.Clone(ball.Indices); inward {
				slices.Reverse(ball.Indices)
				s.camera.Eye[1] = 30 // From outside, the floor shows through it.
			}
			s.world.Add(scene.Node{Mesh: meshgen.Mesh(paint, ball), Transform: mgl32.Scale3D(20, 20, 20)})
			m := s.draw(t)
			near(t, "the open floor", s.at(m, vec3{3, 0, 0}), grey(0.6/math.Pi*8*math.Sqrt2/2), 0.02)
			near(t, "the ball's shadow", s.at(m, vec3{}), vec3{}, 0)
		}
	}
}
