package engine

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scaling"
	"github.com/keel/keel/scene"
)

// forgetTimes gives the renderer a new controller. That takes eight frames to conclude that the CPU
// is the bottleneck, so a shorter test does not depend on which processor is faster.
func forgetTimes() {
	shared.controller, shared.particleBudget = scaling.New(scaling.Config{}), particleBudget{}
}

func TestAnImpossibleBudgetNarrowsTheSceneAndAllocatesNothing(t *testing.T) {
	slow.Frames(t)
	for changes, want := range map[string][2]int{
		"":                             {64, 72},
		"min-scale=0.75":               {96, 72},
		"min-scale=0.75 supersample=2": {192, 144},
		"upscale=2":                    {32, 36},
		"dynamic-resolution=off":       {128, 72},
		"scale=0.75":                   {96, 72},
	} {
		s := yard().using(campaign(changes))
		s.frames = 4 // Each slot of the read-backs has been used.
		warm := s.play(t)
		forgetTimes()
		s.frames, s.settings.BudgetMS = 8, 0.001
		got := s.play(t)
		if got.SceneSize != want || got.Output != [2]int{128, 72} || !got.Overloaded {
			t.Errorf("%q: the scene is %v, want %v; overloaded is %v", changes, got.SceneSize, want, got.Overloaded)
		}
		if sheds := s.settings.DynamicResolution && s.settings.Scale == 0; got.Shed == 1 != sheds || got.Shed == 0 == sheds {
			t.Errorf("%q: %v is shed", changes, got.Shed)
		}
		if got.VulkanAllocations != warm.VulkanAllocations {
			t.Errorf("%q: narrowing made %d allocations", changes, got.VulkanAllocations-warm.VulkanAllocations)
		}
	}
}

