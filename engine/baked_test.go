package engine

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"

	"github.com/keel/keel/internal/test/slow"
)

func bakeLight(t *testing.T, world *scene.Scene) {
	bakeLightWith(t, lighting.Options{Density: 6, Samples: 24, ProbeSpacing: 0.8}, world)
}

func bakeLightWith(t *testing.T, o lighting.Options, world *scene.Scene) {
	t.Helper()
	baked, _, err := o.Bake(t.Context(), world)
	check(t, err)
	check(t, baked.Apply(world))
}

// forBakes is plain, but on a CPU with one lighting shader to compile in place of three.
func forBakes(changes ...string) settings.Settings {
	s := plain(changes...)
	s.TileClasses = effort(0, 1) == 1
	return s
}

// cellar is a shut box of 3 m, whose walls give a light of 2 all round, under a far brighter sky.
// The camera looks down from inside.
func cellar() shot {
	world, walls := uniform(50), matte(grey(0.5))
	walls.Emissive, walls.DoubleSided = grey(1), true
	place(world, walls, meshgen.Box(3, 3, 3), 0, 1.5, 0)
	return shot{world: world, camera: scene.Camera{Eye: vec3{0, 2.5, 0}, OrthoHeight: 4.5}, settings: forBakes()}
}

func TestALightmapLightsBothRasterisersAlike(t *testing.T) {
	slow.Test(t)
	world := &scene.Scene{}
	place(world, matte(vec3{1, 0.5, 0.25}), meshgen.Floor(3), 0, 0, 0)
	place(world, glowing(grey(2)), meshgen.Quad(vec3{}, vec3{0.5, 0, 0}, vec3{0, 0, 0.5}), -0.5, 1, -0.5)
	place(world, glowing(vec3{0, 0, 3}), meshgen.Floor(1), 2.8, 0, 0)
	place(world, matte(grey(1)), meshgen.Sphere(0.7, 24), -2.5, 0, 0)
	bakeLightWith(t, lighting.Options{Density: 10, Samples: 192, ProbeSpacing: 4}, world)
	s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0.9, 0}, OrthoHeight: 4.5}}
	const underACorner = 0.13853 // The form factor to a square from as far away as it is wide.
	test := func(t *testing.T, geometry string) {
		fine := s.using(forBakes(geometry, "detail-error=0"))
		m := fine.draw(t)
		// The four pixels around the origin.
		corner := vec3(m.At(63, 35)).Add(m.At(64, 35)).Add(m.At(63, 36)).Add(m.At(64, 36)).Mul(0.25)
		near(t, "the floor under the panel's corner", corner, vec3{1, 0.5, 0.25}.Mul(2*underACorner), 0.03)
		near(t, "an emissive surface", s.at(m, vec3{2.8, 0, 0}), vec3{0, 0, 3}, 0.02)
		near(t, "the floor with the setting off", s.at(s.using(forBakes(geometry, "baked-lighting=off")).draw(t), vec3{}), vec3{}, 0)

		coarse, side := s.using(forBakes(geometry, "detail-error=3")), vec3{-2, 0, -0.1}
		if all, few := fine.play(t).Triangles, coarse.play(t).Triangles; few > all*2/3 || s.at(m, side)[0] < 0.01 {
			t.Errorf("%d of %d triangles are left, and the ball's side is %v", few, all, s.at(m, side))
		}
		near(t, "the ball at a lower level of detail", s.at(coarse.draw(t), side), s.at(m, side), 0.1)
	}
	if effort(0, 1) == 0 { // Lavapipe compiles the lighting again for each, so it takes the one that -geometry names.
		test(t, "")
		return
	}
	eachGeometry(t, test)
}

func TestAnInsetShadowMergesWithABakedOne(t *testing.T) {
	slow.Test(t)
	s, roof := roofed(matte(vec3{}))
	s.world.Environment.Color = grey(0.25)
	bakeLight(t, s.world)
	check(t, s.world.SetHidden(roof, true)) // So that no map has its shadow.
	s.settings = forBakes("shadow-size=1024")
	alone := s.draw(t)
	s.world.Add(scene.Node{Mesh: meshgen.Mesh(matte(vec3{}), meshgen.Floor(1)), Transform: mgl32.Translate3D(-2, 2, 0.6), Shadows: scene.InsetShadow})
	m := s.draw(t)
	for name, z := range map[string]float32{"baked": -0.2, "baked and inset": 0.25, "baked edge and inset": 0.5, "inset": 0.9} {
		near(t, "the shadow that is "+name, s.at(m, vec3{0, 0, z}), grey(0.245), 0.03)
	}
	near(t, "the baked shadow, before the other", s.at(alone, vec3{0, 0, 0.25}), s.at(m, vec3{0, 0, 0.25}), 0)
	near(t, "the floor in the sun", s.at(m, vec3{2, 0, 0}), grey(1.25), 0.03)

	sun, _ := s.world.Find(scene.NodeID{}, "Sun")
	n, _ := s.world.Node(sun)
	n.Light.Color, n.Light.Intensity = vec3{1, 0.5, 0}, 2*n.Light.Intensity
	check(t, s.world.Set(sun, n))
	m = s.using(forBakes("shadows=off")).draw(t)
	near(t, "the floor in another sunlight", s.at(m, vec3{2, 0, 0}), vec3{2.25, 1.25, 0.25}, 0.03)
	near(t, "its baked shadow, with no maps", s.at(m, vec3{}), grey(0.245), 0.03)

	check(t, s.world.Move(sun, scene.Sun(vec3{-1, -1, 0}, 1).Transform))
	near(t, "that place, once the sun has moved", s.at(s.draw(t), vec3{}), vec3{2.25, 1.25, 0.25}, 0.03)
}

