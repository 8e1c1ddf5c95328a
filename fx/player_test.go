package fx

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

var origin mgl32.Mat4

func play(t testing.TB, e Effect) *Player {
	t.Helper()
	p, err := NewPlayer(&e, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func spritesAt(p *Player, seconds float64, toWorld mgl32.Mat4, w Wind) []Sprite {
	p.RunTo(seconds, toWorld, w)
	return p.Sprites(nil, 1)
}

func near(t *testing.T, what string, got, want, tolerance float32) {
	t.Helper()
	if ok := mgl32.Abs(got-want) <= tolerance; !ok {
		t.Errorf("%s is %g; want %g", what, got, want)
	}
}

// busy uses all that an effect can do.
var busy = Effect{
	Emitter: Emitter{Shape: Area, Size: mgl32.Vec2{9, 5}, Rate: 20000, Burst: 3000, Angle: 70, Speed: Range{1, 6}, Drift: true},
	Life:    Range{0.3, 0.9}, Gravity: Linear(9, 30), Drag: Constant(2), Turbulence: 2, Collide: true,
	Size: Bezier(0, 1, 1, 0), Scale: Range{1, 2}, Streak: Constant(0.1), Light: Light{Candela: 1, Every: 100},
}

func TestCurves(t *testing.T) {
	for _, c := range []struct {
		curve    Curve
		at, want float32
	}{
		{Curve{}, 0.3, 7}, {Constant(2), 0.3, 2}, {Linear(2, 4), 0.25, 2.5}, {Linear(0, 1, 5), 0.75, 3}, {Linear(0, 1, 5), 1, 5},
		{Curve{Values: []float32{0, 1, 0}, At: []float32{0, 0.2, 1}}, 0.6, 0.5},
		{Bezier(0, 1, 1, 0), 0.5, 0.75}, {Bezier(1, 2, 4, 8), 0.25, (27*1 + 27*2 + 9*4 + 8) / 64.0},
		{Curve{Values: []float32{0, 0, 0, 1, 2, 4, 8}, Bezier: true, At: []float32{0, 0.2, 1}}, 0.4, (27*1 + 27*2 + 9*4 + 8) / 64.0},
	} {
		s := c.curve.spline(7, 1, 0)
		near(t, "a curve", s.at(c.at), c.want, 1e-5)
	}
}

func TestAThrownParticleFollowsAParabola(t *testing.T) {
	p := play(t, Effect{Emitter: Emitter{Burst: 1, Speed: Range{10, 10}}, Life: Range{2, 2}, Gravity: Constant(10), Size: Linear(0, 2), Opacity: Linear(1, 0)})
	for _, seconds := range []float32{0.5, 1, 1.508} {
		s := spritesAt(p, float64(seconds), mgl32.Translate3D(1, 2, 3).Mul4(mgl32.HomogRotate3DZ(-math.Pi/4)), Wind{})[0]
		near(t, "x", s.Position[0], 1+7.0711*seconds, 1e-3)
		near(t, "y", s.Position[1], 2+7.0711*seconds-5*seconds*seconds, 0.1*seconds) // Half a step's gravity.
		near(t, "size", s.Size, seconds, 1e-4)
		near(t, "opacity", float32(s.Color[3])/65535, 1-seconds/2, 1e-4)
	}
	if n := len(spritesAt(p, 2.02, origin, Wind{})); n != 0 {
		t.Errorf("%d outlive their life", n)
	}
}

func TestEmittersFillTheirShapesAndObeyOverrides(t *testing.T) {
	p := play(t, Effect{Emitter: Emitter{Rate: 10}, Streak: Constant(1)})
	for shape, half := range map[Shape]vec{Point: {}, Line: {2, 0, 0}, Area: {2, 0, 1}} {
		p.Emitter = Emitter{Shape: shape, Size: mgl32.Vec2{4, 2}, Rate: 3000}
		sprites := spritesAt(p, 10*float64(shape+1), origin, Wind{})
		near(t, "the count", float32(len(sprites)), 3000, 2)
		for axis := range 3 {
			var least, most float32
			for _, s := range sprites {
				least, most = min(least, s.Position[axis]), max(most, s.Position[axis])
			}
			near(t, "the least coordinate", least, -half[axis], 0.01)
			near(t, "the greatest coordinate", most, half[axis], 0.01)
		}
	}
	p.Emitter = Emitter{Rate: 3000, Angle: 60, Speed: Range{2, 4}}
	var lowest, rise, speed float32 = 1, 0, 0
	var quarters [4]float32
	for _, s := range spritesAt(p, 100, origin, Wind{}) {
		v := vec(s.Streak)
		lowest, rise, speed = min(lowest, v[1]/v.Len()), rise+v[1]/v.Len()/3000, speed+v.Len()/3000
		quarters[int(math.Atan2(float64(v[2]), float64(v[0]))/(math.Pi/2)+4)%4]++
	}
	near(t, "the widest angle's cosine", lowest, 0.5, 0.002)
	near(t, "the mean cosine", rise, 0.75, 0.01)
	near(t, "the fullest quarter of the circle", slices.Max(quarters[:]), 750, 70)
	near(t, "the mean speed", speed, 3, 0.04)
}

func TestSpaces(t *testing.T) {
	upsideDown := mgl32.Translate3D(5, 0, 0).Mul4(mgl32.HomogRotate3DZ(math.Pi)).Mul4(mgl32.Scale3D(2, 2, 2))
	for local, want := range map[bool]struct{ x, size float32 }{false: {5, 0.1}, true: {9, 0.2}} {
		p := play(t, Effect{Emitter: Emitter{Burst: 1}, Local: local, Gravity: Constant(8)})
		p.RunTo(0.25, upsideDown, Wind{})
		s := spritesAt(p, 0.5, mgl32.Translate3D(4, 0, 0).Mul4(upsideDown), Wind{})[0]
		near(t, "x", s.Position[0], want.x, 1e-4)
		near(t, "y", s.Position[1], -1, 0.04)
		near(t, "size", s.Size, want.size, 1e-6)
	}
}

func TestAMovingEmitterLeavesAnEvenTrail(t *testing.T) {
	p := play(t, Effect{Emitter: Emitter{Rate: 600}})
	p.RunTo(0, origin, Wind{})
	sprites := spritesAt(p, 0.1, mgl32.Translate3D(60, 0, 0), Wind{})
	slices.SortFunc(sprites, func(a, b Sprite) int { return int(1000 * (a.Position[0] - b.Position[0])) })
	for i := range 60 {
		near(t, "x", sprites[i].Position[0], float32(i)+0.5, 0.501)
	}
}

func TestWindCarriesParticlesExceptInShelter(t *testing.T) {
	w := Wind{Velocity: vec{2, 0, 0}, Shelter: shelterOf(floor, [3]vec{{0, 0, -9}, {0, 0, 18}, {0, 9, 0}})}
	for _, c := range []struct {
		local, noWind bool
		x, want       float32
	}{{false, false, -9, 2}, {true, false, -9, 2}, {false, false, 1, 0.24}, {false, true, -9, 0}} {
		p := play(t, Effect{Emitter: Emitter{Burst: 1}, Life: Range{3, 3}, Local: c.local, NoWind: c.noWind, Drag: Constant(10), Gravity: Constant(5), Streak: Constant(1)})
		v := spritesAt(p, 2, mgl32.Translate3D(c.x, 3, 0).Mul4(mgl32.HomogRotate3DY(1)), w)[0].Streak
		near(t, "the drift", v[0], c.want, 1e-3)
		near(t, "the fall", v[1], -0.5, 1e-3)
	}
}

func TestParticlesStopWhenTheWindDoes(t *testing.T) {
	p := play(t, Effect{Emitter: Emitter{Burst: 16}, Life: Range{9, 9}, Drag: Constant(20), Streak: Constant(1)})
	for i, speed := range []float32{3, 0, 0, 5} {
		for _, s := range spritesAt(p, float64(i+1), origin, Wind{Velocity: vec{speed, 0, 0}}) {
			near(t, "the drift", s.Streak[0], speed, 1e-3)
		}
	}
}

func TestRainEndsOnARoof(t *testing.T) {
	p := play(t, Effect{Emitter: Emitter{Shape: Line, Size: mgl32.Vec2{8}, Rate: 4000, Speed: Range{-9, -9}}, Collide: true})
	var lowest = map[bool]float32{false: 9, true: 9}
	for _, s := range spritesAt(p, 2, mgl32.Translate3D(0, 6, 0), Wind{Shelter: shelterOf(floor, [3]vec{{0, 3, -9}, {9, 0, 0}, {0, 0, 18}})}) {
		lowest[s.Position[0] > 0] = min(lowest[s.Position[0] > 0], s.Position[1])
	}
	near(t, "the lowest in the open", lowest[false], 0, 0.02)
	near(t, "the lowest over the roof", lowest[true], 3, 0.02)
}

func TestSameParticlesHoweverTheyAreReached(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	w, at := Wind{Velocity: vec{5, 0, 2}, Gusts: 1, Shelter: shelterOf(floor)}, mgl32.Translate3D(0, 1, 0)
	want := spritesAt(play(t, busy), 2.005, at, w)
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		p := play(t, busy)
		for frame := range 90 {
			p.RunTo(float64(frame)/45, at, w)
		}
		if got := spritesAt(p, 2.005, at, w); len(got) < 5000 || !slices.Equal(got, want) {
			t.Errorf("on %d cores, playing through gives %d particles, unlike the %d of a jump", cores, len(got), len(want))
		}
		if p.RunTo(1e6, at, w); !slices.Equal(spritesAt(p, 2.005, at, w), want) {
			t.Errorf("on %d cores, going back gives other particles", cores)
		}
	}
}

func TestStartPrewarmAndBurst(t *testing.T) {
	for prewarm, want := range map[bool][3]float32{false: {0, 350, 607}, true: {600, 650, 607}} {
		p, _ := NewPlayer(&Effect{Emitter: Emitter{Rate: 600, Burst: 50}, Prewarm: prewarm}, Options{StartSeconds: 10})
		for i, seconds := range [...]float64{9, 10.5, 11.4} {
			if i == 2 {
				p.Burst(7)
			}
			p.RunTo(seconds, origin, Wind{})
			near(t, "the count", float32(p.Len()), want[i], 1)
		}
	}
}

func TestDensityAndLights(t *testing.T) {
	p := play(t, Effect{
		Emitter: Emitter{Rate: 800, Angle: 90, Speed: Range{1, 2}}, Color: [3]Curve{1: Constant(0.5), 2: Constant(0)}, Opacity: Constant(0.5),
		Light: Light{Candela: 8, Range: 3, Every: 100},
	})
	all, few, lights := spritesAt(p, 5, origin, Wind{}), p.Sprites(nil, 0.25), p.Lights(nil)
	near(t, "all", float32(len(all)), 800, 1)
	near(t, "a quarter", float32(len(few)), 200, 8)
	near(t, "the lights", float32(len(lights)), 8, 0)
	for _, s := range few {
		if !slices.Contains(all, s) {
			t.Fatalf("%v is only in the thinner effect", s)
		}
	}
	for _, l := range lights {
		if !slices.ContainsFunc(few, func(s Sprite) bool { return s.Position == l.Position }) || l.Candela.Sub(vec{4, 2, 0}).Len() > 1e-3 || l.Range != 3 {
			t.Errorf("%v is not a particle's light", l)
		}
	}
	p.Emitter.Rate = 50000
	if p.RunTo(6, origin, Wind{}); len(p.Lights(nil)) != MaxLights {
		t.Errorf("there are %d lights", len(p.Lights(nil)))
	}
}

func TestASteadyFrameOfEffectsAllocatesNothing(t *testing.T) {
	p, w := play(t, busy), Wind{Velocity: vec{5, 0, 2}, Gusts: 1}
	sprites, lights, frame := make([]Sprite, 0, 30000), make([]PointLight, 0, MaxLights), 0.0
	if n := testing.AllocsPerRun(1, func() {
		for range 70 {
			frame++
			p.RunTo(frame/60, origin, w)
			sprites, lights = p.Sprites(sprites[:0], 1), p.Lights(lights[:0])
		}
	}); n != 0 {
		t.Errorf("70 frames allocate %g times", n)
	}
}

func TestBadNumbersAtRunTimeGiveFiniteParticles(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	p := play(t, busy)
	for i, bad := range []float32{nan, -inf, inf} {
		p.Emitter = Emitter{Shape: 9, Size: mgl32.Vec2{bad, bad}, Rate: min(bad, 1000), Burst: -1, Angle: bad, Speed: Range{bad, bad}}
		p.Burst(-5)
		p.RunTo(float64(bad), mgl32.Mat4{bad}, Wind{})
		p.Burst(10)
		for _, s := range spritesAt(p, 0.1*float64(i+1), mgl32.Mat4{bad}, Wind{Velocity: vec{bad}}) {
			near(t, "a position times 0", vec(s.Position).Len()*0, 0, 0)
		}
	}
}

func TestWrongEffectsAreRefused(t *testing.T) {
	for want, e := range map[string]Effect{
		"life runs backward":                        {Life: Range{2, 1}},
		"life has 0; it takes numbers from 0.02":    {Life: Range{0, 1}},
		"size has NaN":                              {Size: Constant(float32(math.NaN()))},
		"color has 2; it takes numbers from 0 to 1": {Color: [3]Curve{2: Linear(0, 2)}},
		"drag has 2 values; a Bézier":               {Drag: Bezier(1, 2)},
		"streak is constant":                        {Streak: Curve{At: []float32{0, 1}}},
		"opacity has 3 times; its values need 2":    {Opacity: Curve{Values: []float32{0, 1}, At: []float32{0, 0.5, 1}}},
		"opacity has the time 0 after 0":            {Opacity: Curve{Values: []float32{0, 1, 0}, At: []float32{0, 0, 1}}},
		"gravity needs times that start at 0":       {Gravity: Curve{Values: []float32{0, 1}, At: []float32{0, 0.5}}},
		"emitter.rate would keep up to 2000000":     {Emitter: Emitter{Rate: 2e6}},
		"light.every has -1":                        {Light: Light{Every: -1}},
	} {
		if _, err := NewPlayer(&e, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}
