package fluid

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/test/slow"
)

type vec = mgl32.Vec2

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rect(left, bottom, right, top float32) Shape {
	return Shape{Center: vec{left + right, bottom + top}.Mul(0.5), Size: vec{right - left, top - bottom}}
}

var everywhere = Shape{Radius: 1000}

// box returns a fluid whose clock is at zero.
func box(o Options, walls []Shape, bodies ...Body) *Fluid {
	f := must(New(o))
	if err := f.SetWalls(walls...); err != nil {
		panic(err)
	}
	for _, b := range bodies {
		must(f.Add(b))
	}
	f.RunTo(0)
	return f
}

// cauldron drops water and ice on lava, past a slope.
func cauldron() *Fluid {
	return box(Options{Size: vec{5, 5}}, []Shape{Line(vec{0, 2.6}, vec{1.5, 2}, 0.1)},
		Body{Kind: Lava, Shape: rect(0, 0, 5, 0.8)}, Body{Kind: Water, Shape: rect(0, 2.5, 2.5, 4.5)},
		Body{Kind: Ice, Shape: rect(4, 0.8, 5, 2)}, Body{Kind: Rock, Shape: Shape{Center: vec{3, 2}, Radius: 0.3}})
}

func particlesOf(f *Fluid) []Particle {
	var s Snapshot
	f.Snapshot(&s)
	return s.Particles
}

func centerOfMass(f *Fluid) (sum vec) {
	for _, p := range particlesOf(f) {
		sum = sum.Add(p.Position)
	}
	return sum.Mul(1 / float32(f.Len()))
}

func awake(f *Fluid) (cells int) {
	for _, c := range f.cells {
		cells += oneIf(c.restless > 0 && c.kinds&^solids != 0)
	}
	return cells
}

func total(s Sample) (n int) {
	for _, count := range s.Particles {
		n += count
	}
	return n
}

func TestAClosedBoxKeepsItsParticlesAndHeat(t *testing.T) {
	f := cauldron()
	before := f.Query(everywhere)
	f.RunTo(3)
	after := f.Query(rect(0, 0, 5, 5))
	t.Logf("%v became %v, and %g of the heat was lost", before.Particles, after.Particles, 1-after.Heat/before.Heat)
	was, is := before.Particles, after.Particles
	if was[Lava]+was[Rock] != is[Lava]+is[Rock] || total(before) != total(after) || f.Len() != total(after) {
		t.Errorf("the particles %v became %v", was, is)
	}
	if math.Abs(after.Heat/before.Heat-1) > 1e-5 {
		t.Errorf("the heat went from %g to %g", before.Heat, after.Heat)
	}
	if is[Steam] < 20 || is[Rock] < was[Rock]+20 || is[Ice] > was[Ice]-5 {
		t.Errorf("too little boiled, set or thawed: %v became %v", was, is)
	}
}

func TestLatentHeatHoldsTheTemperature(t *testing.T) {
	for _, c := range []struct {
		from, to      Kind
		heat, celsius float32
	}{
		{Ice, Ice, -21, -10}, {Ice, Ice, 333, 0}, {Ice, Water, 334 + 42, 10}, {Water, Water, 1, 0}, {Water, Ice, -2.1, -1},
		{Water, Water, 1500, 100}, {Water, Steam, 1524, 110}, {Steam, Steam, 760, 100}, {Steam, Water, 712, 90},
		{Rock, Rock, 3400, 900}, {Rock, Lava, 3700, 1000}, {Lava, Lava, 2500, 900}, {Lava, Rock, 2160, 800},
	} {
		if kind, celsius := phase(c.from, c.heat); kind != c.to || vecmath.Abs(celsius-c.celsius) > 0.01 {
			t.Errorf("%v with %g kJ is %v at %g, want %v at %g", c.from, c.heat, kind, celsius, c.to, c.celsius)
		}
	}
}

func TestTheResultIsTheSameOnAnyCoresAndAfterGoingBack(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f := cauldron()
	f.RunTo(1)
	want := particlesOf(f)
	for _, cores := range []int{2, 5} {
		runtime.GOMAXPROCS(cores)
		f.RunTo(0.5)
		if f.RunTo(1); !slices.Equal(particlesOf(f), want) {
			t.Errorf("it differs on %d cores", cores)
		}
	}
}

func TestADropFallsByGravity(t *testing.T) {
	for _, spacing := range []float32{0.05, 0.1, 0.3} {
		f := box(Options{Size: vec{4, 6}, Spacing: spacing}, nil, Body{Shape: Shape{Center: vec{2, 5}, Radius: 0.5}})
		from := centerOfMass(f)
		f.RunTo(0.5)
		if fall := from.Sub(centerOfMass(f)).Y(); vecmath.Abs(fall/(9.81*0.5*0.5/2)-1) > 0.08 { // Drag takes a little.
			t.Errorf("with a spacing of %g it fell %g m in half a second", spacing, fall)
		}
	}
}

