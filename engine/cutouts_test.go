package engine

import (
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// twigs has squares of 2×2 texels, too small for any mip to hold. A share of them has one alpha, and the rest another.
func twigs(share float64, alpha, otherAlpha uint8) *scene.Material {
	m := matte(grey(1))
	m.AlphaMode, m.DoubleSided, m.BaseColorMap.Sampler.NearestMag = scene.AlphaMask, true, true
	m.BaseColorMap.Image = painted(512, func(x, y int) color.NRGBA {
		if rand.New(rand.NewPCG(uint64(x/2), uint64(y/2))).Float64() < share {
			return color.NRGBA{255, 255, 255, alpha}
		}
		return color.NRGBA{255, 255, 255, otherAlpha}
	})
	return m
}

func TestACutOutKeepsItsCoverFromAfar(t *testing.T) {
	slow.Test(t)
	cases := []struct {
		name          string
		material      *scene.Material
		vertex, cover float32
	}{
		{"sparse twigs", twigs(0.15, 255, 0), 1, 0.15},
		{"leaves with holes", twigs(0.85, 255, 0), 1, 0.85},
		{"a high cutoff", changed(twigs(0.3, 240, 200), func(m *scene.Material) { m.AlphaCutoff = 0.9 }), 1, 0.3},
		{"a factor", changed(twigs(0.3, 255, 150), func(m *scene.Material) { m.BaseColor[3] = 0.6 }), 1, 0.3},
		{"vertex alpha", twigs(0.3, 255, 150), 0.6, 0.3},
	}
	eachGeometry(t, func(t *testing.T, geometry string) {
		for _, c := range cases {
			shape := card(9, 9)
			for range shape.Positions {
				shape.Colors = append(shape.Colors, mgl32.Vec4{1, 1, 1, c.vertex})
			}
			s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain(geometry)}
			leaves := place(s.world, changed(c.material, func(m *scene.Material) { m.Unlit = true }), shape, 0, 0, 0)
			near(t, c.name, grey(float32(mean(s.draw(t)))), grey(c.cover), 0.06)
			if c.cover > 0.15 {
				continue
			}
			s.frames = 8
			near(t, "twigs through TAA", grey(float32(mean(s.using(plain(geometry, "taa=on")).draw(t)))), grey(c.cover), 0.06)

			// The twigs are behind the camera, and shade all that it sees.
			check(t, s.world.Remove(leaves))
			place(s.world, matte(grey(1)), card(9, 9), 0, 0, 0)
			s.world.Add(scene.Sun(vec3{0, 0, -1}, 1))
			s.frames, s.settings = 1, plain(geometry, "shadow-size=256")
			open := mean(s.draw(t))
			place(s.world, c.material, shape, 0, 0, fromFront.Eye.Z()+1)
			near(t, "the twigs' shadow", grey(float32(1-mean(s.draw(t))/open)), grey(c.cover), 0.1)
		}
	})
}

func TestOneImageServesACutOutAndABlend(t *testing.T) {
	slow.Test(t)
	masked := changed(twigs(0.3, 200, 100), func(m *scene.Material) { m.Unlit = true })
	s := shot{world: &scene.Scene{}, camera: fromFront}
	place(s.world, masked, card(9, 9), -4.5, 0, 0)
	blended := *masked
	blended.AlphaMode = scene.AlphaBlend
	place(s.world, &blended, card(9, 9), 4.5, 0, 0)
	m, halves := s.draw(t), vec3{}
	for i := range m.Width * m.Height {
		halves[2*(i%m.Width)/m.Width] += 2 * m.At(i%m.Width, i/m.Width)[0] / float32(m.Width*m.Height)
	}
	near(t, "the cover of each", halves, vec3{0.3, (0.3*200 + 0.7*100) / 255}, 0.04)
}
