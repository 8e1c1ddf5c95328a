package engine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func withRays(changes ...string) settings.Settings {
	return plain(append([]string{"traced-shadows=on"}, changes...)...)
}

// overFloor is a white floor, which shows each lux as 1/π, from above.
func overFloor() shot {
	world := uniform(0)
	place(world, matte(grey(1)), meshgen.Floor(12), 0, 0, 0)
	return shot{world: world, camera: fromAbove, settings: withRays()}
}

// lux returns what reaches a point of that floor.
func (s shot) lux(m *hdr.Image, x, z float32) vec3 { return s.at(m, vec3{x, 0, z}).Mul(math.Pi) }

func addLampsOutside(world *scene.Scene, count int) {
	random := rand.New(rand.NewPCG(3, 4))
	for range count {
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		world.Add(lamp(vec3{3 * float32(sin), 0.1 + 3*random.Float32(), 3 * float32(cos)}, 100))
	}
}

func TestASealedRoomStaysBlackWithAThousandLampsAndASunOutside(t *testing.T) {
	slow.Frames(t)
	boxes := newCell(0)
	quads, film := boxes.shot, matte(grey(1))
	quads.world = uniform(0)
	for _, side := range [...][3]vec3{{{2, 0, 0}, {0, 0, 2}, {0, 2, 0}}, {{0, 2, 0}, {2, 0, 0}, {0, 0, 2}}, {{0, 0, 2}, {0, 2, 0}, {2, 0, 0}}} {
		place(quads.world, matte(grey(0.7)), meshgen.Quad(side[0], side[1], side[2]), 0, 1, 0)
		place(quads.world, matte(grey(0.7)), meshgen.Quad(side[0].Mul(-1), side[2], side[1]), 0, 1, 0)
	}
	for name, s := range map[string]shot{"thin walls": boxes.shot, "one-sided walls": quads} {
		s.width, s.height, s.frames, s.settings = 48, 27, 2, withRays("fog=on")
		s.world.Add(scene.Sun(vec3{1, -0.6, 0.4}, 1e4))
		addLampsOutside(s.world, 1000)
		if s.world == boxes.world {
			film.AlphaMode, film.BaseColor[3], s.world.Fog.Density = scene.AlphaBlend, 0.4, 0.2
			place(s.world, film, card(1, 1), 0, 1.2, -1)
			s.settings.ShadowSize = 1024
		}
		if got := slices.Max(s.draw(t).Pix); got > 1e-3 {
			t.Errorf("within %s, the brightest pixel has %g cd/m²", name, got)
		}
	}
}

func TestADimLampIsFoundAmongBrightOnesBehindWalls(t *testing.T) {
	slow.Frames(t)
	c := newCell(0)
	c.frames, c.settings = 12, withRays()
	c.world.Add(lamp(vec3{0, 2, 0}, 1))
	want := meanColor(c.draw(t))
	addLampsOutside(c.world, 60)
	near(t, "the room", meanColor(c.draw(t)), want, 0.03)
}

func TestEachSunCastsAtAnyDistanceAndScale(t *testing.T) {
	slow.Test(t)
	for _, scale := range []float32{0.01, 1, 1000} {
		s := shot{world: uniform(0), camera: scene.Camera{Eye: vec3{0, 10 * scale, 0.01 * scale}, FieldOfView: 25}, settings: withRays()}
		place(s.world, matte(grey(1)), meshgen.Floor(12*scale), 0, 0, 0)
		place(s.world, matte(grey(1)), meshgen.Box(scale, 0.01*scale, scale), 0, 2*scale, 0)
		for i, color := range []vec3{{1, 0, 0}, {0, 1, 1}} {
			sun := scene.Sun(vec3{float32(2*i - 1), -1, 0}, math.Sqrt2)
			sun.Light.Color = color
			s.world.Add(sun)
		}
		m := s.draw(t)
		near(t, "the red sun's shadow", s.lux(m, -2*scale, 0), vec3{0, 1, 1}, 0.01)
		near(t, "the other's", s.lux(m, 2*scale, 0), vec3{1, 0, 0}, 0.01)
		near(t, "the floor beside them", s.lux(m, 2*scale, scale), grey(1), 0.01)
	}
}

