package engine

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func flashlight(from, at vec3, candela float32) scene.Node {
	return scene.Node{
		Transform: scene.Camera{Eye: from, Target: at}.View().Inv(),
		Light:     scene.Light{Kind: scene.Spot, Intensity: candela, InnerAngle: 10, OuterAngle: 20, Bounce: true},
	}
}

var (
	torchAt = vec3{1, 1.6, 1}
	wallRed = vec3{0.8, 0.1, 0.05}
)

// redWall stands at z = -2 on a floor of 50% grey, with a blue wall behind it and the back of a green one before it.
func redWall() shot {
	s := shot{world: uniform(0), camera: fromAbove}
	red := matte(vec3{0.8, 0.1, 1})
	red.BaseColorMap.Image = painted(4, func(int, int) color.NRGBA { return color.NRGBA{255, 255, 63, 255} })
	place(s.world, matte(grey(0.5)), meshgen.Floor(20), 0, 0, 0)
	place(s.world, red, card(20, 20), 0, 0, -2)
	place(s.world, matte(vec3{0, 0, 1}), card(20, 20), 0, 0, -2.1)
	place(s.world, matte(vec3{0, 1, 0}), meshgen.Quad(vec3{}, vec3{-9, 0, 0}, vec3{0, 9, 0}), 0, 0, -1.99)
	return s
}

// bouncedTo integrates over the wall what a flashlight of 1000 cd adds to the floor's radiance at p.
func bouncedTo(p, aim vec3) vec3 {
	const side = 0.02
	var lux float64
	inner, outer, axis := math.Cos(math.Pi/18), math.Cos(math.Pi/9), aim.Sub(torchAt).Normalize()
	for x := float32(-4); x < 4; x += side {
		for y := float32(side / 2); y < 4; y += side {
			in, out := vec3{x, y, -2}.Sub(torchAt), p.Sub(vec3{x, y, -2})
			cone := min(max((float64(in.Normalize().Dot(axis))-outer)/(inner-outer), 0), 1)
			radiance := 1000 * cone * cone * float64(-in.Normalize()[2]/in.LenSqr()) / math.Pi
			lux += radiance * float64(out.Normalize()[2]*-out.Normalize()[1]/out.LenSqr()) * side * side
		}
	}
	return wallRed.Mul(float32(lux * 0.5 / math.Pi))
}

func TestAFlashlightOnARedWallTintsTheFloor(t *testing.T) {
	slow.Test(t)
	s, aim := redWall(), vec3{0, 1.3, -2}
	torch := flashlight(torchAt, aim, 1000)
	id := s.world.Add(torch)
	s.world.Add(flashlight(vec3{0, 1, 3}, vec3{0, 1, 9}, 1000)) // It hits nothing.
	nan := float32(math.NaN())
	for _, changes := range []string{"geometry=raster", "geometry=compute", "scale=0.5"} {
		s.settings, s.debug.Poison = plain(changes), &nan
		m, worst := s.draw(t), float32(0)
		for _, p := range []vec3{{0, 0, -1.5}, {0, 0, -1}, {-1.5, 0, -1}, {2, 0, 0}, {0, 0, 2}, {-3.5, 0, 1.5}} {
			got, want := s.at(m, p), bouncedTo(p.Add(vec3{1.0 / 32, 0, 1.0 / 32}), aim)
			near(t, fmt.Sprint("with ", changes, ", the floor at ", p), got, want, 0.1)
			worst = max(worst, mgl32.Abs(got[0]/want[0]-1))
		}
		t.Logf("%s: within %.1f%%", changes, 100*worst)
		near(t, "the floor behind the wall", s.at(m, vec3{0, 0, -2.2}), vec3{}, 0)
	}
	torch.Light.Bounce = false
	check(t, s.world.Set(id, torch))
	near(t, "the floor, without the flag", s.at(s.draw(t), vec3{0, 0, -1}), vec3{}, 0)
}

// The beam sweeps over a post, whose edges cross the map's texels, and no history smooths the result.
func TestBounceIsSteadyWhileTheFlashlightMoves(t *testing.T) {
	s := redWall()
	place(s.world, matte(grey(1)), meshgen.Box(0.2, 8, 0.2), 0.3, 0, -1.2)
	id := s.world.Add(flashlight(torchAt, vec3{}, 1000))
	var seen []float32
	s.frames, s.after = 24, func(int) { seen = append(seen, s.at(must(shared.Linear()), vec3{-1, 0, 0})[0]) }
	s.before = func(frame int, _ *shot) {
		check(t, s.world.Set(id, flashlight(torchAt, vec3{0.01 * float32(frame), 1.5, -2}, 1000)))
	}
	s.play(t)
	var worst float32
	for i := range seen[1:] {
		worst = max(worst, mgl32.Abs(seen[i+1]/seen[i]-1))
	}
	if t.Logf("the largest step is %.1f%%", 100*worst); !(worst < 0.04) {
		t.Errorf("the floor flickers: %v", seen)
	}
}
