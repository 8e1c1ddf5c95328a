package significance_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/significance"
)

const (
	inset, capsule, contact = scene.InsetShadow, scene.CapsuleShadow, scene.ContactShadow
	all                     = inset | capsule | contact
	step                    = time.Second / 64
)

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// walker has a body 1 m across, and a node whose x is the time at which it was last posed.
func walker() *scene.Scene {
	s := &scene.Scene{}
	s.Add(scene.Node{Mesh: &scene.Mesh{Primitives: []scene.Primitive{{Positions: []mgl32.Vec3{{-0.5, 0, 0}, {0.5, 0, 0}}}}}})
	s.Animations = []scene.Animation{{Tracks: []scene.Track{{
		Node:        s.Add(scene.Node{Name: "clock"}),
		Translation: scene.Curve{Seconds: []float32{0, 64}, Values: []float32{0, 0, 0, 64, 0, 0}},
	}}}}
	return s
}

// street is a line of walkers, seen from the origin. Those at a negative distance are behind it.
type street struct {
	*testing.T
	*significance.Manager
	world  *scene.Scene
	camera scene.Camera
	roots  []scene.NodeID
}

func newStreet(t *testing.T, o significance.Options, distances ...float32) *street {
	s := &street{T: t, world: &scene.Scene{}}
	s.Manager = significance.New(s.world, o)
	for i, distance := range distances {
		s.roots = append(s.roots, s.world.Insert(walker(), scene.Node{Shadows: all}))
		s.put(i, distance)
		must(t, s.Set(s.roots[i], significance.Character{}))
	}
	return s
}

func (s *street) put(i int, distance float32) {
	must(s, s.world.Move(s.roots[i], mgl32.Translate3D(0, 0, -distance)))
}

// run plays frames, and returns in how many of them each character was posed.
func (s *street) run(frames int) []int {
	poses := make([]int, len(s.roots))
	for range frames {
		s.Update(s.camera, 1)
		s.world.Advance(step)
		s.camera.Cut = false
		for i, root := range s.roots {
			if clock, _ := s.world.Find(root, "clock"); s.world.World(clock).At(0, 3) == float32(s.world.Time()) {
				poses[i]++
			}
		}
	}
	return poses
}

func (s *street) coarseness() (each []float32) {
	for _, root := range s.roots {
		each = append(each, s.world.Inherited(root).Coarseness)
	}
	return each
}

func (s *street) shadows() (each []scene.Shadows) {
	for _, root := range s.roots {
		n, _ := s.world.Node(root)
		each = append(each, n.Shadows)
	}
	return each
}

var one = significance.Options{FullDetail: 1, MaxCoarseness: 2, FullRate: 1, InsetShadows: 1, CapsuleShadows: 2}

func TestBudgetsGoToTheNearest(t *testing.T) {
	s := newStreet(t, significance.Options{FullDetail: 2, MaxCoarseness: 3, FullRate: 1, InsetShadows: 1, CapsuleShadows: 3}, 9, 8, 7, 6, 5, 4, 3, 2, -5)
	s.run(1)
	want(t, "poses", s.run(32), []int{4, 8, 8, 8, 8, 16, 16, 32, 1})
	want(t, "coarseness", s.coarseness(), []float32{3, 3, 2, 2, 2, 2, 1, 1, 3})
	want(t, "shadows", s.shadows(), []scene.Shadows{contact, contact, contact, contact, contact, all &^ inset, all &^ inset, all, contact})
}

func TestScore(t *testing.T) {
	for name, c := range map[string]struct {
		scale, priority, ortho float32
		want                   []float32
	}{
		// At 10 m it scores 1/10 / 1.2, and at 50 m 1/50 / 2: 8.33 times less.
		"too small":      {8, 0, 0, []float32{1, 2}},
		"large":          {8.5, 0, 0, []float32{2, 1}},
		"of priority":    {2, 4.25, 0, []float32{2, 1}},
		"orthographic":   {1.7, 0, 99, []float32{2, 1}},
		"but far for it": {1.6, 0, 99, []float32{1, 2}},
	} {
		s := newStreet(t, one, 10, 50)
		s.run(1) // It is measured before it grows.
		must(t, s.world.Move(s.roots[1], mgl32.Translate3D(0, 0, -50).Mul4(mgl32.Scale3D(c.scale, c.scale, c.scale))))
		must(t, s.Set(s.roots[1], significance.Character{Priority: c.priority}))
		s.camera = scene.Camera{OrthoHeight: c.ortho, Cut: true}
		s.run(1)
		want(t, name, s.coarseness(), c.want)
	}
}

func TestHysteresis(t *testing.T) {
	s := newStreet(t, one, 10, 10.5)
	s.run(1)
	_, settled := s.world.Changes(nil, 0)
	for frame := range 20 {
		s.put(1, 9+float32(frame%2)*2)
		s.run(1)
	}
	for _, root := range s.roots {
		want(t, "left alone while the two trade places", s.world.OnlyMoved(root, settled), true)
	}
	s.put(1, 8)
	s.run(1)
	want(t, "a clear lead", s.coarseness(), []float32{2, 1})
	s.put(1, 11)
	s.run(1)
	want(t, "held in turn", s.shadows(), []scene.Shadows{all &^ inset, all})
	s.camera.Cut = true
	s.run(1)
	want(t, "a cut starts afresh", s.coarseness(), []float32{1, 2})
}

