package shadow

import (
	"image"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/keel/keel/scene"
)

func TestAFootprintHoldsItsSolidAndTheBorder(t *testing.T) {
	const size, border = 512, 5
	rapid.Check(t, func(t *rapid.T) {
		draw := func(low, high float32) float32 { return rapid.Float32Range(low, high).Draw(t, "x") }
		turn := mgl32.AnglesToQuat(draw(0, 7), draw(0, 7), draw(0, 7), mgl32.XYZ).Mat4()
		near, slope := draw(0, 0.4), mgl32.Vec2{draw(0.01, 1), draw(0.01, 1)}
		var slice corners
		for i, p := range cornersOf(scene.Box{Min: mgl32.Vec3{-1, -1, near}, Max: mgl32.Vec3{1, 1, 0.5}}) {
			slice[i] = mgl32.Vec3{p[0] * slope[0] * p[2], p[1] * slope[1] * p[2], p[2]}
		}
		f := footprintOf(slice, turn, size, border)
		toWindow, sides := f.crop(size)
		bands := f.appendBands(nil, image.Point{})
		if len(bands) > clearBands {
			t.Fatalf("%d bands", len(bands))
		}

		z := draw(near, 0.5)
		clip := turn.Mul4x1(mgl32.Vec4{draw(-1, 1) * slope[0] * z, draw(-1, 1) * slope[1] * z, z, 1})
		clip = clip.Add(mgl32.Rotate2D(draw(0, 7)).Mul2x1(mgl32.Vec2{2 * (border - 0.1) / size}).Vec4(0, 0))
		texel := image.Pt(int((clip[0]+1)/2*size), int((clip[1]+1)/2*size))
		if !slices.ContainsFunc(bands, texel.In) {
			t.Errorf("texel %v is in none of %v", texel, bands)
		}
		cropped := toWindow.Mul4x1(clip)
		if max(mgl32.Abs(cropped[0]), mgl32.Abs(cropped[1])) > 1 || slices.ContainsFunc(sides[:], func(s mgl32.Vec4) bool { return s.Dot(cropped) < 0 }) {
			t.Errorf("%v is outside the window or one of %v", cropped, sides)
		}
	})
}

func TestADiamondIsClearedInLittleMoreThanItsArea(t *testing.T) {
	cube := cornersOf(scene.Box{Min: mgl32.Vec3{-0.5, -0.5, -0.5}, Max: mgl32.Vec3{0.5, 0.5, 0.5}})
	f, texels := footprintOf(cube, mgl32.HomogRotate3DZ(0.78), 2048, 0), 0
	for _, band := range f.appendBands(nil, image.Point{}) {
		texels += band.Dx() * band.Dy()
	}
	if share := float64(texels) / (1024 * 1024); share < 1 || share > 1.2 {
		t.Errorf("the bands cover %.2f times the diamond, whose box covers 2", share)
	}
}
