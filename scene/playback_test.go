package scene_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/keel/keel/scene"
)

// ramp returns a linear curve with one key at 0 and one at the end.
func ramp(end float32, values ...float32) scene.Curve {
	return scene.Curve{Seconds: []float32{0, end}, Values: values}
}

// clips returns an animation for each track.
func clips(tracks ...scene.Track) (all []scene.Animation) {
	for _, track := range tracks {
		all = append(all, scene.Animation{Tracks: []scene.Track{track}})
	}
	return all
}

// posed returns a lone node's transform under a track.
func posed(track scene.Track, seconds float64) mgl32.Mat4 {
	var s scene.Scene
	track.Node = s.Add(scene.Node{})
	s.Animations = clips(track)
	s.SetTime(seconds)
	return s.World(track.Node)
}

func TestInterpolation(t *testing.T) {
	seconds, values := []float32{1, 3, 4}, []float32{2, 0, 0, 6, 0, 0, 7, 0, 0}
	spline := []float32{99, 0, 0, 2, 0, 0, 1, 0, 0, -3, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 99, 0, 0}
	for _, c := range []struct {
		curve scene.Curve
		want  map[float64]float32
	}{
		{
			scene.Curve{Seconds: seconds, Values: values},
			map[float64]float32{0: 2, 1.5: 3, 3.5: 6.5, 4: 7, 4.5: 2, 5.5: 3, 8: 7, -0.5: 6.5, 4e9 + 1.5: 3, math.Inf(1): 2},
		},
		{scene.Curve{Interpolation: scene.Step, Seconds: seconds, Values: values}, map[float64]float32{0: 2, 2.99: 2, 3: 6, 3.99: 6, 4: 7}},
		// At a quarter: 27/32 × 2 + 2 × 9/64 × 1 + 5/32 × 6 + 2 × -3/64 × -3.
		{scene.Curve{Interpolation: scene.CubicSpline, Seconds: seconds, Values: spline}, map[float64]float32{0: 2, 1.5: 3.1875, 3.5: 6.5, 4: 7}},
		{ramp(0.7, 0, 0, 0, 1, 0, 0), map[float64]float32{0.7: 1}}, // As a float32, 0.7 is a little less.
		{scene.Curve{Seconds: []float32{0}, Values: []float32{5, 0, 0}}, map[float64]float32{0: 5, 1: 5}},
	} {
		for at, want := range c.want {
			wantNear(t, fmt.Sprint(c.curve, " at ", at), posed(scene.Track{Translation: c.curve}, at).At(0, 3), want)
		}
	}
}

func TestRotation(t *testing.T) {
	const sin60 = 0.8660254
	for name, c := range map[string]struct {
		curve   scene.Curve
		degrees float32
	}{
		"steady":      {ramp(4, 0, 0, 0, 1, 0, 0, sin60, 0.5), 30},
		"shorter way": {ramp(4, 0, 0, 0, 1, 0, 0, -sin60, -0.5), 30},
		"moderate":    {ramp(4, 0, 0, 0, 1, 0, 0, 0.4226183, 0.9063078), 12.5},
		"slight":      {ramp(4, 0, 0, 0, 1, 0, 0, 0.0174524, 0.9998477), 0.5},
		"spline": {scene.Curve{Interpolation: scene.CubicSpline, Seconds: []float32{0, 2}, Values: []float32{
			0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0,
		}}, 90},
	} {
		wantNear(t, name, posed(scene.Track{Rotation: c.curve}, 1), mgl32.HomogRotate3DZ(mgl32.DegToRad(c.degrees)))
	}
}

func TestClipsThatShareAPropertyAreAlternatives(t *testing.T) {
	var s scene.Scene
	a, b := s.Add(scene.Node{}), s.Add(scene.Node{})
	rest := scene.Pose{Translation: mgl32.Vec3{0, 0, 5}, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}
	s.Animations = clips(
		scene.Track{Node: a, Rest: rest, Translation: ramp(4, 0, 0, 0, 4, 0, 0)},
		scene.Track{Node: b, Translation: ramp(4, 0, 0, 0, 0, 4, 0)},
		scene.Track{Node: a, Rest: rest, Scale: ramp(2, 1, 1, 1, 3, 3, 3)},
	)
	s.Animations[1].Tracks = append(s.Animations[1].Tracks, scene.Track{Node: a, Translation: ramp(4, 9, 9, 9, 9, 9, 9)})
	s.SetTime(3)
	wantNear(t, "two clips on one node", s.World(a), mgl32.Translate3D(3, 0, 0).Mul4(mgl32.Scale3D(2, 2, 2)))
	wantNear(t, "the skipped clip", s.World(b), mgl32.Ident4())

	all := s.Animations
	s.Animations = all[1:2]
	s.SetTime(3)
	wantNear(t, "played alone", s.World(b), mgl32.Translate3D(0, 3, 0))
	s.Animations = all[2:]
	s.SetTime(0)
	wantNear(t, "the rest of the pose", s.World(a), mgl32.Translate3D(0, 0, 5))
}

