package sequence

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

type vec = mgl32.Vec3

const second, ms = time.Second, time.Millisecond

// looking is a camera that looks along -Z.
func looking(eye vec) scene.Camera { return scene.Camera{Eye: eye, Target: eye.Sub(vec{0, 0, 1})} }

func still(name string, length time.Duration, c scene.Camera) Shot {
	return Shot{Name: name, Length: length, Path: []Key[scene.Camera]{{Value: c}}}
}

func player(t testing.TB, s *Sequence, world *scene.Scene, o Options) *Player {
	t.Helper()
	p, err := NewPlayer(s, world, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func near(a, b vec) bool { return a.Sub(b).Len() < 1e-4 }

// everything has a cut at 2 s, a blend from 3 to 4 s, and its end at 5 s.
func everything() (*Sequence, *scene.Scene) {
	world := &scene.Scene{}
	lamp := world.Add(scene.Node{Light: scene.Light{Kind: scene.Point, Intensity: 7, Range: 3}})
	crane := world.Add(scene.Node{Camera: &scene.Camera{FieldOfView: 30}})
	rise := scene.Curve{Seconds: []float32{0, 10}, Values: []float32{0, 0, 0, 0, 10, 0}}
	world.Animations = []scene.Animation{{Tracks: []scene.Track{{Node: crane, Translation: rise}}}}
	return &Sequence{
		Shots: []Shot{
			{Name: "dolly", Length: 2 * second, Path: []Key[scene.Camera]{{0, looking(vec{})}, {second, looking(vec{1, 1, 0})}, {2 * second, looking(vec{2, 0, 0})}}},
			{Name: "crane", Length: second, Camera: crane, Load: 2},
			{Name: "wide", Length: 2 * second, Blend: second, Load: 4, Path: []Key[scene.Camera]{{0, looking(vec{8, 0, 0})}}},
		},
		Lights: []LightTrack{{Node: lamp, Intensity: []Key[float32]{{second, 10}, {3 * second, 30}}, Color: []Key[vec]{{0, vec{1, 0, 0}}, {4 * second, vec{}}}}},
		Settings: []SettingTrack{
			{"exposure", []Key[string]{{0, "auto"}, {second, "-2"}, {3 * second, "2"}}},
			{"scale", []Key[string]{{0, "0"}, {2 * second, "0.5"}}},
			{"bloom", []Key[string]{{0, "on"}, {2 * second, "off"}}},
			{"shadow-size", []Key[string]{{0, "256"}, {4 * second, "1024"}}},
			{"gain", []Key[string]{{2 * second, "1"}, {3 * second, "0,0.5,2"}}},
		},
		Events: []Event{{5 * second, "end"}, {0, "start"}, {2 * second, "bang"}, {2 * second, "echo"}},
	}, world
}

func TestPathByHand(t *testing.T) {
	s, world := everything()
	// Halfway, a Hermite curve is at (a+b)/2 + (va-vb)/8. In y, the velocities are 1, 0 and -1.
	for at, want := range map[time.Duration]vec{0: {}, 500 * ms: {0.5, 0.625, 0}, second: {1, 1, 0}, 1500 * ms: {1.5, 0.625, 0}, 2500 * ms: {0, 2.5, 0}} {
		if c := player(t, s, world, Options{}).Seek(at).Camera; !near(c.Eye, want) || !near(c.Target, want.Sub(vec{0, 0, 1})) {
			t.Errorf("at %v the camera is %+v, want it at %v", at, c, want)
		}
	}
	s.Shots[0].Ease = true
	if eye := player(t, s, world, Options{}).Seek(500 * ms).Camera.Eye; !near(eye, vec{0.375, 0.5, 0}) {
		t.Errorf("eased, the eye is at %v", eye)
	}
}

func TestPathIsSmoothOverUnevenKeysAndHolds(t *testing.T) {
	shot := Shot{Length: 9 * second, Path: []Key[scene.Camera]{
		{0, looking(vec{})}, {second / 2, looking(vec{1, 1, 0})}, {4 * second, looking(vec{3, -2, 1})}, {6 * second, looking(vec{3, -2, 1})}, {9 * second, looking(vec{})},
	}}
	eye := func(at time.Duration) vec { return shot.at(at, nil).Eye }
	for _, key := range shot.Path[1:4] {
		arriving, leaving := eye(key.At).Sub(eye(key.At-ms)).Mul(1000), eye(key.At+ms).Sub(eye(key.At)).Mul(1000)
		if arriving.Sub(leaving).Len() > 0.02 {
			t.Errorf("at %v the velocity jumps from %v to %v", key.At, arriving, leaving)
		}
	}
	if held := eye(4500 * ms); held != (vec{3, -2, 1}) {
		t.Errorf("between equal keys, the eye is at %v", held)
	}
}

func TestBlendBetweenCamerasThatFaceEachOther(t *testing.T) {
	a := scene.Camera{Eye: vec{0, 0, 4}, Target: vec{0, 0, -4}}
	b := scene.Camera{Eye: vec{0, 0, -4}, Target: vec{0, 0, 4}, FieldOfView: 20, FStop: 2, FocusDistance: 2}
	s := &Sequence{Shots: []Shot{still("a", second, a), still("b", 2*second, b)}}
	s.Shots[1].Blend = 2 * second
	p := player(t, s, &scene.Scene{}, Options{})
	p.Advance(0)
	c := p.Advance(2 * second).Camera
	if !near(c.Eye, vec{}) || !near(vec{mgl32.Abs(c.Target[0]), c.Target[1], c.Target[2]}, vec{8, 0, 0}) || !near(c.Up, vec{0, 1, 0}) {
		t.Errorf("halfway, it does not look sideways: %+v", c)
	}
	if c.Cut || c.FieldOfView != 40 || c.FStop != 4 || c.FocusDistance != 5 {
		t.Errorf("halfway, the lens is %+v", c)
	}
}

func TestCutsAndLoads(t *testing.T) {
	for _, test := range []struct {
		loop, noCuts bool
		want         string
	}{{false, false, "x...x......."}, {true, false, "x...x.....x."}, {true, true, "............"}} {
		s, world := everything()
		s.NoCameraCuts = test.noCuts
		p, got := player(t, s, world, Options{Loop: test.loop}), ""
		var loads []float32
		for i := range 12 {
			f := p.Advance(time.Duration(min(i, 1)) * 500 * ms)
			got, loads = got+map[bool]string{true: "x", false: "."}[f.Camera.Cut], append(loads, f.Load)
			if f.Done != (!test.loop && i >= 10) || i == 4 && !near(f.Camera.Eye, vec{0, 2, 0}) {
				t.Errorf("%+v: frame %d is %+v", test, i, f)
			}
		}
		if got != test.want || !slices.Equal(loads[:10], []float32{1, 1, 1, 1, 2, 1, 1, 1.5, 4.0 / 3, 1}) {
			t.Errorf("%+v: the cuts are %s, and the loads %v", test, got, loads)
		}
	}
}

func TestGoingBack(t *testing.T) {
	s, world := everything()
	p := player(t, s, world, Options{})
	p.Advance(2500 * ms)
	if f := p.Advance(-100 * ms); f.Elapsed != -100*ms || f.Camera.Cut {
		t.Errorf("playing backward within a shot gave %+v", f)
	}
	if f := p.Advance(-second); !f.Camera.Cut || len(f.Events) > 0 {
		t.Errorf("playing backward over a cut gave %+v", f)
	}
	if f := p.Seek(second); f.Elapsed != -400*ms || !f.Camera.Cut {
		t.Errorf("seeking gave %+v", f)
	}
	if at := p.LastCut(4500 * ms); at != 2*second {
		t.Errorf("the last cut before a blended shot is at %v", at)
	}
}

func names(events []Event) (all string) {
	for _, e := range events {
		all += e.Name + " "
	}
	return all
}

func TestEventsFireOnceWhateverTheSteps(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s, world := everything()
		loop := rapid.Bool().Draw(r, "loop")
		p, got := player(t, s, world, Options{Loop: loop}), ""
		for p.Time() < 13*second {
			step := rapid.SampledFrom([]time.Duration{0, 1, second - 1, second, 2 * second, 11 * second}).Draw(r, "step")
			got += names(p.Advance(min(step, 13*second-p.Time())).Events)
			got += names(p.Seek(p.Time()).Events)
		}
		want := "start bang echo end "
		if loop {
			want += "start bang echo end start bang echo "
		}
		if got != want {
			r.Fatalf("got %s", got)
		}
	})
}

