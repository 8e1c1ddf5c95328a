package engine

import (
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"

	"github.com/keel/keel/internal/test/slow"
)

func TestHundredsOfDecalsWithTheirOwnMaterialsAreAllDrawn(t *testing.T) {
	const columns, count = 20, 300
	yellow := func() *image.NRGBA {
		return painted(2, func(int, int) color.NRGBA { return color.NRGBA{255, 255, 0, 255} })
	}
	common := yellow()
	for name, c := range map[string]struct {
		image func() *image.NRGBA
		blue  float32
	}{
		"no image":      {func() *image.NRGBA { return nil }, 1},
		"one image":     {func() *image.NRGBA { return common }, 0},
		"an image each": {yellow, 0},
	} {
		s := shot{world: &scene.Scene{}, camera: fromAbove, view: "base-color"}
		place(s.world, matte(grey(0.2)), meshgen.Floor(8), 0, 0, 0)
		spot := func(i int) vec3 { return vec3{float32(i%columns)/4 - 2.5, 0, float32(i/columns)/4 - 1.75} }
		green := func(i int) float32 { return 0.5 + float32(i)/count/2 }
		var last *scene.Material
		for i := range count {
			last = matte(vec3{1, green(i), 1})
			last.BaseColorMap.Image = c.image()
			s.world.Add(scene.Node{Decal: last, Transform: onFloor(spot(i).X(), spot(i).Z()).Mul4(mgl32.Scale3D(0.2, 0.2, 1))})
		}
		drawn := s.draw(t)
		for i := 0; i < count && !t.Failed(); i++ {
			near(t, name, s.at(drawn, spot(i)), vec3{1, green(i), c.blue}, 0.02)
		}

		last.BaseColor[0] = 0
		check(t, shared.UpdateMaterial(last))
		drawn = s.draw(t)
		near(t, name+": the edited one", s.at(drawn, spot(count-1)), vec3{0, green(count - 1), c.blue}, 0.02)
		near(t, name+": another", s.at(drawn, spot(0)), vec3{1, green(0), c.blue}, 0.02)
	}
}

// An array of images would have room for 2,048 at most.
func TestThousandsOfDecalsMayEachHaveAnImage(t *testing.T) {
	slow.Test(t)
	s := shot{world: &scene.Scene{}, camera: fromAbove, view: "base-color"}
	place(s.world, matte(grey(0.2)), meshgen.Floor(8), 0, 0, 0)
	for i := range 2100 {
		m, x := matte(grey(1)), float32(100)
		m.BaseColorMap.Image = image.NewNRGBA(image.Rect(0, 0, 1, 1))
		if i == 2099 {
			x = 0
			copy(m.BaseColorMap.Image.Pix, []byte{0, 255, 0, 255})
		}
		s.world.Add(scene.Node{Decal: m, Transform: onFloor(x, 0)})
	}
	near(t, "the last", s.at(s.draw(t), vec3{}), vec3{0, 1, 0}, 0.05)
}