func TestWeightsAreTheScenesOwn(t *testing.T) {
	var s scene.Scene
	mesh, callers, shear := &scene.Mesh{Weights: []float32{7, 7}}, []float32{8, 8}, mgl32.ShearX3D(1, 2)
	a, b := s.Add(scene.Node{Mesh: mesh, Transform: shear}), s.Add(scene.Node{Mesh: mesh, Weights: callers})
	s.Animations = clips(scene.Track{Node: a, Weights: ramp(4, 0, 1, 1, 0)}, scene.Track{Node: b, Weights: ramp(2, 0, 1, 1, 0)})
	s.SetTime(0.5)
	_, before := s.Changes(nil, 0)
	s.SetTime(1)
	changed, _ := s.Changes(nil, before)
	first, _ := s.Node(a)
	second, _ := s.Node(b)
	wantNear(t, "changed nodes", len(changed), 2)
	wantNear(t, "weights", [][]float32{first.Weights, second.Weights, mesh.Weights, callers}, [][]float32{{0.25, 0.75}, {0.5, 0.5}, {7, 7}, {8, 8}})
	wantNear(t, "transform", first.Transform, shear)
}

// chain returns joints that each hang from the last, and move along X, listed from the tip.
func chain(joints int) (s *scene.Scene, tip scene.NodeID) {
	s = &scene.Scene{Animations: []scene.Animation{{Tracks: make([]scene.Track, joints)}}}
	tip = s.Add(scene.Node{})
	for i := range joints {
		tip, _ = s.AddChild(tip, scene.Node{})
		s.Animations[0].Tracks[joints-1-i] = scene.Track{
			Node: tip, Translation: ramp(1, 0, 0, 0, 1, 0, 0), Rotation: ramp(1, 0, 0, 0, 1, 0.6, 0, 0, 0.8), Weights: ramp(1, 0, 1),
		}
	}
	return s, tip
}

func TestEachJointIsPlacedOnceWithoutAllocating(t *testing.T) {
	s, tip := chain(200)
	_, before := s.Changes(nil, 0)
	s.SetTime(0.5)
	_, after := s.Changes(nil, 0)
	wantNear(t, "tip", s.World(tip).At(0, 3), 100)
	wantNear(t, "revisions", after-before, 200)
	var now float64
	wantNear(t, "allocations", testing.AllocsPerRun(20, func() { now += 0.01; s.SetTime(now) }), 0)
}

func TestStillNodesAreNotTouched(t *testing.T) {
	s, _ := chain(3)
	s.Animations = append(s.Animations, clips(scene.Track{
		Node:        s.Add(scene.Node{}),
		Translation: ramp(1, 0.1, 0.2, 0.3, 0.1, 0.2, 0.3), Rotation: ramp(1, 0.1, 0.2, 0.3, 0.9, 0.1, 0.2, 0.3, 0.9),
		Weights: scene.Curve{Interpolation: scene.CubicSpline, Seconds: []float32{0, 1}, Values: []float32{0, 0.3, 0, 0, 0.3, 0}},
	})...)
	s.SetTime(0.3)
	_, before := s.Changes(nil, 0)
	s.SetTime(0.3)
	s.Animations = s.Animations[1:]
	for i := range 50 {
		s.SetTime(float64(i) / 47)
	}
	changed, _ := s.Changes(nil, before)
	wantNear(t, "changed nodes", len(changed), 0)
}

func TestMalformedCurvesLeaveAFinitePose(t *testing.T) {
	number := rapid.SampledFrom([]float32{0, 0, 1, -1, 2, 0.5, float32(math.NaN()), float32(math.Inf(1))})
	curve := rapid.Custom(func(t *rapid.T) scene.Curve {
		c := scene.Curve{Interpolation: scene.Interpolation(rapid.IntRange(0, 3).Draw(t, "kind")), Seconds: rapid.SliceOfN(number, 0, 3).Draw(t, "seconds")}
		count := len(c.Seconds)*rapid.SampledFrom([]int{0, 1, 3, 4, 9, 12}).Draw(t, "width") + rapid.IntRange(0, 5).Draw(t, "spare")/5
		c.Values = rapid.SliceOfN(number, count, count).Draw(t, "values")
		return c
	})
	rapid.Check(t, func(t *rapid.T) {
		var s scene.Scene
		id, gone := s.Add(scene.Node{}), s.Add(scene.Node{})
		_ = s.Remove(gone)
		track := scene.Track{Node: id, Translation: curve.Draw(t, "t"), Rotation: curve.Draw(t, "r"), Scale: curve.Draw(t, "s"), Weights: curve.Draw(t, "w")}
		s.Animations = clips(scene.Track{Node: gone, Scale: track.Scale}, scene.Track{Weights: track.Weights}, track)
		s.SetTime(float64(number.Draw(t, "time")) / 2)
		n, _ := s.Node(id)
		for _, x := range append(n.Transform[:], n.Weights...) {
			if x-x != 0 {
				t.Fatalf("%+v", n)
			}
		}
	})
}

func BenchmarkSetTime(b *testing.B) {
	s, _ := chain(200)
	for now := 0.0; b.Loop(); now += 0.013 {
		s.SetTime(now)
	}
}