func TestThePlayerAlwaysHasTheBest(t *testing.T) {
	for _, o := range []significance.Options{one, {FullDetail: -1, MaxCoarseness: 2, FullRate: -1, InsetShadows: -1, CapsuleShadows: -1}} {
		s := newStreet(t, o, -500, 2)
		must(t, s.Set(s.roots[0], significance.Character{Player: true}))
		_, before := s.world.Changes(nil, 0)
		want(t, "poses", s.run(40)[0], 40)
		want(t, "its node is never set", s.world.OnlyMoved(s.roots[0], before), true)
		want(t, "it counts against the budget", s.coarseness(), []float32{1, 2})
	}
}

func TestTheUnseenRestAndCatchUp(t *testing.T) {
	var s *street
	occluded := true
	s = newStreet(t, significance.Options{UnseenInterval: -1, Visible: func(root scene.NodeID) bool { return root != s.roots[1] || !occluded }}, 5, 5, -5)
	want(t, "the renderer needs time to tell", s.run(10), []int{10, 10, 1})
	s.run(10)
	want(t, "unseen", s.run(50), []int{50, 0, 0})
	occluded = false
	want(t, "seen again", s.run(1), []int{1, 1, 0})
	occluded = true
	s.run(20)
	s.camera.Cut = true
	want(t, "a cut trusts only the frustum", s.run(1), []int{1, 1, 0})
	s.camera = scene.Camera{Target: mgl32.Vec3{0, 0, 1}, Cut: true}
	want(t, "a cut to behind", s.run(1), []int{0, 0, 1})
	must(t, s.world.SetHidden(s.roots[2], true))
	want(t, "hidden", s.run(1), []int{0, 0, 0})
}

func TestAnAnchorCarriesTheCharacter(t *testing.T) {
	s := newStreet(t, one, 5, 5)
	for i, root := range s.roots {
		clock, _ := s.world.Find(root, "clock")
		must(t, s.Set(root, significance.Character{Anchor: [...]scene.NodeID{clock, {}}[i]}))
	}
	s.run(1)
	s.world.SetTime(30)
	s.run(20)
	want(t, "coarseness", s.coarseness(), []float32{2, 1})
	clock, _ := s.world.Find(s.roots[0], "clock")
	must(t, s.world.Remove(clock))
	s.put(0, 9)
	s.run(1)
	want(t, "the root stands in for an anchor that is gone", s.coarseness(), []float32{2, 1})
}

func TestRemoval(t *testing.T) {
	s := newStreet(t, one, 2, 4, 8)
	s.run(1)
	s.Remove(s.roots[2])
	must(t, s.world.Remove(s.roots[0]))
	want(t, "poses", s.run(8), []int{0, 8, 8})
	want(t, "shadows", s.shadows(), []scene.Shadows{0, all, all})
	want(t, "coarseness", s.coarseness(), []float32{0, 1, 1})
	want(t, "a node that is gone", errors.Is(s.Set(s.roots[0], significance.Character{}), scene.ErrNoNode), true)
	want(t, "a bad priority", s.Set(s.roots[1], significance.Character{Priority: float32(math.NaN())}) != nil, true)
}

func TestUpdateAllocatesNothing(t *testing.T) {
	s := newStreet(t, one, 2, 3, 4, 5, -2, -3, -4, -5)
	camera := scene.Camera{Target: mgl32.Vec3{0, 0, 1}, Cut: true}
	want(t, "allocations", testing.AllocsPerRun(20, func() {
		camera.Target[2] *= -1
		s.Update(camera, 1)
		s.world.Advance(step)
	}), 0)
}

// BenchmarkCrowd is the CPU's side of a frame with 500 foxes, all in view of a moving camera.
func BenchmarkCrowd(b *testing.B) {
	fox, err := gltf.Load(assettest.Path(b, "models", "Fox.glb"))
	must(b, err)
	for _, mode := range []string{"off", "on"} {
		b.Run(mode, func(b *testing.B) {
			world := &scene.Scene{}
			m := significance.New(world, significance.Options{})
			for i := range 500 {
				place := mgl32.Translate3D(float32(i%20*2-20), 0, float32(i/20*-2)).Mul4(mgl32.Scale3D(0.01, 0.01, 0.01))
				root := world.Insert(fox, scene.Node{Transform: place, Shadows: all})
				must(b, world.Animator(root).Play("Walk", scene.Playback{StartSeconds: float64(i) / 37}))
				must(b, m.Set(root, significance.Character{Player: i == 0}))
			}
			changed, seen := world.Changes(nil, 0)
			frame := func() {
				if mode == "on" {
					m.Update(scene.Camera{Eye: mgl32.Vec3{float32(5 * math.Sin(world.Time())), 5, 25}}, 16.0/9)
				}
				world.Advance(step)
				changed, seen = world.Changes(changed[:0], seen)
			}
			frame()
			b.ReportAllocs()
			for b.Loop() {
				frame()
			}
			b.ReportMetric(float64(len(changed)), "nodes/frame")
		})
	}
}

func Example() {
	world := &scene.Scene{}
	crowd := significance.New(world, significance.Options{FullDetail: 1})
	var roots []scene.NodeID
	for i := range 5 {
		root := world.Insert(walker(), scene.Node{Transform: mgl32.Translate3D(0, 0, float32(-5-5*i))})
		if err := crowd.Set(root, significance.Character{Player: i == 4}); err != nil {
			fmt.Println(err)
		}
		roots = append(roots, root)
	}

	// In each frame, before rendering:
	crowd.Update(scene.Camera{}, 16.0/9)
	world.Advance(time.Second / 60)

	for _, root := range roots {
		fmt.Print(world.Inherited(root).Coarseness, " ")
	}
	// Output: 2 2 4 4 1
}