func TestTheUnusedPartOfTheTargetsIsNeverRead(t *testing.T) {
	slow.Frames(t)
	nan, black := float32(math.NaN()), float32(0)
	for _, changes := range []string{"scale=0.61", "scale=0.61 gi=on traced-shadows=on", "scale=0.52 taa=off supersample=1.5"} {
		var images []*hdr.Image
		for _, poison := range []*float32{nil, &nan, &black} {
			s := everything().using(campaign(changes))
			s.width, s.height, s.frames, s.debug.Poison = 101, 57, 4, poison
			images = append(images, s.draw(t))
		}
		if !slices.Equal(images[0].Pix, images[1].Pix) || !slices.Equal(images[0].Pix, images[2].Pix) || mean(images[0]) < 0.05 {
			t.Errorf("%s: the means are %v, %v with NaN, and %v with black", changes, mean(images[0]), mean(images[1]), mean(images[2]))
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	slow.Frames(t)
	s := everything().using(campaign("hud=on gi=on traced-shadows=on"))
	s.width, s.height, s.frames = 64, 36, 4
	warm := s.play(t)
	for warm.AwaitingShaders > 0 { // A frame is not steady while the fluids' shaders compile.
		warm = s.play(t)
	}
	frame := 0
	var last Stats
	render := func() {
		frame++
		s.settings.Scale = 0.5 + float32(frame%33)/64 // Every width in turn.
		s.before(frame, &s)
		check(t, shared.SetSettings(s.settings))
		last = must(shared.Render(s.world, s.camera, step))
	}
	for range 4 {
		render()
	}
	// AllocsPerRun rounds its mean down, so all the frames are one run. It makes another first, which it does not count.
	frames := 1
	if n := testing.AllocsPerRun(1, func() {
		for range frames {
			render()
		}
		frames = 33
	}); n != 0 {
		t.Errorf("33 frames made %v allocations in Go", n)
	}
	if n := last.VulkanAllocations - warm.VulkanAllocations; n != 0 {
		t.Errorf("they made %d allocations in Vulkan", n)
	}
}

func TestResizingKeepsMemoryBounded(t *testing.T) {
	slow.Test(t)
	s := shot{world: uniform(1), settings: plain("shadows=off"), frames: 4} // By then the last scene has been freed.
	before := s.play(t).DeviceBytes
	heap := func() uint64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return m.HeapAlloc
	}
	heapBefore := heap()
	for i := range effort(300, 1000) {
		check(t, shared.Resize(1+i%37, 1+i%23))
	}
	if after, heapAfter := s.play(t).DeviceBytes, heap(); after != before || heapAfter > heapBefore+1<<20 {
		t.Errorf("device memory went from %d to %d, and the heap from %d to %d", before, after, heapBefore, heapAfter)
	}
}

func TestAnySizeRenders(t *testing.T) {
	slow.Test(t)
	for _, size := range [][2]int{{1, 1}, {15, 15}, {1, 4096}, {4096, 1}} {
		s := shot{world: uniform(0.5), width: size[0], height: size[1], frames: 2}
		white := place(s.world, changed(material(grey(1), 0, 0.5), func(m *scene.Material) {
			m.BaseColorMap.Image = painted(512, func(int, int) color.NRGBA { return color.NRGBA{255, 255, 255, 255} })
		}), card(1, 1), 0, 0, -1)
		paths, views := s, s
		paths.reference, paths.frames = true, 1
		views.others = []Viewport{{Mirror: white, Area: image.Rect(0, 0, 1, 1)}, {Texture: checkerboard(1, 1)}, {Area: image.Rect(size[0]-1, 0, size[0], size[1])}}
		for name, s := range map[string]shot{
			"effects": s.using(campaign("exposure=0 scale=0.5 hud=on lens-flare=0")), "rays": s.using(withRays("gi=on scale=0.5")),
			"streaming": s.using(plain("texture-memory-mib=1")), "path tracer": paths, "viewports": views,
		} {
			m := s.draw(t)
			got := vec3{slices.Min(m.Pix), slices.Max(m.Pix), float32(mean(m))}
			if s.reference { // A pixel's one path may be lost.
				got[0] = got[2]
			}
			near(t, fmt.Sprint(name, ": the range and the mean at ", size), got, grey(0.5), 0.03)
		}
	}
	for _, size := range [][2]int{{0, 5}, {5, -1}, {1 << 20, 5}} {
		if err := shared.Resize(size[0], size[1]); err == nil {
			t.Errorf("%v was accepted", size)
		}
	}
	if _, err := shared.Linear(); err != nil {
		t.Errorf("a refused size lost the last frame: %v", err)
	}
}

func TestAliasingComesCloseToThePeak(t *testing.T) {
	for _, changes := range []string{"", "taa=off", "hud=on upscale=2", "supersample=2"} {
		// In compute, shadow maps run beside the G-buffer, and so cannot share what the peak says they could.
		s := shot{world: uniform(1), settings: campaign("geometry=raster", changes), width: 320, height: 180}.play(t)
		t.Logf("%q: %d bytes, against %d alive at once and %d unaliased", changes, s.TransientBytes, s.PeakLiveBytes, s.UnaliasedBytes)
		if float64(s.TransientBytes) > 1.15*float64(s.PeakLiveBytes) || s.TransientBytes >= s.UnaliasedBytes {
			t.Fail()
		}
	}
}

func TestTheQueuesDoNotChangeTheImage(t *testing.T) {
	slow.Frames(t)
	var images []*hdr.Image
	for _, async := range []string{"on", "off"} {
		s := everything().using(campaign("gi=on traced-shadows=on exposure=0 async-compute=" + async))
		s.width, s.height, s.frames = 64, 36, 4
		stats := s.play(t)
		aside := map[string][]string{"raster": {"ssao", "reflections", "gi-trace"}, "compute": {"shadows", "gi-trace"}}[stats.Geometry]
		for _, p := range stats.Passes {
			if onCompute := async == "on" && shared.Device().AsyncCompute; slices.Contains(aside, p.Name) && onCompute != (p.Queue == "compute") {
				t.Errorf("with async-compute=%s, %s ran on %s", async, p.Name, p.Queue)
			}
		}
		images = append(images, must(shared.Linear()))
	}
	if !slices.Equal(images[0].Pix, images[1].Pix) {
		t.Error("the images differ")
	}
}

// supersampled draws a shot at 4×4 samples a pixel.
func supersampled(t *testing.T, s shot) *hdr.Image {
	s.width, s.height, s.frames, s.settings.TAA = 4*128, 4*72, 2, false
	large, m := s.draw(t), hdr.NewImage(128, 72)
	for i, x := range large.Pix {
		m.Pix[(i/3/s.width/4*128+i/3%s.width/4)*3+i%3] += x / 16
	}
	return m
}

func TestTAAConvergesToASupersampledImage(t *testing.T) {
	slow.Frames(t)
	s := yard().using(neutral())
	truth := supersampled(t, s)
	s.frames = 64
	full, narrow := psnr(s.draw(t), truth), psnr(s.using(neutral("scale=0.7")).draw(t), truth)
	s.frames = 2
	off := psnr(s.using(neutral("taa=off")).draw(t), truth)
	t.Logf("PSNR: %.2f dB without TAA, %.2f at scale 1, %.2f at scale 0.7", off, full, narrow)
	if full < off+3 || narrow < full-2 {
		t.Fail()
	}
}

// restless keeps a scene changing out of sight, as a game's always does, so that TAA cannot
// treat it as a still picture.
func restless(world *scene.Scene) func() {
	id := world.Add(scene.Node{})
	return func() { _ = world.Move(id, mgl32.Ident4()) }
}

func TestChangingTheScaleShowsNoJump(t *testing.T) {
	slow.Frames(t)
	random := rand.New(rand.NewPCG(5, 6))
	s := yard().using(neutral())
	s.frames = 48
	converged := s.draw(t)
	for name, scaleAt := range map[string]func(frame int) float32{
		"a sweep":       func(frame int) float32 { return 1 - float32(frame-24)/48 },
		"a sudden drop": func(int) float32 { return 0.5 },
		"random widths": func(int) float32 { return 0.5 + random.Float32()/2 },
	} {
		stir := restless(s.world)
		s.before = func(frame int, s *shot) {
			if stir(); frame >= 24 {
				s.settings.Scale = scaleAt(frame)
			}
		}
		var last *hdr.Image
		var steady, changing, astray float64
		s.after = func(frame int) {
			m := must(shared.Linear())
			if frame >= 16 {
				rms, _ := difference(m, last)
				if frame < 24 {
					steady = max(steady, rms)
				} else {
					changing = max(changing, rms)
				}
				rms, _ = difference(m, converged)
				astray = max(astray, rms)
			}
			last = m
		}
		s.play(t)
		t.Logf("%s: frames differ by at most %.4f, against %.4f at full width; at most %.4f from the converged image", name, changing, steady, astray)
		if changing > 1.5*steady || astray > 0.025 {
			t.Fail()
		}
	}
}

func TestWithoutTAAAStillSceneStandsStill(t *testing.T) {
	for _, changes := range []string{"", "supersample=2"} {
		s := yard().using(campaign("taa=off exposure=0 ssr=off", changes))
		s.outputs, s.frames = SDR, 3
		var frames [][]byte
		s.after = func(int) { frames = append(frames, must(shared.SDR()).Pix) }
		if s.play(t); !slices.Equal(frames[0], frames[1]) || !slices.Equal(frames[1], frames[2]) {
			t.Errorf("%q: the frames differ", changes)
		}
	}
}

func TestAMovingObjectHasItsVelocityAndLeavesNoTrail(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		s := shot{world: uniform(1), camera: fromFront, settings: neutral(scale, "ssao=off ssr=off"), frames: 24}
		wall := matte(grey(0.5))
		wall.BaseColorMap.Image = checkerboard(64, 2)
		place(s.world, wall, card(8, 8), 0, 0, -1)
		stir := restless(s.world)
		s.before = func(int, *shot) { stir() }
		empty := s.draw(t)

		box := place(s.world, glowing(vec3{1, 0, 0}), card(1, 1), 0, 0, 0)
		s.before = func(frame int, _ *shot) {
			check(t, s.world.Move(box, mgl32.Translate3D(float32(frame-23)*3/16+2, 0, 0)))
		}
		m := s.draw(t)
		for x := range 84 { // The box now starts at column 88.
			if c := m.At(x, 36); c[0]-c[1] > 0.01 {
				t.Fatalf("column %d is still red: %v, where the wall alone is %v", x, c, empty.At(x, 36))
			}
		}
		s.view, s.frames = "velocity", 2
		m = s.draw(t)
		near(t, "its velocity", s.at(m, vec3{-22*3.0/16 + 2, 0, 0}), vec3{3, 0, 0}, 0.01)
		near(t, "the wall's", s.at(m, vec3{3, 0, 0}), vec3{}, 0)
	})
}

