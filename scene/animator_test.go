package scene_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// puppet has a hip that rests at z = 8, and a hand under it. In 4 s, "east" moves the hip 4 along X,
// and "up" 4 along Y. "twist" holds the hand at 90°, and its morph weight at 1 from a rest of 0.2.
func puppet() *scene.Scene {
	var s scene.Scene
	rest := scene.Pose{Translation: mgl32.Vec3{0, 0, 8}, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}
	hip := s.Add(scene.Node{Name: "hip", Transform: rest.Matrix()})
	hand, _ := s.AddChild(hip, scene.Node{Name: "hand", Mesh: &scene.Mesh{Weights: []float32{0.2}}})
	const h = math.Sqrt2 / 2
	s.Animations = []scene.Animation{
		{Name: "east", Tracks: []scene.Track{{Node: hip, Rest: rest, Translation: ramp(4, 0, 0, 0, 4, 0, 0)}}},
		{Name: "up", Tracks: []scene.Track{{Node: hip, Rest: rest, Translation: ramp(4, 0, 0, 0, 0, 4, 0)}}},
		{Name: "twist", Tracks: []scene.Track{{Node: hand, Rotation: ramp(1, 0, 0, h, h, 0, 0, h, h), Weights: ramp(1, 1, 1)}}},
	}
	return &s
}

type cast struct {
	*testing.T
	scene.Animator
	s               *scene.Scene
	root, hip, hand scene.NodeID
}

func newCast(t *testing.T, s *scene.Scene) cast {
	c := cast{T: t, s: s, root: s.Insert(puppet(), scene.Node{})}
	c.Animator = s.Animator(c.root)
	c.hip, _ = s.Find(c.root, "hip")
	c.hand, _ = s.Find(c.root, "hand")
	return c
}

func must(tb testing.TB, errs ...error) {
	tb.Helper()
	if err := errors.Join(errs...); err != nil {
		tb.Fatal(err)
	}
}

func (c cast) after(seconds float64, what string, hip mgl32.Vec3) {
	c.Helper()
	c.s.Advance(time.Duration(seconds * float64(time.Second)))
	wantNear(c.T, what, c.s.World(c.hip).Col(3).Vec3(), hip)
}

func (c cast) wantHand(what string, degrees, weight float32) {
	c.Helper()
	n, _ := c.s.Node(c.hand)
	wantNear(c.T, what, c.s.World(c.hand).Mat3(), mgl32.Rotate3DZ(mgl32.DegToRad(degrees)))
	wantNear(c.T, what, n.Weights, []float32{weight})
}

func TestCrossFade(t *testing.T) {
	s := &scene.Scene{}
	c, other := newCast(t, s), newCast(t, s)
	c.after(1, "by itself", mgl32.Vec3{1, 0, 0})
	c.wantHand("by itself", 90, 1)
	fade := scene.Playback{Fade: 2 * time.Second}
	must(t, c.Play("up", fade))
	c.after(0.5, "a quarter in", mgl32.Vec3{0.75 * 1.5, 0.25 * 0.5, 0})
	c.wantHand("a quarter to rest", 67.5, 0.8)
	must(t, c.Play("up", fade))
	c.after(1.5, "asking again delays nothing", mgl32.Vec3{0, 2, 0})
	c.wantHand("at rest", 0, 0.2)
	other.after(0, "another instance", mgl32.Vec3{3, 0, 0})
	must(t, c.Stop(2*time.Second))
	c.after(1, "half stopped", mgl32.Vec3{0, 1.5, 4})
	c.after(1, "stopped", mgl32.Vec3{0, 0, 8})
	must(t, c.Play("up", scene.Playback{}))
	c.after(0.5, "from the start again", mgl32.Vec3{0, 0.5, 0})
}

func TestBlend(t *testing.T) {
	c := newCast(t, &scene.Scene{})
	must(t, c.Blend("up", 0.25, scene.Playback{}))
	c.after(2, "the rest makes up the sum", mgl32.Vec3{0, 0.5, 6})
	must(t, c.Blend("up", 3, scene.Playback{}), c.Blend("east", 1, scene.Playback{StartSeconds: 3}), c.Blend("twist", 0.5, scene.Playback{}))
	c.after(1, "a large sum is normalised", mgl32.Vec3{1, 2.25, 0})
	c.wantHand("weights count for each property apart", 45, 0.6)
}

