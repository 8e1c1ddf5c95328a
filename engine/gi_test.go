package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func withGI(changes ...string) settings.Settings {
	return neutral(append(changes, "gi=on")...)
}

func slab(world *scene.Scene, m *scene.Material, low, high vec3) {
	middle := low.Add(high).Mul(0.5)
	place(world, m, meshgen.Box(high.Sub(low).Elem()), middle.X(), middle.Y(), middle.Z())
}

// cell is a room of 4×2.5×4 m with walls of 2 cm, on a floor that goes on outside. Its doorway is in the wall at -X.
type cell struct {
	shot
	door scene.NodeID
}

var doorShut, doorOpen = mgl32.Translate3D(-2.03, 1, 0), mgl32.Translate3D(-2.03, 1, 1.2)

func newCell(sky float32) cell {
	world, white := uniform(sky), matte(grey(0.7))
	slab(world, white, vec3{-6, -0.02, -6}, vec3{6, 0, 6})
	slab(world, white, vec3{-2.02, 2.5, -2.02}, vec3{2.02, 2.52, 2.02})
	slab(world, matte(vec3{0.7, 0.2, 0.1}), vec3{2, 0, -2.02}, vec3{2.02, 2.5, 2.02})
	for _, side := range []float32{-2.02, 2} {
		slab(world, white, vec3{-2.02, 0, side}, vec3{2, 2.5, side + 0.02})
		slab(world, white, vec3{-2.02, 0, min(side, 0.5)}, vec3{-2, 2.5, max(side, -0.5)})
	}
	slab(world, white, vec3{-2.02, 2, -0.5}, vec3{-2, 2.5, 0.5})
	door := world.Add(scene.Node{Mesh: meshgen.Mesh(white, meshgen.Box(0.02, 2.1, 1.1)), Transform: doorShut})
	camera := scene.Camera{Eye: vec3{-0.5, 1.4, 1.8}, Target: vec3{0.6, 1.1, -2}}
	return cell{shot{world: world, camera: camera, width: 96, height: 54, frames: 8, settings: withGI()}, door}
}

func (s shot) byThePathTracer(t *testing.T) *hdr.Image {
	s.reference, s.frames = true, 20
	return s.draw(t)
}

// stopsOff returns the mean error over 8×3 blocks and three channels.
func stopsOff(got, want *hdr.Image) (stops float64) {
	blocks := func(m *hdr.Image) (sums [8 * 3 * 3]float64) {
		for i, x := range m.Pix {
			sums[(i/3/m.Width*3/m.Height*8+i/3%m.Width*8/m.Width)*3+i%3] += float64(x) / float64(m.Width*m.Height)
		}
		return sums
	}
	a, b := blocks(got), blocks(want)
	for i := range a {
		stops += math.Abs(math.Log2(a[i]/b[i])) / float64(len(a))
	}
	return stops
}

func TestGIAgreesWithThePathTracer(t *testing.T) {
	slow.Frames(t)
	for name, light := range map[string]func(c *cell){
		"the sky through a door": func(c *cell) { check(t, c.world.Move(c.door, doorOpen)) },
		"the sun through a door": func(c *cell) {
			check(t, c.world.Move(c.door, doorOpen))
			c.world.Add(scene.Sun(vec3{1, -0.8, 0.2}, 2000))
			c.settings.ShadowSize = 1024
		},
		"a dim lamp, with a bright day outside": func(c *cell) { c.world.Add(lamp(vec3{0, 2, 1.9}, 1)) },
		"a small panel": func(c *cell) {
			slab(c.world, glowing(vec3{900, 600, 300}), vec3{-0.05, 2.45, 1.5}, vec3{0.05, 2.5, 1.6})
		},
		"many lamps": func(c *cell) {
			for i := range 70 {
				n := lamp(vec3{float32(i%10)*0.36 - 1.6, 0.9, float32(i/10)*0.5 - 1.5}, 1)
				n.Light.Range, n.Light.NoShadow = 1.2, true
				c.world.Add(n)
			}
		},
		"a mirror": func(c *cell) {
			c.world.Add(lamp(vec3{-1.5, 2, 1}, 5))
			slab(c.world, material(grey(0.9), 1, 0), vec3{-0.5, 0.1, -2}, vec3{1.9, 2.4, -1.98})
			slab(c.world, matte(vec3{0.1, 0.6, 0.1}), vec3{0.5, 0, 1.5}, vec3{1.9, 2, 2})
		},
		"brushed metal": func(c *cell) {
			c.world.Add(lamp(vec3{-1.5, 2, 1.9}, 5))
			slab(c.world, material(grey(0.9), 1, 0.4), vec3{-2, 0, -2}, vec3{2, 0.01, 2})
		},
	} {
		c := newCell(100)
		c.frames = 16
		light(&c)
		stops := stopsOff(c.draw(t), c.byThePathTracer(t))
		if t.Logf("%s: %.3f stops", name, stops); !(stops < 0.2) {
			t.Errorf("%s is too far off", name)
		}
	}
}