func TestNothingShowsWhereMapsGiveWayToRays(t *testing.T) {
	slow.Test(t)
	s := yard()
	s.world.Add(lamp(vec3{-2, 1, 2}, 2))
	for _, p := range s.world.Nodes() {
		if p.Mesh != nil {
			p.Mesh.Primitives[0].Material.DoubleSided = true // Or a lamp's map is never trusted to say "lit".
		}
	}
	rays := s.using(withRays("shadow-distance=1 local-shadows=0")).draw(t)
	if rms, _ := difference(s.using(withRays("shadow-size=1024")).draw(t), rays); rms > 0.004 {
		t.Errorf("with maps, the picture differs by %.4f RMS", rms)
	}
}

func TestTheSunDoesNotLeakAtTheFootOfAThinWall(t *testing.T) {
	s := overFloor()
	slab(s.world, matte(vec3{}), vec3{-0.001, 0, -3}, vec3{0.001, 1, 3})
	s.world.Add(scene.Sun(vec3{1, -1, 0}, math.Sqrt2))
	s.camera = scene.Camera{Eye: vec3{0, 10, 0}, OrthoHeight: 0.36} // 5 mm to a pixel, and 70 to a texel.
	m := s.draw(t)
	for x := float32(0.0075); x < 0.3; x += 0.005 {
		near(t, "behind it, the floor", s.lux(m, x, 0), vec3{}, 0)
		near(t, "before it, the floor", s.lux(m, -x, 0), grey(1), 0.01)
	}
}

func TestACoarseSmoothBallDoesNotShadowItself(t *testing.T) {
	s := shot{world: uniform(0), camera: scene.Camera{Eye: vec3{0, 0, 5}, FieldOfView: 30}, settings: withRays()}
	place(s.world, matte(grey(1)), meshgen.Sphere(1, 6), 0, 0, 0)
	sun := scene.Sun(vec3{-1, -0.3, -0.2}, 3)
	id := s.world.Add(sun)
	got := s.draw(t)
	sun.Light.NoShadow = true
	check(t, s.world.Set(id, sun))
	want := s.draw(t)
	for i := range got.Pix {
		if want.Pix[i]-got.Pix[i] > 0.01 {
			t.Fatalf("pixel %d, %d is %g, and without shadows %g", i/3%got.Width, i/3/got.Width, got.Pix[i], want.Pix[i])
		}
	}
}

// Across the shadow of a straight edge, the lit share is that of a disc on one side of a chord.
func TestTheSunsShadowIsSharpAtContactAndWideFarAway(t *testing.T) {
	slow.Test(t)
	for _, c := range []struct{ height, pixelsAFrame float32 }{{0.1, 0}, {60, 0}, {30, 0.3}} {
		s, height := overFloor(), c.height
		slab(s.world, matte(grey(1)), vec3{-5 - height, height, -5}, vec3{-height, height + 0.001, 5})
		s.world.Add(scene.Sun(vec3{1, -1, 0}, math.Sqrt2))
		s.camera, s.width, s.height, s.frames = scene.Camera{Eye: vec3{0, 0.05, 0}, OrthoHeight: 0.5}, 128, 16, 16
		if c.pixelsAFrame > 0 {
			s.frames, s.before = 48, func(frame int, s *shot) {
				x := c.pixelsAFrame / 32 * float32(frame+1-s.frames)
				s.camera.Eye[0], s.camera.Target[0] = x, x
			}
		}
		m, radius := s.draw(t), 2*height*float32(math.Tan(0.265*math.Pi/180))
		for x := range m.Width {
			chord := float64(mgl32.Clamp((float32(x)+0.5-64)/32/radius, -1, 1))
			if got, want := float64(m.At(x, 8)[0])*math.Pi, 0.5+(math.Asin(chord)+chord*math.Sqrt(1-chord*chord))/math.Pi; math.Abs(got-want) > 0.04 {
				t.Errorf("%g m below an edge, column %d has %.3f of the sun, want %.3f", height, x, got, want)
			}
		}
	}
}

