package scene_test

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/scene"
)

func TestPoseTakesATransformApart(t *testing.T) {
	var s scene.Scene
	id := s.Add(scene.Node{})
	wantNear(t, "a zero transform", s.Pose(id), scene.PoseAt(mgl32.Vec3{}))
	wantNear(t, "no node", s.Pose(scene.NodeID{}), scene.PoseAt(mgl32.Vec3{}))
	turn := mgl32.QuatRotate(1, mgl32.Vec3{0.6, 0, 0.8})
	for _, want := range []scene.Pose{
		{Translation: mgl32.Vec3{1, 2, 3}, Rotation: turn, Scale: mgl32.Vec3{4, 5, 6}},
		{Rotation: turn, Scale: mgl32.Vec3{-1, 2, 1}},
		{Translation: mgl32.Vec3{1, 2, 3}, Rotation: mgl32.QuatIdent()},
	} {
		must(t, s.Move(id, want.Matrix()))
		wantNear(t, "pose", s.Pose(id), want)
	}
}

func TestAdjustmentsDoNotBuildUp(t *testing.T) {
	for _, interval := range []int{1, 3, 0} {
		c := newCast(t, &scene.Scene{})
		must(t, c.SetInterval(interval))
		for frame := range 9 {
			c.s.Advance(time.Second / 4)
			hip, _ := c.s.Node(c.hip)
			must(t, c.s.Set(c.hip, hip), c.s.AdjustPose(c.hip, mgl32.Translate3D(0, float32(frame), 0)), c.s.AdjustPose(c.hand, mgl32.HomogRotate3DZ(mgl32.DegToRad(10))))
			c.wantHand("turned on from the clip", 100, 1)
		}
		must(t, c.SetInterval(0), c.SetInterval(1))
		c.after(0.75, "through the next pose", mgl32.Vec3{3, 8, 0})
		wantNear(t, "the clip's own pose", c.s.Pose(c.hip).Translation, mgl32.Vec3{3, 0, 0})

		var outer scene.Scene
		hip, _ := outer.Find(outer.Insert(c.s, scene.Node{Origin: mgl64.Vec3{0, 1e7, 0}}), "hip")
		wantNear(t, "a far copy", outer.Position(hip).Sub(mgl64.Vec3{0, 1e7, 0}), mgl64.Vec3{3, 8, 0})

		_, before := c.s.Changes(nil, 0)
		must(t, c.s.AdjustPose(c.hip, mgl32.Translate3D(0, 8, 0)))
		changed, _ := c.s.Changes(nil, before)
		wantNear(t, "changes from the same adjustment", len(changed), 0)
		must(t, c.s.AdjustPose(c.hip, mgl32.Mat4{}))
		c.after(0, "removed", mgl32.Vec3{3, 0, 0})
		wantNear(t, "only moved", c.s.OnlyMoved(c.hand, before), true)

		must(t, c.s.Remove(c.hand))
		wantNear(t, "a node in a reused slot", c.s.World(c.s.Add(scene.Node{})), mgl32.Ident4())
	}
}

// walker has a walk of 1 s and a run of 0.5 s.
func walker(t *testing.T) (s *scene.Scene, a scene.Animator, wantPhase func(string, float64)) {
	var model scene.Scene
	foot := model.Add(scene.Node{Name: "foot"})
	model.Animations = []scene.Animation{
		{Name: "walk", Tracks: []scene.Track{{Node: foot, Translation: ramp(1, 0, 0, 0, 1, 0, 0)}}},
		{Name: "run", Tracks: []scene.Track{{Node: foot, Translation: ramp(0.5, 0, 0, 0, 1, 0, 0)}}},
	}
	s = &scene.Scene{}
	root := s.Insert(&model, scene.Node{})
	foot, _ = s.Find(root, "foot")
	return s, s.Animator(root), func(what string, want float64) {
		t.Helper()
		s.SetTime(s.Time())
		wantNear(t, what, float64(s.Pose(foot).Translation.X()), want)
		for _, clip := range a.Clips() {
			if state, _ := a.State(clip); state.Weight > 0 {
				wantNear(t, what+": "+clip, state.Seconds/state.Duration, want)
			}
		}
	}
}

