package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/internal/data/atmosphere"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// sunAbove stands some degrees over the horizon, toward -Z and a little to the right.
func sunAbove(degrees float32) scene.Node {
	return scene.Sun(mgl32.Rotate3DY(-0.3).Mul3(mgl32.Rotate3DX(mgl32.DegToRad(degrees))).Mul3x1(vec3{0, 0, 1}), 8)
}

func underSky(degrees float32, sky scene.Sky) *scene.Scene {
	world := new(scene.Scene)
	sky.Sun = world.Add(sunAbove(degrees))
	world.Environment.Sky = sky
	return world
}

func modelOf(world *scene.Scene) (*atmosphere.Model, lights.Sky) {
	model, sky := new(atmosphere.Model), lights.SkyOf(world)
	model.Set(sky.Sky)
	return model, sky
}

// whiteFloorUnder returns its radiance from the sky, and from the sun.
func whiteFloorUnder(world *scene.Scene) (ofSky, ofSun vec3) {
	const samples = 512
	model, sky := modelOf(world)
	for i := range samples {
		r := math.Sqrt((float64(i) + 0.5) / samples)
		sin, cos := math.Sincos(2.39996323 * float64(i))
		ofSky = ofSky.Add(model.Radiance(vec3{float32(r * cos), float32(math.Sqrt(1 - r*r)), float32(r * sin)}).Mul(8.0 / samples))
	}
	return ofSky, sky.Sunlight().Mul(8 * max(sky.ToSun.Y(), 0) / math.Pi)
}

func TestTheSkyMatchesItsFloat64Version(t *testing.T) {
	slow.Frames(t)
	for _, c := range []struct {
		degrees, clouds float32
		target          vec3
	}{{80, 0, vec3{0, 0.5, -1}}, {80, 0.7, vec3{0, 0.5, 1}}, {0.5, 0, vec3{0, 0.5, -1}}, {0.5, 0.3, vec3{0, 0.5, 1}}} {
		world, camera := underSky(c.degrees, scene.Sky{Clouds: c.clouds, CloudOffset: mgl32.Vec2{700, -9000}}), scene.Camera{Target: c.target, FieldOfView: 120}
		got := shot{world: world, camera: camera, settings: neutral("taa=off")}.draw(t)
		model, sky := modelOf(world)
		var worst, mean, count float32
		for i := 0; i < got.Width*got.Height; i += 5 {
			x, y := i%got.Width, i/got.Width
			across := vec3{float32(2*x + 1 - got.Width), float32(got.Height - 2*y - 1), -float32(got.Height) / float32(math.Sqrt(3))}
			d := camera.View().Mat3().Transpose().Mul3x1(across.Normalize())
			if d.Sub(sky.ToSun).Len() < 0.07 {
				continue
			}
			for k, want := range model.Radiance(d).Mul(8) {
				off := mgl32.Abs(got.At(x, y)[k]/want - 1)
				worst, mean, count = max(worst, off), mean+off, count+1
			}
		}
		if t.Logf("%+v: mean error %.1f%%, worst %.1f%%", c, 100*mean/count, 100*worst); !(worst < 0.05) {
			t.Error("want every channel of every pixel within 5%")
		}
	}
}

func TestLightFollowsTheSkysSunInTheSameFrame(t *testing.T) {
	slow.Test(t)
	world := underSky(60, scene.Sky{Clouds: 0.3})
	place(world, matte(grey(1)), meshgen.Floor(8), 0, 0, 0)
	s := shot{world: world, camera: closeUp(), frames: 2, settings: neutral("taa=off", "environment-strength=2", "light-strength=3", "environment-rotation=90")}
	s.before = func(frame int, _ *shot) {
		if frame == 1 {
			check(t, world.Set(world.Environment.Sky.Sun, sunAbove(4)))
		}
	}
	got := meanColor(s.draw(t))
	ofSky, ofSun := whiteFloorUnder(world)
	near(t, "the floor", got, ofSky.Mul(2).Add(ofSun.Mul(3)), 0.03)
	near(t, "the path tracer's floor", meanColor(traced(world, closeUp(), 32).draw(t)), ofSky.Add(ofSun), 0.03)

	bake, _, err := lighting.Options{Density: 0.5, Samples: 256, ProbeSpacing: 8}.Bake(t.Context(), world)
	check(t, err)
	check(t, bake.Apply(world))
	s = shot{world: world, camera: closeUp(), frames: 3}
	near(t, "the baked floor", meanColor(s.draw(t)), ofSky.Add(ofSun), 0.03)
	if stale := s.play(t).Warnings; len(stale) > 0 {
		t.Errorf("the bake does not know its own sky: %v", stale)
	}
}