// Under a flat roof, a fine map settles the blocked samples in the dark half of a penumbra, with no ray.
func TestAPenumbraThatTheMapSettlesIsSmooth(t *testing.T) {
	s := overFloor()
	slab(s.world, matte(grey(1)), vec3{-5, 80, -5}, vec3{0, 80.001, 5})
	s.world.Add(scene.Sun(vec3{0, -1, 0}, 1))
	s.camera, s.width, s.height, s.frames = scene.Camera{Eye: vec3{0, 0.05, 0}, OrthoHeight: 1}, 48, 32, 2
	s.settings.ShadowSize, s.settings.ShadowDistance = 1024, 1
	m, squares := s.draw(t), 0.0
	for y := 4; y < m.Height-4; y++ {
		for x := 14; x < 20; x++ {
			step := float64(m.At(x, y)[0]-m.At(x, y+1)[0]) * math.Pi
			squares += step * step / float64(6*(m.Height-8))
		}
	}
	if t.Logf("along the edge, neighbours differ by %.3f of the sun", math.Sqrt(squares)); !(math.Sqrt(squares) < 0.05) || m.At(47, 8)[0]-m.At(0, 8)[0] < 0.3 {
		t.Fail()
	}
}

func TestGlassAndBlendsCastTintedPartialShadows(t *testing.T) {
	slow.Test(t)
	pane, veil := glass(0), matte(grey(1))
	pane.BaseColor, pane.Specular = mgl32.Vec4{0.9, 0.5, 0.1, 1}, 0
	veil.AlphaMode, veil.BaseColor[3] = scene.AlphaBlend, 0.75
	for name, light := range map[string]scene.Node{"a sun": scene.Sun(vec3{0, -1, 1}, 1), "a lamp": lamp(vec3{0, 20, -20}, 1000)} {
		s := overFloor()
		s.world.Add(light)
		open := s.draw(t)
		place(s.world, pane, meshgen.Floor(2), -0.5, 2, -1)
		place(s.world, pane, meshgen.Floor(2), -2, 2.1, -1.1)
		place(s.world, veil, meshgen.Floor(2), 2, 2, -1)
		m := s.draw(t)
		share := func(x, z float32) vec3 { return s.lux(m, x, z).Mul(1 / s.lux(open, x, z)[0]) }
		near(t, name+" through glass", share(0, 1), vec3{0.9, 0.5, 0.1}, 0.03)
		near(t, name+" through two panes", share(-1.35, 1), vec3{0.81, 0.25, 0.01}, 0.03)
		near(t, name+" through a blend", share(2.2, 1), grey(0.25), 0.03)
		near(t, "the floor, seen through two panes", share(-1.25, -1.7), vec3{0.81, 0.25, 0.01}, 0.05)
	}
}

