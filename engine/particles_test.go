package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"

	"github.com/keel/keel/internal/test/slow"
)

// puff is some particles that stand still in one place.
func puff(count int, size float32, color vec3, opacity float32) *fx.Effect {
	return &fx.Effect{
		Emitter: fx.Emitter{Burst: count}, Life: fx.Range{Min: 9, Max: 9}, Size: fx.Constant(size), Opacity: fx.Constant(opacity),
		Color: [3]fx.Curve{fx.Constant(color[0]), fx.Constant(color[1]), fx.Constant(color[2])},
	}
}

func lookingLike(e *fx.Effect, look fx.Look) *fx.Effect { e.Look = look; return e }

// emit starts an effect, and runs it for a moment. Its x and y are moved to the middle of a pixel.
func emit(world *scene.Scene, e *fx.Effect, x, y, z float32) scene.NodeID {
	node := world.Add(scene.Node{Transform: mgl32.Translate3D(x+1.0/32, y-1.0/32, z)})
	must(world.AddEffect(node, e))
	world.Advance(2 * step)
	return node
}

func TestParticlesAreLaidFromFarToNear(t *testing.T) {
	world, glow := uniform(0), fx.Look{Glow: 1}
	place(world, glowing(vec3{0, 0, 1}), card(9, 9), 0, 0, -5)
	emit(world, lookingLike(puff(1, 1, vec3{1, 0, 0}, 0.5), glow), -3, 0, 1)
	emit(world, lookingLike(puff(1, 1, vec3{0, 1, 0}, 0.5), glow), -3, 0, 0)
	emit(world, lookingLike(puff(1, 1, vec3{0, 1, 0}, 0.5), glow), -1.5, 0, 1)
	emit(world, lookingLike(puff(1, 1, vec3{1, 0, 0}, 0.5), glow), -1.5, 0, 0)
	emit(world, lookingLike(puff(3, 1, vec3{1, 0, 0}, 0.5), fx.Look{Glow: 2, Additive: true}), 0, 0, 0)
	// More than a tile can sort in shared memory, and each too faint for a small float to take.
	faint := float32(16.0 / 65535)
	emit(world, lookingLike(puff(1500, 0.5, vec3{0, 1, 0}, faint), glow), 2.5, 0.75, 0)
	emit(world, lookingLike(puff(1500, 0.5, vec3{1, 0, 0}, faint), glow), 2.5, 0.75, 1)
	emit(world, lookingLike(puff(150, 0.5, vec3{0, 1, 0}, 10*faint), glow), 2.5, -1.5, 0)
	emit(world, lookingLike(puff(150, 0.5, vec3{1, 0, 0}, 10*faint), glow), 2.5, -1.5, 1)
	check(t, world.SetHidden(emit(world, puff(1, 1, grey(0), 1), 0, -1.5, 0), true))

	for _, changes := range []string{"scale=1", "scale=0.5"} {
		s := shot{world: world, camera: fromFront, settings: plain(changes)}
		m, through := s.draw(t), float32(math.Pow(float64(1-faint), 1500))
		near(t, "red before green", s.at(m, vec3{-3, 0, 0}), vec3{0.5, 0.25, 0.25}, 0.005)
		near(t, "green before red", s.at(m, vec3{-1.5, 0, 0}), vec3{0.25, 0.5, 0.25}, 0.005)
		near(t, "three that add", s.at(m, vec3{}), vec3{3, 0, 1}, 0.005)
		near(t, "those at half their radius", s.at(m, vec3{0.25, 0, 0}), vec3{3 * 0.75 * 0.75, 0, 1}, 0.005)
		near(t, "3000 faint layers", s.at(m, vec3{2.51, 0.74, 0}), vec3{1 - through, through * (1 - through), through * through}, 0.005)
		near(t, "300 layers", s.at(m, vec3{2.51, -1.51, 0}), vec3{1 - through, through * (1 - through), through * through}, 0.005)
		near(t, "a hidden one", s.at(m, vec3{0, -1.5, 0}), vec3{0, 0, 1}, 0.005)
	}
}

func TestParticlesAreSoftAgainstDepth(t *testing.T) {
	world := uniform(0)
	place(world, matte(grey(0)), card(9, 9), 0, 0, 0)
	depths := []float32{-0.1, 0.5, 1.5, 3}
	for i, z := range depths {
		emit(world, lookingLike(puff(1, 1, grey(1), 1), fx.Look{Glow: 1, Softness: 2}), float32(2*i-3), 0, z)
	}
	s := shot{world: world, camera: fromFront}
	m := s.draw(t)
	for i, z := range depths {
		near(t, "a particle before a wall", s.at(m, vec3{float32(2*i - 3), 0, 0}), grey(mgl32.Clamp(z/2, 0, 1)), 0.005)
	}
}