func TestAWhiteFurnaceStaysWhiteWithGIAndWithout(t *testing.T) {
	slow.Frames(t)
	for name, m := range map[string]*scene.Material{"matte": matte(grey(1)), "plastic": material(grey(1), 0, 0.3), "a mirror": material(grey(1), 1, 0), "rough metal": material(grey(1), 1, 0.8)} {
		world := uniform(1)
		for _, at := range []vec3{{-0.5, -0.3, 0}, {0.5, -0.3, 0}, {0, 0.55, 0}, {0, 0, -0.85}} {
			place(world, m, meshgen.Sphere(0.49, 12), at.X(), at.Y(), at.Z())
		}
		s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 3}, FieldOfView: 20}, width: 48, height: 48, frames: 4}
		near(t, name+" with GI", meanColor(s.using(withGI()).draw(t)), grey(1), 0.02)
		near(t, name+" with GI alone", meanColor(s.using(plain("gi=on")).draw(t)), grey(1), 0.02)
		near(t, name+" without", meanColor(s.using(neutral("ssao=off")).draw(t)), grey(1), 0.02)
	}
}

// Where every wall gives off 1 and reflects a share r, the radiance is 1 + r + r² + … everywhere. So
// it is of white things in the air, and of a pane whatever it reflects.
func TestGILightsWhatIsNotInTheGBuffer(t *testing.T) {
	slow.Frames(t)
	wall, film := matte(vec3{0.2, 0.5, 0.75}), matte(grey(1))
	wall.Emissive, wall.DoubleSided = grey(1), true
	film.AlphaMode, film.BaseColor[3] = scene.AlphaBlend, 0.9
	for name, add := range map[string]func(*scene.Scene){
		"the walls alone": func(*scene.Scene) {},
		"a blend":         func(world *scene.Scene) { place(world, film, card(0.3, 0.3), 0, 0, -0.3) },
		"glass":           func(world *scene.Scene) { place(world, glass(0), card(0.3, 0.3), 0, 0, -0.3) },
		"fog":             func(world *scene.Scene) { world.Fog.Density = 2 },
	} {
		world := uniform(50)
		place(world, wall, meshgen.Box(3, 3, 3), 0, 0, 0)
		add(world)
		s := shot{world: world, camera: scene.Camera{Target: vec3{0, 0, -1}, FieldOfView: 40}, width: 48, height: 48, frames: 8, settings: withGI("fog=on")}
		near(t, name, meanColor(s.draw(t)), vec3{1.25, 2, 4}, 0.06)
	}
}

func TestGlassReflectsWhatIsBehindTheCamera(t *testing.T) {
	world := new(scene.Scene)
	place(world, glass(0), card(4, 4), 0, 0, 0)
	slab(world, glowing(vec3{100, 0, 0}), vec3{-9, -9, 3}, vec3{0, 9, 4})
	s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 2}, FieldOfView: 20}, width: 48, height: 48, frames: 2, settings: withGI()}
	m := s.draw(t)
	near(t, "the pane before the panel", s.at(m, vec3{-0.05, 0, 0}), vec3{4, 0, 0}, 0.05)
	near(t, "the pane beside that", s.at(m, vec3{0.05, 0, 0}), vec3{}, 0)
}

// means returns the brightness of each frame of a shot.
func (s shot) means(t *testing.T) (all []float64) {
	s.after = func(int) { all = append(all, mean(must(shared.Linear()))) }
	s.play(t)
	return all
}