func TestScrubbingFiresNoEvents(t *testing.T) {
	s, world := everything()
	p := player(t, s, world, Options{})
	if got := names(p.Seek(3*second).Events) + names(p.Advance(second).Events) + names(p.Seek(2*second).Events); got != "" {
		t.Errorf("got %s", got)
	}
	if got := names(p.Advance(ms).Events); got != "bang echo " {
		t.Errorf("playing on from their time fired %q", got)
	}
}

func TestKeyedLightsAndSettings(t *testing.T) {
	s, world := everything()
	p, base := player(t, s, world, Options{}), settings.Campaign()
	light := func() scene.Light { n, _ := world.Node(s.Lights[0].Node); return n.Light }

	p.Seek(500 * ms)
	want := base
	want.ShadowSize = 256
	if got := p.Settings(base); got != want {
		t.Errorf("auto did not hold until the next key: %+v", got)
	}
	p.Seek(2500 * ms)
	want.AutoExposure, want.Exposure, want.Scale, want.Bloom, want.Gain = false, 1, 0.5, false, [3]float32{0.5, 0.75, 1.5}
	if got := p.Settings(base); got != want || light() != (scene.Light{Kind: scene.Point, Intensity: 25, Color: vec{0.375, 0, 0}, Range: 3}) {
		t.Errorf("got %+v and %+v", light(), got)
	}
	world.Animations = nil
	p.Seek(4 * second)
	_, before := world.Changes(nil, 0)
	p.Advance(ms)
	if changed, _ := world.Changes(nil, before); len(changed) > 0 || light().Color == (vec{}) || light().Color.Len() > 1e-9 {
		t.Errorf("a light that holds at black is %+v, and %d nodes changed", light(), len(changed))
	}
}