func TestLoopHoldAndSpeed(t *testing.T) {
	c := newCast(t, &scene.Scene{})
	wantState := func(want scene.ClipState) {
		t.Helper()
		got, err := c.State("east")
		must(t, err)
		wantNear(t, "state", got, want)
	}
	must(t, c.Play("east", scene.Playback{Speed: 2, StartSeconds: 1}))
	c.after(2, "looped", mgl32.Vec3{1, 0, 0})
	must(t, c.Play("east", scene.Playback{Hold: true}), c.SetSpeed(0.5))
	c.after(2, "slowed", mgl32.Vec3{2, 0, 0})
	wantState(scene.ClipState{Seconds: 2, Duration: 4, Weight: 1})
	must(t, c.SetSpeed(0))
	c.after(9, "paused", mgl32.Vec3{2, 0, 0})
	must(t, c.SetSpeed(1))
	c.after(9, "held", mgl32.Vec3{4, 0, 0})
	wantState(scene.ClipState{Seconds: 4, Duration: 4, Weight: 1, Ended: true})
	must(t, c.Play("east", scene.Playback{Hold: true, Speed: -1}))
	c.after(1, "backward", mgl32.Vec3{3, 0, 0})
	must(t, c.Seek("east", 0.5))
	c.after(1, "held at the start", mgl32.Vec3{})
	wantState(scene.ClipState{Duration: 4, Weight: 1, Ended: true})
}

func TestOverridesOutlastClips(t *testing.T) {
	c, morph := newCast(t, &scene.Scene{}), []float32{0.7}
	_, before := c.s.Changes(nil, 0)
	pose := scene.Pose{Translation: mgl32.Vec3{5, 5, 5}, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}
	must(t, c.s.SetPose(c.hip, pose), c.s.SetWeights(c.hand, morph))
	morph[0] = 9
	c.after(1, "overridden", pose.Translation)
	c.wantHand("only its weights are overridden", 90, 0.7)
	wantNear(t, "only moved", c.s.OnlyMoved(c.hand, before), true)
	must(t, c.s.ReleasePose(c.hip), c.s.ReleasePose(c.hand))
	c.after(1, "released", mgl32.Vec3{2, 0, 0})
	c.wantHand("released", 90, 1)
}

func TestSetTimeDependsOnTheTimeAlone(t *testing.T) {
	c := newCast(t, &scene.Scene{})
	must(t, c.Play("up", scene.Playback{Fade: 2 * time.Second}), c.SetInterval(0))
	for _, earlier := range []float64{0, 7, -3, math.NaN()} {
		c.s.SetTime(earlier)
		c.s.SetTime(1)
		c.after(0, fmt.Sprint("after ", earlier), mgl32.Vec3{0.5, 0.5, 0})
	}
}

func TestIntervalsTakeTurnsAndCatchUp(t *testing.T) {
	s := &scene.Scene{}
	var all []cast
	for i := range 24 {
		all = append(all, newCast(t, s))
		must(t, all[i].SetInterval(i%2*4)) // Half are never posed.
	}
	s.Advance(0)
	_, seen := s.Changes(nil, 0)
	poses := map[scene.NodeID]int{}
	for range 8 {
		s.Advance(time.Second / 4)
		var changed []scene.NodeID
		changed, seen = s.Changes(nil, seen)
		wantNear(t, "nodes changed in a frame", len(changed), 3*2)
		for _, id := range changed {
			poses[id]++
		}
	}
	for i, c := range all {
		wantNear(t, "poses", poses[c.hip], i%2*2)
		must(t, c.SetInterval(3))
	}
	s.Advance(time.Second)
	for _, c := range all {
		wantNear(t, "caught up", s.World(c.hip).At(0, 3), 3)
	}
}

func TestHandlesDetectMisuse(t *testing.T) {
	s := &scene.Scene{}
	removed, kept, stranger := newCast(t, s), newCast(t, s), newCast(t, &scene.Scene{})
	must(t, s.Remove(removed.root))
	for range 2 { // The second time, its slots have been reused.
		for _, id := range []scene.NodeID{removed.root, removed.hand, stranger.root, stranger.hip, stranger.hand, {}} {
			a := s.Animator(id)
			_, err := a.State("up")
			for i, err := range []error{
				err, a.Play("up", scene.Playback{}), a.Blend("up", 1, scene.Playback{}), a.Stop(0), a.Seek("up", 0), a.SetSpeed(1), a.SetInterval(2),
				s.SetPose(id, scene.Pose{}), s.SetWeights(id, nil), s.ReleasePose(id), s.AdjustPose(id, mgl32.Mat4{}), s.SetHidden(id, true), s.SetParent(id, kept.root),
				scene.Animator{}.Stop(0),
			} {
				if !errors.Is(err, scene.ErrNoNode) {
					t.Errorf("call %d on %v: %v", i, id, err)
				}
			}
		}
		newCast(t, s)
	}
	err := kept.Play("fly", scene.Playback{})
	wantNear(t, "is ErrNoClip", errors.Is(err, scene.ErrNoClip), true)
	wantNear(t, "message", err.Error(), `scene: no such clip "fly"; node "" has ["east" "up" "twist"]`)
	wantNear(t, "a plain node", errors.Is(s.Animator(kept.hip).Seek("up", 0), scene.ErrNoClip), true)
	for i, err := range []error{
		kept.Blend("up", -1, scene.Playback{}), kept.Play("up", scene.Playback{Speed: math.Inf(1)}),
		kept.Seek("up", math.NaN()), kept.SetSpeed(-1), kept.SetInterval(-1), s.SetParent(kept.root, kept.hand),
	} {
		if err == nil {
			t.Errorf("bad call %d was accepted", i)
		}
	}
	kept.after(1, "the one that was kept", mgl32.Vec3{1, 0, 0})
}