func TestBloomStaysCentredAtEveryWidth(t *testing.T) {
	slow.Test(t)
	s := shot{world: &scene.Scene{}, camera: fromFront, frames: 16}
	place(s.world, glowing(grey(8)), meshgen.Sphere(0.15, 8), 0.3, 0, 0)
	for width := 100; width < 117; width++ {
		m := s.using(neutral(fmt.Sprint("bloom=on bloom-strength=0.5 ssao=off ssr=off shadows=off scale=", float32(width)/128))).draw(t)
		var sum, moment float64
		for i := range 128 * 72 {
			if x := float64(i%128) + 0.5; math.Abs(float64(i/128)-35.5) > 4 { // The glow, without the dot.
				sum, moment = sum+float64(m.Pix[3*i]), moment+x*float64(m.Pix[3*i])
			}
		}
		if centre := moment / sum; !(math.Abs(centre-(64+0.3*16)) < 0.5) {
			t.Errorf("at width %d the glow is centred on %.2f", width, centre)
		}
	}
}

func TestTimeThatMovesBetweenTheQueuesIsNotCountedTwice(t *testing.T) {
	var l statsRing
	for frame := range 20 {
		s := Stats{Scale: 1, GPUMS: 13.5, FixedMS: [...]float64{4.25, 4.25, 5.25}[frame%3]}
		if got := l.sample(&s); frame > 0 && got.GPUMS != 13.5 {
			t.Fatalf("frame %d took 13.5 ms, and the controller is told %v", frame, got.GPUMS)
		}
	}
}

func TestShadowsThatAreDrawnNowAndThenCostNoExtraWidth(t *testing.T) {
	scalesFor := func(fixedMS func(frame int) float64) (scales []float64) {
		var l statsRing
		controller := scaling.New(scaling.Config{BudgetMS: 16})
		for frame := range 600 {
			if frame >= 2 {
				s := Stats{Scale: scales[frame-2], FixedMS: fixedMS(frame - 2)}
				s.GPUMS = s.FixedMS + 10*s.Scale
				controller.Observe(l.sample(&s))
			}
			scales = append(scales, float64(controller.Next()))
		}
		return scales
	}
	always := scalesFor(func(int) float64 { return 8 })
	sometimes := scalesFor(func(frame int) float64 {
		if frame == 0 {
			return 500 // The driver compiles.
		}
		return [...]float64{6, 8, 6, 6, 8}[frame%5]
	})
	// A scale of 0.8 takes the whole budget, of which the controller keeps back about 5%.
	if got := sometimes[599]; !slices.Equal(always, sometimes) || got < 0.7 || got > 0.8 {
		t.Errorf("the scale ends at %v, and at %v with shadows in every frame", got, always[599])
	}
}
