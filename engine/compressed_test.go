package engine

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

func compress(m *image.NRGBA) *scene.Compressed {
	c := &scene.Compressed{Image: m, SRGB: true}
	for _, level := range mip.Chain(m, mip.Options{SRGB: true}) {
		c.Levels = append(c.Levels, bc7.Encode(level.Pix, level.Width, level.Height))
	}
	return c
}

func showing(texture scene.Map, side float32, changes ...string) shot {
	world, m := uniform(0), glowing(grey(1))
	m.EmissiveMap = texture
	place(world, m, card(side, side), 0, 0, 0)
	return shot{world: world, camera: fromFront, settings: plain(changes...)}
}

func TestCompressedTexturesAreDrawnFromTheirBlocks(t *testing.T) {
	// BC7's mode 6 holds a ramp closely at every level, and mode 5 holds this grid at full size.
	ramp := func(x, y int) color.NRGBA { return color.NRGBA{uint8(x + 2*y), uint8(255 - x - 2*y), 90, 255} }
	grid := func(x, y int) color.NRGBA { return color.NRGBA{uint8(x % 4 * 85), uint8(y % 4 * 60), 200, 255} }
	for side, paint := range map[float32]func(x, y int) color.NRGBA{70.0 / 16: grid, 4: ramp, 2: ramp, 0.5: ramp} {
		// Behind the blocks is a black image, which would show if they were not what is drawn.
		blocks := compress(painted(70, paint)) // No multiple of a block.
		blocks.Image = painted(70, func(int, int) color.NRGBA { return color.NRGBA{A: 255} })
		want := showing(scene.Map{Image: painted(70, paint)}, side).draw(t)
		got := showing(scene.Map{Image: blocks.Image, Compressed: blocks}, side).draw(t)
		if _, largest := difference(got, want); largest > 0.04 || mean(want) == 0 {
			t.Errorf("at %v m, it is off by up to %v", side, largest)
		}
	}

	large := painted(1024, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(x / 4), 0, 0, 255} })
	limited := showing(scene.Map{Image: large}, 4, "world-texture-size=256").draw(t)
	if _, largest := difference(showing(scene.Map{Image: large, Compressed: compress(large)}, 4, "world-texture-size=256").draw(t), limited); largest > 0.02 {
		t.Errorf("under a limit, it is off by up to %v", largest)
	}

	other := scene.Map{Image: checkerboard(70, 8), Compressed: compress(painted(70, ramp))}
	if _, largest := difference(showing(other, 4).draw(t), showing(scene.Map{Image: other.Image}, 4).draw(t)); largest != 0 {
		t.Error("the blocks of another image were drawn")
	}
}

func TestAnImageThatIsDrawnCompressedCannotBeUpdated(t *testing.T) {
	c := compress(checkerboard(8, 2))
	showing(scene.Map{Image: c.Image, Compressed: c}, 1).play(t)
	if err := shared.UpdateImage(c.Image, c.Image.Rect); err == nil || !strings.Contains(err.Error(), "Compressed to nil") {
		t.Errorf("got %v", err)
	}
}

func TestCompressedLevelsThatDoNotFitAreAnError(t *testing.T) {
	good := compress(checkerboard(8, 2))
	for _, levels := range [][][]byte{nil, slices.Concat([][]byte{good.Levels[0][1:]}, good.Levels[1:])} {
		s := showing(scene.Map{Image: good.Image, Compressed: &scene.Compressed{Image: good.Image, SRGB: true, Levels: levels}}, 1)
		if _, err := shared.Render(s.world, s.camera, step); err == nil || !strings.Contains(err.Error(), "compressed level") {
			t.Errorf("got %v", err)
		}
	}
}
