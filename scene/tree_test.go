package scene_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestHiddenAndCoarsenessAreInherited(t *testing.T) {
	var s scene.Scene
	top := s.Add(scene.Node{})
	middle, _ := s.AddChild(top, scene.Node{Coarseness: 4})
	leaf, _ := s.AddChild(middle, scene.Node{})
	want := func(id scene.NodeID, hidden bool, coarseness float32) {
		t.Helper()
		if got := s.Inherited(id); got != (scene.Inherited{Hidden: hidden, Coarseness: coarseness}) {
			t.Errorf("got %+v, want hidden %v and coarseness %v", got, hidden, coarseness)
		}
	}
	want(top, false, 1)
	want(leaf, false, 4)
	must(t, s.Set(top, scene.Node{Hidden: true, Coarseness: 2}))
	want(leaf, true, 4)
	must(t, s.Set(middle, scene.Node{Hidden: true}), s.SetHidden(top, false))
	want(top, false, 2)
	want(leaf, true, 2)
	must(t, s.SetParent(leaf, scene.NodeID{}))
	want(leaf, false, 1)
}

func TestOnlyMoved(t *testing.T) {
	var s scene.Scene
	parent, other := s.Add(scene.Node{}), s.Add(scene.Node{})
	child, _ := s.AddChild(parent, scene.Node{})
	wantNear(t, "added", s.OnlyMoved(child, 0), false)
	for _, c := range []struct {
		name   string
		change func() error
		want   bool
	}{
		{"moved", func() error { return s.Move(parent, mgl32.Translate3D(1, 0, 0)) }, true},
		{"set", func() error { return s.Set(parent, scene.Node{}) }, false},
		{"hidden", func() error { return s.SetHidden(parent, true) }, false},
		{"hidden again", func() error { return s.SetHidden(parent, true) }, true},
		{"given a parent", func() error { return s.SetParent(parent, other) }, false},
		{"removed", func() error { return s.Remove(child) }, false},
	} {
		_, before := s.Changes(nil, 0)
		must(t, c.change(), s.Move(parent, mgl32.Translate3D(2, 0, 0)))
		wantNear(t, c.name, s.OnlyMoved(child, before), c.want)
	}
}

func TestBoundsLeaveOutWhatIsHidden(t *testing.T) {
	var s scene.Scene
	mesh := meshBetween(mgl32.Vec3{}, mgl32.Vec3{1, 1, 1})
	near, far := s.Add(scene.Node{Mesh: mesh}), s.Add(scene.Node{Transform: mgl32.Translate3D(9, 0, 0)})
	alone := s.Overview(1)
	_, _ = s.AddChild(far, scene.Node{Mesh: mesh})
	wantNear(t, "all, and each", []scene.Box{s.Bounds(), s.BoundsOf(near), s.BoundsOf(far)},
		[]scene.Box{box(0, 0, 0, 10, 1, 1), box(0, 0, 0, 1, 1, 1), box(9, 0, 0, 10, 1, 1)})
	must(t, s.SetHidden(far, true))
	wantNear(t, "bounds", s.Bounds(), box(0, 0, 0, 1, 1, 1))
	wantNear(t, "overview", s.Overview(1), alone)
}

func TestFindLooksOnlyUnderItsRoot(t *testing.T) {
	var s scene.Scene
	find := func(root scene.NodeID) int {
		id, found := s.Find(root, "x")
		wantNear(t, "found", found, id != scene.NodeID{})
		return id.Index()
	}
	wantNear(t, "in nothing", find(scene.NodeID{}), 0)
	a, b := s.Add(scene.Node{}), s.Add(scene.Node{})
	middle, _ := s.AddChild(a, scene.Node{})
	x, _ := s.AddChild(middle, scene.Node{Name: "x"})
	wantNear(t, "indices", []int{find(scene.NodeID{}), find(a), find(b), find(x)}, []int{x.Index(), x.Index(), 0, 0})
}

// BenchmarkMoves is a frame in which 10,000 nodes among many move and are followed. They were
// added together, or are scattered at random, where each misses the processor's caches.
// forest adds nodes in families of ten, and returns them.
func forest(s *scene.Scene, size int) []scene.NodeID {
	ids := make([]scene.NodeID, size)
	for i := range ids {
		ids[i], _ = s.AddChild(ids[i/10*10], scene.Node{})
	}
	return ids
}

func TestMemoryIsLinearInNodes(t *testing.T) {
	for _, size := range []int{10_000, 200_000} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		forest(&scene.Scene{}, size)
		runtime.ReadMemStats(&after)
		// A node keeps about 600 bytes, and growing by doubling makes garbage of up to 400 more.
		if each := int(after.TotalAlloc-before.TotalAlloc) / size; each > 1024 {
			t.Errorf("each of %d nodes allocates %d bytes", size, each)
		}
	}
}

// BenchmarkLife adds nodes, lists them, and removes them.
func BenchmarkLife(b *testing.B) {
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				var s scene.Scene
				ids, _ := s.Changes(forest(&s, size)[:0], 0)
				for _, id := range ids {
					_ = s.Remove(id)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/node")
		})
	}
}

// BenchmarkMoves moves 10,000 nodes and lists the changes. To follow is also to read each, as a renderer does.
func BenchmarkMoves(b *testing.B) {
	for _, c := range []struct {
		size  int
		order string
	}{{100_000, "together"}, {100_000, "scattered"}, {1_000_000, "together"}, {1_000_000, "scattered"}} {
		var s scene.Scene
		ids := make([]scene.NodeID, c.size)
		for i := range ids {
			ids[i] = s.Add(scene.Node{})
		}
		if c.order == "scattered" {
			rand.New(rand.NewPCG(1, 2)).Shuffle(c.size, func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		}
		changed, seen := s.Changes(nil, 0)
		for _, work := range []string{"list", "follow"} {
			b.Run(fmt.Sprint(c.size, "/", c.order, "/", work), func(b *testing.B) {
				var x float32
				for b.Loop() {
					for _, id := range ids[:10_000] {
						_ = s.Move(id, mgl32.Translate3D(1, 2, 3))
					}
					before := seen
					if changed, seen = s.Changes(changed[:0], seen); work == "list" {
						continue
					}
					for _, id := range changed {
						if s.OnlyMoved(id, before) {
							x += s.MeshToWorld(id)[12]
						}
					}
				}
			})
		}
	}
}