func TestInsertedScenesKeepTheirAnimators(t *testing.T) {
	inner := newCast(t, &scene.Scene{})
	must(t, inner.Play("up", scene.Playback{Hold: true}))
	inner.s.Animations = clips(scene.Track{Node: inner.root, Translation: ramp(200, 0, 0, 0, 0, 0, 200)})
	inner.s.Animations[0].Tracks = append(inner.s.Animations[0].Tracks, scene.Track{Node: inner.hip, Translation: ramp(1, 9, 9, 9, 9, 9, 9)})
	inner.after(1, "the original", mgl32.Vec3{0, 1, 1})
	outer := cast{T: t, s: &scene.Scene{}}
	outer.s.SetTime(100)
	outer.hip, _ = outer.s.Find(outer.s.Insert(inner.s, scene.Node{}), "hip")
	outer.after(1, "the copy", mgl32.Vec3{0, 2, 101})
	inner.after(0, "the original, untouched", mgl32.Vec3{0, 1, 1})
}

func TestInsertingAndRemovingLeavesTheHeapFlat(t *testing.T) {
	s, model := &scene.Scene{}, puppet()
	heapAfter := func(rounds int) int {
		for range rounds {
			root := s.Insert(model, scene.Node{})
			must(t, s.Animator(root).Blend("twist", 0.5, scene.Playback{}), s.Animator(root).SetInterval(2))
			s.Advance(time.Millisecond)
			must(t, s.Remove(root))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heapAfter(10)
	if grown := heapAfter(10_000) - before; grown > 20_000 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(s)
}

// crowd has chains of 24 joints, each at its own speed. Every third hangs from the tip of the next.
func crowd(tb testing.TB, size int) *scene.Scene {
	s := &scene.Scene{}
	model, tip := chain(24)
	must(tb, model.Set(tip, scene.Node{Name: "tip"}))
	var last scene.NodeID
	for i := range size {
		root := s.Insert(model, scene.Node{})
		must(tb, s.Animator(root).Blend("", 0.5+float32(i%2), scene.Playback{Speed: 1 + float64(i)/99}))
		if hook, _ := s.Find(root, "tip"); i%3 == 1 {
			must(tb, s.SetParent(last, hook))
		}
		last = root
	}
	return s
}

func TestAnyNumberOfCoresGivesTheSamePose(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	type change struct {
		index int
		world mgl32.Mat4
	}
	play := func(cores int) (log []change) {
		runtime.GOMAXPROCS(cores)
		s := crowd(t, 120)
		changed, seen := s.Changes(nil, 0)
		for range 5 {
			s.Advance(time.Second / 60)
			changed, seen = s.Changes(changed[:0], seen)
			for _, id := range changed {
				log = append(log, change{id.Index(), s.World(id)})
			}
		}
		for id, n := range s.Nodes() { // Moving places a node the serial way.
			world := s.World(id)
			if must(t, s.Move(id, n.Transform)); s.World(id) != world {
				t.Fatalf("on %d cores, node %v was placed before its parent", cores, id)
			}
		}
		return log
	}
	want := play(1)
	wantNear(t, "changes", len(want), 5*(120*24+40*2))
	for _, cores := range []int{2, 8} {
		if !slices.Equal(play(cores), want) {
			t.Errorf("%d cores differ from one", cores)
		}
	}
}

func TestAdvanceAllocatesNothing(t *testing.T) {
	s := crowd(t, 40)
	c := newCast(t, s)
	wantNear(t, "allocations", testing.AllocsPerRun(20, func() {
		_ = c.Play("twist", scene.Playback{Fade: time.Second, InPhase: true})
		_ = s.AdjustPose(c.hip, mgl32.Translate3D(float32(s.Time()), 0, 0))
		s.Advance(time.Millisecond)
	}), 0)
}

func BenchmarkAdvance(b *testing.B) {
	s := crowd(b, 500)
	s.Advance(time.Millisecond)
	b.ReportAllocs()
	for b.Loop() {
		s.Advance(time.Second / 60)
	}
}