func TestAMovingSunAllocatesNothingAndItsSkyRepeats(t *testing.T) {
	slow.Frames(t)
	world := underSky(3, scene.Sky{Clouds: 0.3})
	s, degrees := shot{world: world, camera: scene.Camera{Target: vec3{0, 0.3, -1}}, frames: 3}, float32(3)
	first := s.draw(t)
	if n := testing.AllocsPerRun(1, func() {
		degrees -= 2
		_ = world.Move(world.Environment.Sky.Sun, sunAbove(degrees).Transform)
		must(shared.Render(world, s.camera, step))
	}); n != 0 {
		t.Errorf("a frame in which the sun sets allocates %v times", n)
	}
	check(t, world.Move(world.Environment.Sky.Sun, sunAbove(3).Transform))
	if !slices.Equal(first.Pix, s.draw(t).Pix) {
		t.Error("the same sun gives another sky")
	}
}

func TestTheSunsDiscHasItsLight(t *testing.T) {
	slow.Test(t)
	world := underSky(10, scene.Sky{})
	_, sky := modelOf(world)
	got := shot{world: world, camera: scene.Camera{Target: sky.ToSun, FieldOfView: 2}, settings: neutral("environment-strength=0.1")}.draw(t).At(64, 36)
	near(t, "the disc", got, sky.Sunlight().Mul(0.8/(math.Pi*lights.SunRadius*lights.SunRadius)), 0.03)
}

func TestAirVeilsWhatIsFarAndNotWhatIsNear(t *testing.T) {
	slow.Test(t)
	seen := func(metres float32, sky scene.Sky) (wall, horizon vec3) {
		world := underSky(50, sky)
		place(world, matte(vec3{}), meshgen.Box(1, metres, metres), metres, 0, 0)
		model, _ := modelOf(world)
		return shot{world: world, camera: scene.Camera{Target: vec3{1, 0, 0}, FieldOfView: 1}}.draw(t).At(64, 36), model.Radiance(vec3{1, 0, 0}).Mul(8)
	}
	wall, _ := seen(50, scene.Sky{Haze: 10})
	near(t, "a near wall", wall, vec3{}, 0)
	wall, _ = seen(50000, scene.Sky{Haze: 10, NoAerialPerspective: true})
	near(t, "with no aerial perspective", wall, vec3{}, 0)
	wall, horizon := seen(100000, scene.Sky{})
	near(t, "a wall at the horizon", wall, horizon, 0.15)
}

func TestAnySkyGivesASanePicture(t *testing.T) {
	slow.Frames(t)
	nan, huge := float32(math.NaN()), float32(math.Inf(1))
	for _, x := range []float32{nan, huge, -huge} {
		world := underSky(-20, scene.Sky{Haze: x, Clouds: x, CloudOffset: mgl32.Vec2{x, x}, Ground: grey(x), Altitude: x, NightGlow: x})
		m := shot{world: world, camera: scene.Camera{Target: vec3{0, 0.3, -1}}}.draw(t)
		if slices.ContainsFunc(m.Pix, func(v float32) bool { return !(v >= 0 && v < 10) }) || x != -huge && meanColor(m) == (vec3{}) {
			t.Errorf("with %v everywhere, the night has a mean of %v", x, meanColor(m))
		}
	}
}