func TestParticlesAreLitAndShadowed(t *testing.T) {
	const sideways = (1 - 0.35*0.35) / (4 * math.Pi) / 1.18927 // The phase function at a right angle.
	world, tint := uniform(0.1), vec3{1, 0.5, 0.25}
	world.Add(scene.Sun(vec3{0, -1, 0}, 10))
	place(world, matte(grey(1)), meshgen.Box(4, 0.1, 4), -2.5, 2, 0)
	place(world, matte(grey(1)), meshgen.Box(9, 0.1, 4), 0, -2.2, 0)
	bulb := lamp(vec3{1.0 / 32, -1 - 1.0/32, 0}, 2)
	bulb.Light.Range = 1.5
	world.Add(bulb)
	for _, x := range []float32{-2.5, 0, 2.5} {
		emit(world, puff(1, 0.5, tint, 1), x, -0.5, 0)
	}
	s := shot{world: world, camera: fromFront}
	m := s.draw(t)
	near(t, "one in shadow", s.at(m, vec3{-2.5, -0.5, 0}), tint.Mul(0.1), 0.01)
	near(t, "one in the sun", s.at(m, vec3{2.5, -0.5, 0}), tint.Mul(0.1+10*sideways), 0.01)
	near(t, "one by a lamp too", s.at(m, vec3{0, -0.5, 0}), tint.Mul(0.1+(10+8*(1-1.0/81))*sideways), 0.01)
}

func TestAParticleCarriesALight(t *testing.T) {
	world := uniform(0)
	place(world, matte(grey(1)), card(9, 9), 0, 0, 0)
	e := puff(1, 0, vec3{1, 0.5, 0}, 0.5)
	e.Light = fx.Light{Candela: 8 * math.Pi, Range: 100}
	emit(world, e, 0, 0, 2)
	s := shot{world: world, camera: fromFront}
	near(t, "the wall", s.at(s.draw(t), vec3{}), vec3{1, 0.5, 0}, 0.02)
	near(t, "the wall without particles", s.at(s.using(plain("particles=off")).draw(t), vec3{}), vec3{}, 0)
}

func TestAStreakUnderAPixelWideKeepsItsLight(t *testing.T) {
	e := lookingLike(puff(1, 0.01, grey(1), 1), fx.Look{Glow: 100})
	e.Emitter.Speed, e.Streak = fx.Range{Min: 1, Max: 1}, fx.Constant(3)
	world := uniform(0)
	must(world.AddEffect(world.Add(scene.Node{Transform: mgl32.Translate3D(1, 1, 0).Mul4(mgl32.HomogRotate3DZ(-1))}), e))
	world.Advance(step)
	const radius, length = 0.08, 48.0 // In pixels.
	sum := float32(mean(shot{world: world, camera: fromFront}.draw(t))) * 128 * 72
	near(t, "the sum of the image", grey(sum), grey(100*radius*(math.Pi/3*radius+16.0/15*length)), 0.02)
}

func TestParticlesLeaveNoTraceInTheHistory(t *testing.T) {
	slow.Frames(t)
	draw := func(count int) *hdr.Image {
		s := yard()
		node := emit(s.world, lookingLike(puff(count, 2, vec3{1, 0, 1}, 1), fx.Look{Glow: 5}), 0, 1, 2)
		s.settings, s.frames = withGI(), 4
		s.before = func(frame int, s *shot) { check(t, s.world.SetHidden(node, frame == 3)) }
		return s.draw(t)
	}
	if !slices.Equal(draw(1).Pix, draw(0).Pix) {
		t.Error("a particle that is gone still shows")
	}
}

func TestTooLittleRoomThinsEveryTile(t *testing.T) {
	world := uniform(0)
	emit(world, lookingLike(puff(100, 1000, grey(1), 0.01), fx.Look{Glow: 1, Additive: true, Softness: 1}), 0, 0, -600)
	s := shot{world: world, camera: fromFront, debug: debug{KeyRoom: 8 * 5 * 61}}
	s.camera.Far = 2000
	m := s.draw(t)
	near(t, "the least and the most", vec3{slices.Min(m.Pix), slices.Max(m.Pix)}, vec3{0.6, 0.6}, 0.01)
}

func TestWeatherDropsToItsBudgetAndRecovers(t *testing.T) {
	var control particleBudget
	s := campaign("budget-ms=16")
	var inFlight [2]Stats
	run := func(frames int, fullMS float64) (over int) {
		for range frames {
			control.observe(&inFlight[0], &s)
			density := control.density(&s)
			inFlight[0], inFlight[1] = inFlight[1], Stats{Particles: 1, ParticleDensity: density, WeatherMS: 1 + fullMS*density}
			if inFlight[1].WeatherMS > 5 {
				over++
			}
		}
		return over
	}
	if run(50, 3); run(1, 100)+run(50, 3) != 1 || control.density(&s) != 1 {
		t.Errorf("one slow frame leaves a density of %g", control.density(&s))
	}
	if over := run(300, 12); over > 6 || control.density(&s) != 0.25 {
		t.Errorf("under load, %d frames are over, at a density of %g", over, control.density(&s))
	}
	if over := run(300, 1); over > 0 || control.density(&s) != 1 {
		t.Errorf("afterwards, %d frames are over, at a density of %g", over, control.density(&s))
	}
}

func TestWeatherIsReportedAndThinned(t *testing.T) {
	defer forgetTimes()
	world := uniform(1)
	emit(world, puff(800, 0.1, grey(1), 1), 0, 0, 0)
	for changes, want := range map[string]int{"weather-budget-ms=0.00001": 800, "weather-budget-ms=0.00001 budget-ms=10000": 100, "particle-density=0.5": 400} {
		stats := shot{world: world, camera: fromFront, settings: plain(changes), frames: 6}.play(t)
		if stats.Particles != want || stats.ParticleDensity != float64(want)/800 || stats.WeatherMS <= 0 || stats.WeatherMS >= stats.GPUMS {
			t.Errorf("with %s: %d particles, at %g, in %g of %g ms", changes, stats.Particles, stats.ParticleDensity, stats.WeatherMS, stats.GPUMS)
		}
	}
}