func TestHairInBakedShadeIsDark(t *testing.T) {
	world, walls := uniform(1), matte(grey(0.1))
	world.Add(scene.Sun(vec3{0.2, -1, 0}, 3))
	walls.DoubleSided = true
	place(world, walls, meshgen.Box(2.5, 2, 2.5), -1.5, 1, 0)
	place(world, walls, meshgen.Floor(2.5), 2, 0, 0)
	bakeLight(t, world)
	inside, outside := vec3{-1.5, 1, 0}, vec3{2, 1, 0}
	for _, p := range []vec3{inside, outside} {
		place(world, hair(grey(0.5)), meshgen.Floor(1), p[0], p[1], p[2])
	}
	s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 1.5, 0}, OrthoHeight: 4.5}}
	unbaked := s.using(forBakes("baked-lighting=off")).draw(t)
	if sky := s.at(unbaked, inside); sky[0] < 0.5 {
		t.Errorf("without the bake, the sky gives the hair in the box only %v", sky)
	}
	for _, shadows := range []string{"shadows=on", "shadows=off"} {
		m := s.using(forBakes(shadows)).draw(t)
		near(t, "hair in the box with "+shadows, s.at(m, inside), vec3{}, 0)
		near(t, "hair in the open with "+shadows, s.at(m, outside), s.at(unbaked, outside), 0.15)
	}
}

func TestWhatIsNotBakedFitsInWithWhatIs(t *testing.T) {
	s := cellar()
	bakeLight(t, s.world)
	place(s.world, matte(vec3{1, 0.5, 0.25}), meshgen.Sphere(0.3, 8), -1, 0.5, -1)
	place(s.world, material(grey(1), 1, 0.5), meshgen.Sphere(0.3, 8), 1, 0.5, -1)
	s.world.Add(scene.Node{Decal: matte(vec3{1, 0.5, 0}), Transform: onFloor(-0.8, 0.8)})
	want := map[string][2]vec3{
		"the floor": {{}, grey(2)}, "a matte ball": {{-1, 0, -1}, {2, 1, 0.5}}, "a metal ball": {{1, 0, -1}, grey(2)},
		"a decal": {{-0.8, 0, 0.8}, {3, 2, 1}},
	}
	if effort(0, 1) == 1 { // Its shader takes lavapipe longer than all the rest.
		veil := matte(vec3{1, 0, 0})
		veil.AlphaMode, veil.BaseColor[3] = scene.AlphaBlend, 0.5
		place(s.world, veil, meshgen.Floor(0.6), 1, 0.5, 1)
		want["a blended surface"] = [2]vec3{{1, 0, 1}, {2, 1, 1}}
	}
	m := s.draw(t)
	for name, w := range want {
		near(t, name, s.at(m, w[0]), w[1], 0.05)
	}
}

func TestAmbientOcclusionDimsBakedLightAndNotEmission(t *testing.T) {
	s := cellar()
	bakeLight(t, s.world)
	place(s.world, matte(grey(1)), meshgen.Box(1, 0.5, 1), 0, 0.25, 0)
	s.camera, s.settings = scene.Camera{Eye: vec3{0, 1.2, 1.4}, Target: vec3{0, 0, 0.5}, FieldOfView: 60}, forBakes("ssao=on")
	foot := vec3{0, 0, 0.55}
	got := s.at(s.draw(t), foot)
	s.view = "ao"
	open := s.at(s.draw(t), foot)[0]
	// The floor emits 1 and reflects 1. With its albedo of 0.5, the occluder gives some of that back.
	want := 1 + ((0.6878*open-1.7559)*open+2.0679)*open
	if near(t, "the floor at a box's foot", got, grey(want), 0.03); open > 0.8 {
		t.Errorf("%v of it is open", open)
	}
}

func TestAFrameThatScalesItsBakeAllocatesNothing(t *testing.T) {
	s, lamp := porch(t, scene.Environment{Color: grey(1)}, 60)
	for name, candela := range map[string]float32{"scaled": 60, "stale": 0} {
		flicker := func() { candela += 0.01; setLight(s.world, lamp, grey(1), candela) }
		s.frames, s.before = 3, func(int, *shot) { flicker() }
		s.play(t)
		if n := testing.AllocsPerRun(1, func() {
			flicker()
			must(shared.Render(s.world, s.camera, step))
		}); n != 0 {
			t.Errorf("a frame whose bake is %s allocates %v times", name, n)
		}
	}
}

func TestABakedFrameAllocatesNothing(t *testing.T) {
	s := cellar()
	bakeLight(t, s.world)
	if effort(0, 1) == 1 { // A custom material takes the lightmap too, but lavapipe takes long over its shaders.
		for _, n := range s.world.Nodes() {
			shaded(n.Mesh.Primitives[0].Material, leavesAlone, mgl32.Vec4{})
		}
		s = s.preloaded(t)
	}
	ball := place(s.world, matte(grey(1)), meshgen.Sphere(0.2, 4), 1, 1, 1)
	s.frames = 3
	s.before = func(frame int, _ *shot) { _ = s.world.Move(ball, mgl32.Translate3D(1, 1+float32(frame)/8, 1)) }
	near(t, "the floor", s.at(s.draw(t), vec3{}), grey(2), 0.05)
	frame := 0
	if n := testing.AllocsPerRun(1, func() {
		frame++
		s.before(frame, nil)
		must(shared.Render(s.world, s.camera, step))
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