func TestStateIsAFunctionOfTime(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		times := rapid.SliceOfN(rapid.Int64Range(-2e9, 12e9), 1, 6).Draw(r, "times")
		o := Options{Loop: rapid.Bool().Draw(r, "loop")}
		state := func(times []int64) (c scene.Camera, l scene.Light, keyed settings.Settings) {
			s, world := everything()
			p := player(t, s, world, o)
			for i, at := range times {
				if i%2 == 0 {
					c = p.Seek(time.Duration(at)).Camera
				} else {
					c = p.Advance(time.Duration(at) - p.Time()).Camera
				}
			}
			n, _ := world.Node(s.Lights[0].Node)
			c.Cut = false
			return c, n.Light, p.Settings(settings.Campaign())
		}
		c1, l1, s1 := state(times)
		if c2, l2, s2 := state(times[len(times)-1:]); c1 != c2 || l1 != l2 || s1 != s2 || s1.Validate() != nil {
			r.Fatalf("played to: %+v %+v %+v\nsought: %+v %+v %+v", c1, l1, s1, c2, l2, s2)
		}
	})
}

func TestPlayingAllocatesNothing(t *testing.T) {
	s, world := everything()
	p, base := player(t, s, world, Options{Loop: true}), settings.Campaign()
	if allocations := testing.AllocsPerRun(1, func() {
		for range 100 {
			p.Advance(70 * ms)
			p.Settings(base)
		}
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*Sequence){
		"it has no shots":                             func(s *Sequence) { s.Shots = nil },
		"shot crane: its length is 0s":                func(s *Sequence) { s.Shots[1].Length = 0 },
		"longer than 1000 hours":                      func(s *Sequence) { s.Shots[1].Length = math.MaxInt64 },
		"shot wide: its blend is 3s":                  func(s *Sequence) { s.Shots[2].Blend = 3 * second },
		"no shot before it":                           func(s *Sequence) { s.Shots[0].Blend = 1 },
		"its load is NaN":                             func(s *Sequence) { s.Shots[0].Load = nan },
		"both a path and a camera":                    func(s *Sequence) { s.Shots[0].Camera = s.Shots[1].Camera },
		"shot crane: it needs a path":                 func(s *Sequence) { s.Shots[1].Camera = s.Lights[0].Node },
		"key 2 is at 0s, and must come after":         func(s *Sequence) { s.Shots[0].Path[1].At = 0 },
		"key 3: its eye":                              func(s *Sequence) { s.Shots[0].Path[2].Value.Eye[1] = nan },
		"field of view is 180":                        func(s *Sequence) { s.Shots[0].Path[2].Value.FieldOfView = 180 },
		"light 1: its node":                           func(s *Sequence) { s.Lights[0].Node = scene.NodeID{} },
		"light 1: key 1: it has -1":                   func(s *Sequence) { s.Lights[0].Intensity[0].Value = -1 },
		`did you mean "bloom"`:                        func(s *Sequence) { s.Settings[2].Name = "blom" },
		`setting scale: key 2: scale: "7" is not acc`: func(s *Sequence) { s.Settings[1].Keys[1].Value = "7" },
		"setting scale: it has no keys":               func(s *Sequence) { s.Settings[1].Keys = nil },
		`event "end" is at 6s`:                        func(s *Sequence) { s.Events[0].At = 6 * second },
	} {
		s, world := everything()
		spoil(s)
		if _, err := NewPlayer(s, world, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheNextShotIsKnownASecondAhead(t *testing.T) {
	shot := func(x float32, blend time.Duration) Shot {
		return Shot{Length: 2 * time.Second, Blend: blend, Path: []Key[scene.Camera]{{Value: scene.Camera{Eye: mgl32.Vec3{x, 0, 1}}}}}
	}
	s := &Sequence{Shots: []Shot{shot(1, 0), shot(2, 0), shot(3, time.Second)}}
	for _, c := range []struct {
		seconds float64
		loop    bool
		x       float32 // Zero if no cut is near.
	}{{0.9, false, 0}, {1.1, false, 2}, {3.5, false, 0}, {5.5, false, 0}, {9, false, 0}, {5.5, true, 1}, {7.5, true, 2}} {
		p, err := NewPlayer(s, new(scene.Scene), Options{Loop: c.loop})
		if err != nil {
			t.Fatal(err)
		}
		p.Seek(time.Duration(c.seconds * float64(time.Second)))
		if next, soon := p.NextShot(); soon != (c.x != 0) || soon && next.Eye.X() != c.x {
			t.Errorf("%+v: the next shot is at %v, and soon is %v", c, next.Eye, soon)
		}
	}
}