func TestShorterPathsChangeNothingUntilACellSleeps(t *testing.T) {
	var results [2][]Particle
	for i := range results {
		f := box(Options{Size: vec{4, 3}}, nil, Body{Kind: Rock, Shape: rect(2, 0, 3, 1)}, Body{Shape: rect(0, 0, 2, 2)})
		f.plain = i == 0
		f.RunTo(0.45)
		results[i] = particlesOf(f)
	}
	for i, p := range results[0] {
		if other := results[1][i]; p.Position.Sub(other.Position).Len() > 1e-3 {
			t.Fatalf("particle %d is at %v, and at %v in the plain version", i, other.Position, p.Position)
		}
	}
}

func TestSleepMatchesThePlainVersion(t *testing.T) {
	slow.Test(t)
	// Two vessels are joined at the bottom. Once they are at rest, one is topped up.
	var centers [2]vec
	for i := range centers {
		f := box(Options{Size: vec{3, 4}}, []Shape{rect(1.3, 0.6, 1.7, 4)}, Body{Shape: rect(0, 0, 3, 1.5)})
		f.plain = i == 0
		if f.RunTo(6); !f.plain && awake(f) > 0 {
			t.Errorf("%d cells are awake in still water", awake(f))
		}
		must(f.Add(Body{Shape: rect(0, 1.6, 1.3, 2.6)}))
		f.RunTo(13)
		left, right := total(f.Query(rect(0, 0.6, 1.3, 4))), total(f.Query(rect(1.7, 0.6, 3, 4)))
		t.Logf("plain %v: %d and %d, centre %v, %d awake", f.plain, left, right, centerOfMass(f), awake(f))
		if centers[i] = centerOfMass(f); max(left-right, right-left) > 26 { // Two layers of particles.
			t.Errorf("plain %v: the vessels hold %d and %d", f.plain, left, right)
		}
	}
	if apart := centers[0].Sub(centers[1]).Len(); apart > 0.05 {
		t.Errorf("the centres of mass are %g m apart, which is over half the spacing", apart)
	}

	fast, plain := cauldron(), cauldron()
	plain.plain = true
	fast.RunTo(2.5)
	plain.RunTo(2.5)
	got, want := fast.Query(everywhere), plain.Query(everywhere)
	t.Logf("%v at %g, plain %v at %g", got.Particles, got.Celsius, want.Particles, want.Celsius)
	for k, n := range want.Particles {
		if max(n-got.Particles[k], got.Particles[k]-n) > plain.Len()*3/100 {
			t.Errorf("there are %d of %v, and %d in the plain version", got.Particles[k], Kind(k), n)
		}
	}
}

func TestWallsAndRockHoldUntilTheyGo(t *testing.T) {
	water, below := Body{Shape: rect(0, 3, 2, 4.5), Velocity: vec{0, -15}}, rect(0, 0, 2, 1.2)
	thin := box(Options{Size: vec{2, 5}}, []Shape{Line(vec{-1, 1.2}, vec{3, 1.8}, 0)}, water)
	rocky := box(Options{Size: vec{2, 5}}, nil, Body{Kind: Rock, Shape: rect(0, 1.3, 2, 2)}, water)
	for f, open := range map[*Fluid]func(){thin: func() { _ = thin.SetWalls() }, rocky: func() { rocky.Remove(everywhere, Rock) }} {
		f.RunTo(12)
		if leaked := total(f.Query(below)); leaked > 0 || awake(f) > 0 {
			t.Errorf("%d particles came through, and %d cells are awake", leaked, awake(f))
		}
		open()
		f.RunTo(15)
		if left := total(f.Query(rect(0, 1.7, 2, 5))); left > 0 || f.Len() < 250 {
			t.Errorf("%d of %d particles hang in the air", left, f.Len())
		}
	}
}

func TestAddQueryAndRemove(t *testing.T) {
	f, disc := box(Options{Size: vec{6, 6}}, []Shape{rect(0, 0, 3, 6)}), Shape{Center: vec{3, 3}, Radius: 2}
	n := must(f.Add(Body{Shape: disc, Velocity: vec{1, 2}, Celsius: 50}))
	if want := math.Pi * 2 * 2 / 2 / 0.01; math.Abs(float64(n)/want-1) > 0.04 {
		t.Errorf("half a disc has %d particles, want %.0f", n, want)
	}
	s := f.Query(everywhere)
	if s.Particles != [kinds]int{Water: n} || s.Velocity.Sub(vec{1, 2}).Len() > 1e-4 || s.Celsius != 50 || math.Abs(s.Heat/float64(n)-(334+210)) > 0.01 {
		t.Errorf("got %+v", s)
	}
	if again := must(f.Add(Body{Kind: Lava, Shape: disc})); again != 0 {
		t.Errorf("%d more fitted", again)
	}
	if lava, top := f.Remove(everywhere, Lava), f.Remove(rect(0, 3, 6, 6)); lava != 0 || max(2*top-n, n-2*top) > 25 || f.Len() != n-top {
		t.Errorf("removed %d of lava and %d of %d of water, and %d are left", lava, top, n, f.Len())
	}
}