func TestClipsKeepInPhase(t *testing.T) {
	for _, frames := range []int{1, 7} {
		s, a, wantPhase := walker(t)
		how := scene.Playback{InPhase: true, StartSeconds: 0.1}
		must(t, a.Play("walk", how), a.SetInterval(4))
		s.Advance(time.Second / 5)
		wantPhase("alone", 0.3)
		must(t, a.Blend("walk", 0.75, how), a.Blend("run", 0.25, how))
		s.Advance(time.Second / 5)
		wantPhase("at 1.25 cycles a second", 0.55)
		must(t, a.Blend("run", 0, how), a.Blend("walk", 0, how), a.Blend("walk", 1, how))
		wantPhase("through a moment with no weight", 0.55)

		how.Fade = time.Second
		for range frames {
			must(t, a.Play("run", how))
			s.Advance(1100 * time.Millisecond / time.Duration(frames))
		}
		wantPhase("1.5 cycles in the fade, and 0.2 after it", 0.25)
		must(t, a.Blend("walk", 1, scene.Playback{InPhase: true, Speed: 2}), a.Seek("run", 0.25))
		s.Advance(time.Second / 10)
		wantPhase("sought, and both at 2 cycles a second", 0.7)
		must(t, a.Stop(0), a.Play("run", scene.Playback{InPhase: true, StartSeconds: 0.1}))
		wantPhase("started again", 0.2)
		wantNear(t, "refuses Hold", a.Play("run", scene.Playback{InPhase: true, Hold: true}) != nil, true)
	}
}

func TestSetLightLeavesTheRestAlone(t *testing.T) {
	c := newCast(t, &scene.Scene{})
	_, before := c.s.Changes(nil, 0)
	lamp := scene.Light{Kind: scene.Point, Color: mgl32.Vec3{1, 0, 0}, Intensity: 5}
	must(t, c.s.SetLight(c.hip, lamp))
	changed, lit := c.s.Changes(nil, before)
	wantNear(t, "only it changed, by more than a move", slices.Equal(changed, []scene.NodeID{c.hip}) && !c.s.OnlyMoved(c.hip, before), true)
	wantNear(t, "light", c.s.Light(c.hip), lamp)
	wantNear(t, "place", c.s.World(c.hip).At(2, 3), 8)
	must(t, c.s.SetLight(c.hip, lamp))
	wantNear(t, "the same light is no change", c.s.OnlyMoved(c.hip, lit), true)
	must(t, c.s.SetLight(c.hip, scene.Light{Kind: scene.Point, Intensity: 5}))
	wantNear(t, "faded to black", c.s.Light(c.hip).Intensity, 0)
	wantNear(t, "no node", c.s.SetLight(scene.NodeID{}, lamp) != nil, true)
}

func TestChildrenComeInOrderAndMayBeRemoved(t *testing.T) {
	var s scene.Scene
	wantNear(t, "of an empty scene", len(slices.Collect(s.Children(scene.NodeID{}))), 0)
	a, b, c := s.Add(scene.Node{}), s.Add(scene.Node{}), s.Add(scene.Node{})
	d, _ := s.AddChild(b, scene.Node{})
	wantNear(t, "of the root", slices.Equal(slices.Collect(s.Children(scene.NodeID{})), []scene.NodeID{a, b, c}), true)
	must(t, s.SetParent(a, b))
	var removed []scene.NodeID
	for child := range s.Children(b) {
		must(t, s.Remove(child))
		removed = append(removed, child)
	}
	wantNear(t, "removed", slices.Equal(removed, []scene.NodeID{d, a}), true)
	wantNear(t, "of a leaf and of no node", len(slices.Collect(s.Children(b)))+len(slices.Collect(s.Children(a))), 0)
}
