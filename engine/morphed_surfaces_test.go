package engine

import (
	"image/color"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestMorphsChangeColoursAndTextureCoordinates(t *testing.T) {
	m, shape := matte(grey(1)), card(1, 1)
	m.BaseColorMap = scene.Map{Sampler: scene.Sampler{NearestMag: true}, Image: painted(2, func(x, _ int) color.NRGBA {
		return color.NRGBA{R: 255, G: 255, B: uint8(255 * x), A: 255}
	})}
	shape.Colors = slices.Repeat([]mgl32.Vec4{{1, 0.5, 1, 1}}, 4)
	shape.Targets = []scene.MorphTarget{
		{Colors: slices.Repeat([]mgl32.Vec4{{-1, 2, 0, 0}}, 4)},
		{UV: [2][]mgl32.Vec2{slices.Repeat([]mgl32.Vec2{{1, 0}}, 4)}},
	}
	s := shot{world: uniform(0), camera: fromFront, view: "base-color"}
	id := place(s.world, m, shape, 0, 0, 0)
	for weights, want := range map[[2]float32]vec3{{0, 0}: {1, 0.5, 0}, {0.5, 0}: {0.5, 1, 0}, {0.125, 0.5}: {0.875, 0.75, 1}} {
		check(t, s.world.SetWeights(id, weights[:]))
		near(t, "the card", s.at(s.draw(t), vec3{-0.25, 0, 0}), want, 0.02)
	}
}