func TestSpringsDrainsAndRain(t *testing.T) {
	spring := Body{Kind: Steam, Shape: rect(0.5, 1, 1.5, 1.2)}
	f := box(Options{Size: vec{2, 4}, SteamSeconds: 1, Springs: []Body{spring}, Drains: []Shape{rect(0, 0, 2, 0.4)}}, nil)
	f.RunTo(4)
	if high := f.Query(rect(0, 2, 2, 4)).Particles; high[Steam] == 0 || high[Water] == 0 || f.Len() > int(f.born)*3/4 {
		t.Errorf("%v are high up, and %d of %d are left", high, f.Len(), f.born)
	}
}

func TestATrailFadesAndThenNothingChanges(t *testing.T) {
	f := box(Options{Size: vec{1, 1}}, nil, Body{Kind: Ice, Shape: everywhere})
	f.RunTo(1)
	f.Remove(everywhere)
	var s Snapshot
	for step := range 33 {
		f.RunTo(1 + float64(step)/60)
		changed, want := f.Snapshot(&s), max(31-step, 0)
		if got := s.Cells[2*s.Columns+2].Trails; got != uint32(want)<<(TrailBits*Ice) || changed != (step < 32) || (s.Kinds == 1<<Ice) != (want > 0) {
			t.Fatalf("after %d steps the trails are %b of %b, and changed is %v", step, got, s.Kinds, changed)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	nan, size := float32(math.NaN()), vec{1, 1}
	for want, o := range map[string]Options{
		"size is 0 by 0": {}, "size is NaN": {Size: vec{nan, 1}}, "spacing is -1": {Size: size, Spacing: -1}, "widen the spacing": {Size: vec{100, 100}},
		"steam lasts": {Size: size, SteamSeconds: nan}, "no Kind(9)": {Size: size, Springs: []Body{{Kind: 9}}},
		"lava cannot be at 20": {Size: size, Springs: []Body{{Kind: Lava, Celsius: 20}}}, "velocity": {Size: size, Springs: []Body{{Velocity: vec{nan}}}},
		"negative size": {Size: size, Drains: []Shape{{Radius: -1}}},
	} {
		if _, err := New(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	f, bad := box(Options{Size: size}, nil, Body{Shape: everywhere}), Shape{Center: vec{nan}}
	if _, err := f.Add(Body{Shape: bad}); err == nil || f.SetWalls(bad) == nil || f.Remove(bad) != 0 {
		t.Error("a shape at NaN was taken")
	}
	// A wall that swallows everything crushes the particles, and loses none.
	n := f.Len()
	_ = f.SetWalls(everywhere)
	f.RunTo(math.NaN())
	if f.RunTo(1); total(f.Query(everywhere)) != n {
		t.Errorf("%d of %d particles are left", total(f.Query(everywhere)), n)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	f := box(Options{Size: vec{2, 2}, Springs: []Body{{Shape: rect(0, 1, 1, 1.2)}}, Drains: []Shape{rect(0, 0, 2, 0.2)}}, nil)
	f.RunTo(2)
	if n := testing.AllocsPerRun(20, func() { f.step(); f.Query(everywhere); _ = f.SetWalls(rect(1.5, 1.5, 2, 2)) }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

// BenchmarkSettledLevel steps 50,000 particles in 20 basins on beds of rock. Water pours into one.
func BenchmarkSettledLevel(b *testing.B) {
	var walls []Shape
	var bodies []Body
	for i := range 20 {
		x, y := float32(i%5)*10, float32(i/5)*5
		walls = append(walls, rect(x, y, x+10, y+0.4), rect(x, y, x+0.4, y+5))
		pool := Body{Shape: rect(x, y+0.9, x+10, y+3.1)}
		bed := Body{Kind: Rock, Shape: rect(x, y, x+10, y+0.9)}
		if i%4 == 3 {
			pool.Kind, bed.Kind = Lava, Lava
		}
		bodies = append(bodies, bed, pool)
	}
	tap := Body{Shape: rect(3, 4.4, 3.4, 4.6), Velocity: vec{0, -2}}
	f := box(Options{Size: vec{50, 20}, Springs: []Body{tap}, Drains: []Shape{rect(9, 3.1, 10, 4)}}, walls, bodies...)
	f.RunTo(20)
	for _, name := range []string{"fast", "plain"} {
		b.Run(name, func(b *testing.B) {
			for f.plain = name == "plain"; b.Loop(); {
				f.step()
			}
			b.ReportMetric(float64(f.Len()), "particles")
			if !f.plain {
				b.ReportMetric(float64(awake(f)), "awake-cells")
			}
		})
	}
}
