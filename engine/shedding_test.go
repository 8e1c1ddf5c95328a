package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scaling"
	"github.com/keel/keel/scene"
)

// overload gives the renderer a controller that can meet no budget, until it is next configured.
func overload() {
	shared.controller = scaling.New(scaling.Config{BudgetMS: 1, MinScale: 1, Sheds: true})
	shared.controller.Observe(scaling.Sample{Scale: 1, GPUMS: 1e5})
}

// drawShedding draws a shot with all shed, but with no budget, which would make its picture depend on time.
func (s shot) drawShedding(t *testing.T) *hdr.Image {
	check(t, shared.configure(Config{Width: s.width, Height: s.height, Settings: s.settings, Outputs: Linear, debug: s.debug}))
	for frame := range s.frames {
		overload()
		s.camera.Cut = frame == 0
		must(shared.Render(s.world, s.camera, step))
		if got := must(shared.Finish())[0]; got.Shed != 1 {
			t.Fatalf("%v was shed", got.Shed)
		}
	}
	return must(shared.Linear())
}

func TestSheddingKeepsTheLightAndReadsNoStaleSample(t *testing.T) {
	slow.Frames(t)
	c, nan := newCell(3), float32(math.NaN())
	check(t, c.world.Move(c.door, doorOpen))
	c.world.Add(scene.Sun(vec3{1, -0.8, 0.2}, 20))
	c.world.Add(lamp(vec3{-1, 2, -1}, 1))
	place(c.world, material(grey(0.9), 1, 0.05), meshgen.Sphere(0.5, 12), 0.8, 0.5, -1)
	c.settings, c.frames = withGI("traced-shadows=on exposure=0"), 12
	usual := c.draw(t)

	defer forgetTimes()
	c.debug.Poison = &nan
	shed := c.drawShedding(t)
	off := stopsOff(shed, usual)
	t.Logf("%.3f stops and %.1f dB from the usual picture", off, psnr(shed, usual))
	if !(off < 0.08) || slices.Equal(shed.Pix, usual.Pix) {
		t.Error("want a slightly other picture")
	}
}