// At so few pixels, the light that is left wanders by a tenth of the change while memories are short. So
// where some is left, the change is made at three moments.
func TestLightReactsWithinTwentyFrames(t *testing.T) {
	slow.Frames(t)
	cases := map[string][]int{"one of two lamps goes out": {40, 54, 68}, "a door opens": {40, 54, 68}}
	if effort(0, 1) == 1 { // A change to black is the easier.
		cases["a lamp goes out"], cases["a door shuts"] = []int{40}, []int{40}
	}
	for name, moments := range cases {
		var c cell
		var before, after float64
		for _, when := range moments {
			c = newCell(100)
			change := func() error { return c.world.Move(c.door, doorOpen) }
			switch name {
			case "one of two lamps goes out":
				c.world.Add(lamp(vec3{1, 2, 1.9}, 2))
				fallthrough
			case "a lamp goes out":
				id := c.world.Add(lamp(vec3{-1, 2, 1.9}, 1))
				change = func() error { return c.world.Remove(id) }
			case "a door shuts":
				check(t, c.world.Move(c.door, doorOpen))
				change = func() error { return c.world.Move(c.door, doorShut) }
			}
			c.frames, c.before = when+20, func(frame int, _ *shot) {
				if frame == when {
					check(t, change())
				}
			}
			seen := c.means(t)
			before, after = before+seen[when-1]/float64(len(moments)), after+seen[when+19]/float64(len(moments))
		}
		c.frames, c.before = 24, nil
		arrived := (after - before) / (mean(c.draw(t)) - before)
		if t.Logf("%s: %.0f%%", name, 100*arrived); !(arrived > 0.9 && arrived < 1.15) {
			t.Errorf("when %s, the light is slow to follow", name)
		}
	}
}

func TestASettledStillIsSteadyAndRepeats(t *testing.T) {
	slow.Frames(t)
	c := newCell(3)
	check(t, c.world.Move(c.door, doorOpen))
	for _, taa := range []string{"taa=on", "taa=off"} {
		var before *hdr.Image
		c.settings, c.frames, c.after = withGI(taa), 64, func(frame int) {
			if frame == 62 {
				before = must(shared.Linear())
			}
		}
		last, squares := c.draw(t), 0.0
		for i, x := range last.Pix {
			squares += math.Pow(float64(x-before.Pix[i]), 2)
		}
		rms := math.Sqrt(squares/float64(len(last.Pix))) / mean(last)
		if t.Logf("%s: %.2f%%", taa, 100*rms); !(rms < 0.01) {
			t.Errorf("with %s, frames differ too much", taa)
		}
	}
	c.frames, c.after = 3, nil
	first := c.draw(t)
	check(t, c.world.Move(c.door, doorShut))
	c.draw(t)
	check(t, c.world.Move(c.door, doorOpen))
	if !slices.Equal(c.draw(t).Pix, first.Pix) {
		t.Error("a shot depends on the one before it")
	}
}

func TestAnExpectedCutFindsItsLightReady(t *testing.T) {
	slow.Frames(t)
	c := newCell(1)
	c.world.Add(lamp(vec3{0, 2.3, 1.9}, 3))
	inside, settled := c.camera, c.draw(t)
	stops := map[bool]float64{}
	for _, expected := range []bool{false, true} {
		c.frames, c.before = 1, nil
		c.using(plain()).play(t) // A frame without GI empties its cache.
		c.settings, c.frames, c.before = withGI("budget-ms=1000"), 31, func(frame int, s *shot) {
			if s.camera = (scene.Camera{Eye: vec3{9, 2, 9}, Target: vec3{20, 0, 20}}); frame == 30 {
				s.camera, s.camera.Cut = inside, true
			} else if expected {
				shared.ExpectCut(inside)
			}
		}
		stops[expected] = stopsOff(c.draw(t), settled)
	}
	if t.Logf("stops off, by whether it was expected: %.2v", stops); !(stops[true] < 0.3 && stops[false] > 2*stops[true]) {
		t.Error("expecting the cut does not bring its first frame near the settled picture")
	}
}

func TestEveryWidthKeepsTheLight(t *testing.T) {
	slow.Frames(t)
	c := newCell(0)
	slab(c.world, glowing(grey(20)), vec3{-1, 2.4, -1}, vec3{0, 2.5, 0})
	c.frames, c.settings = 16, withGI("taa=off")
	steady := c.draw(t)
	before := shared.device.Allocations()
	c.before = func(frame int, s *shot) { s.settings.Scale = 1 - 0.5*float32((15-frame)*7%12)/11 }
	if n := c.play(t).VulkanAllocations - before; n != 0 {
		t.Errorf("a sweep makes %d allocations", n)
	}
	swept := must(shared.Linear())
	c.frames, c.before = 1, nil
	if kept, fresh := psnr(swept, steady), psnr(c.draw(t), steady); kept < fresh+4 {
		t.Errorf("after a sweep the picture is %.1f dB from a steady one, and a first frame %.1f", kept, fresh)
	}
}