// The lower of two blends is not the front layer, and has the volume's shadows.
func TestBlendsAndFogLieInTheShadowsOfLightsWithNoMap(t *testing.T) {
	slow.Test(t)
	film, veil := matte(grey(1)), matte(vec3{})
	film.AlphaMode, film.BaseColor[3], veil.AlphaMode, veil.BaseColor[3] = scene.AlphaBlend, 0.999, scene.AlphaBlend, 0.001
	for name, light := range map[string]scene.Node{"a sun": scene.Sun(vec3{0, -1, 0}, 1), "a lamp": lamp(vec3{0, 40, 0}, 1600)} {
		for _, on := range []struct {
			name   string
			border float32 // How near to the shadow's edge it must be right.
			add    func(*scene.Scene)
		}{
			{"a blend", 0.25, func(world *scene.Scene) { place(world, film, meshgen.Floor(12), 0, 0, 0) }},
			{"a blend behind another", 2, func(world *scene.Scene) {
				place(world, film, meshgen.Floor(12), 0, 0, 0)
				place(world, veil, meshgen.Floor(12), 0, 1, 0)
			}},
			{"fog", 2, func(world *scene.Scene) { world.Fog = scene.Fog{Density: 0.1, Height: 2, Falloff: 0.1} }},
		} {
			s := shot{world: uniform(0), camera: fromAbove, settings: withRays("fog=on shadow-distance=1 local-shadows=0")}
			place(s.world, matte(vec3{}), meshgen.Floor(12), 0, -1, 0)
			s.world.Add(light)
			on.add(s.world)
			open := s.draw(t)
			slab(s.world, matte(vec3{}), vec3{0, 11, -6}, vec3{6, 11.1, 6})
			m := s.draw(t)
			share := func(x float32) vec3 { return s.lux(m, x, 0).Mul(1 / s.lux(open, x, 0)[0]) }
			near(t, name+" on "+on.name, share(-on.border), grey(1), 0.035) // A step of blue in R11G11B10.
			near(t, name+" behind a roof, on "+on.name, share(on.border), vec3{}, 0)
		}
	}
}

func TestALampShinesOutOfItsBulb(t *testing.T) {
	s := overFloor()
	s.world.Add(lamp(vec3{0, 1, 0}, 1))
	want := s.lux(s.draw(t), 1, 1)
	place(s.world, matte(grey(1)), meshgen.Sphere(0.1, 8), 0, 1, 0)
	near(t, "the floor", s.lux(s.draw(t), 1, 1), want, 0.01)
}

// underLamps has a post among six coloured lamps. The first is the strongest.
func underLamps() (shot, scene.NodeID) {
	s := overFloor()
	s.width, s.height, s.settings = 64, 36, withRays("taa=on")
	slab(s.world, matte(vec3{}), vec3{-0.4, 0, -0.4}, vec3{0.4, 3, 0.4})
	strong := s.world.Add(lamp(vec3{-3, 2, 0}, 60))
	for i := range 5 {
		sin, cos := math.Sincos(float64(i))
		n := lamp(vec3{3 * float32(cos), 2, 3 * float32(sin)}, 3)
		n.Light.Color = vec3{1, 0.2 * float32(i), 1 - 0.2*float32(i)}
		s.world.Add(n)
	}
	s.settings.LocalShadows = 0
	return s, strong
}

func TestTheShadowsOfManyLampsHoldStill(t *testing.T) {
	slow.Frames(t)
	s, _ := underLamps()
	var last *hdr.Image
	s.frames, s.after = 48, func(frame int) {
		if frame == 46 {
			last = must(shared.Linear())
		}
	}
	m := s.draw(t)
	flicker, _ := difference(m, last)
	s.after = nil
	off, _ := difference(m, s.using(withRays("taa=on shadow-quality=ultra local-shadows=0")).draw(t))
	if t.Logf("frames differ by %.4f RMS, and from three times the rays by %.4f", flicker, off); flicker > 0.003 || off > 0.01 {
		t.Error("that is too much")
	}
}

func TestAMovingLampLeavesNoTrail(t *testing.T) {
	slow.Test(t)
	s, strong := underLamps()
	s.settings.TAA, s.frames = false, 24
	s.before = func(frame int, _ *shot) {
		sin, cos := math.Sincos(0.3 * float64(max(frame-16, 0)))
		check(t, s.world.Move(strong, mgl32.Translate3D(-3*float32(cos), 2, 3*float32(sin))))
	}
	moving := s.draw(t)
	s.before = nil
	settled := s.draw(t)
	var trail, sum float64
	for i, want := range settled.Pix {
		trail, sum = trail+math.Abs(float64(moving.Pix[i]-want)), sum+float64(want)
	}
	if t.Logf("it differs from the settled picture by %.3f", trail/sum); trail > 0.04*sum {
		t.Error("that is too much")
	}
}
