package scene_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/keel/keel/scene"
)

// model is a scene done the slow and obvious way.
type model struct {
	scene     scene.Scene
	nodes     map[scene.NodeID]scene.Node
	parents   map[scene.NodeID]scene.NodeID
	issued    []scene.NodeID // The zero ID, and all that were ever added.
	followers [2]follower
}

// follower is a renderer that looks at the scene now and then.
type follower struct {
	seen    scene.Revision
	pending map[int]scene.NodeID // By index.
}

// Whole numbers and quarter turns multiply exactly, and do not commute.
var transforms = rapid.SampledFrom([]mgl32.Mat4{
	{}, mgl32.Translate3D(1, 2, 3), mgl32.Scale3D(-1, 1, 1), {1: 1, 4: -1, 10: 1, 12: 5, 15: 1},
})

func drawNode(t *rapid.T) scene.Node {
	return scene.Node{Name: rapid.StringN(0, 2, -1).Draw(t, "name"), Transform: transforms.Draw(t, "transform")}
}

func (m *model) drawID(t *rapid.T) scene.NodeID {
	return m.issued[rapid.IntRange(0, len(m.issued)-1).Draw(t, "node")]
}

// accepted checks that a change failed exactly if its node is missing.
func (m *model) accepted(t *rapid.T, id scene.NodeID, err error) bool {
	_, exists := m.nodes[id]
	if exists && err != nil || !exists && !errors.Is(err, scene.ErrNoNode) {
		t.Fatalf("node %v exists: %v, but the error is %v", id, exists, err)
	}
	return exists
}

func (m *model) added(t *rapid.T, id, parent scene.NodeID, n scene.Node) {
	if slices.Contains(m.issued, id) {
		t.Fatalf("ID %v was issued twice", id)
	}
	m.issued = append(m.issued, id)
	m.nodes[id], m.parents[id] = n, parent
	m.touch(id)
}

// touch marks a subtree as changed, and returns it.
func (m *model) touch(root scene.NodeID) []scene.NodeID {
	subtree := []scene.NodeID{root}
	for _, f := range m.followers {
		f.pending[root.Index()] = root
	}
	for id := range m.nodes {
		if m.parents[id] == root {
			subtree = append(subtree, m.touch(id)...)
		}
	}
	return subtree
}

func (m *model) world(id scene.NodeID) mgl32.Mat4 {
	n, exists := m.nodes[id]
	if !exists {
		return mgl32.Ident4()
	}
	if n.Transform == (mgl32.Mat4{}) {
		return m.world(m.parents[id])
	}
	return m.world(m.parents[id]).Mul4(n.Transform)
}

func (m *model) Add(t *rapid.T) {
	n := drawNode(t)
	m.added(t, m.scene.Add(n), scene.NodeID{}, n)
}

func (m *model) AddChild(t *rapid.T) {
	parent, n := m.drawID(t), drawNode(t)
	if id, err := m.scene.AddChild(parent, n); parent == (scene.NodeID{}) || m.accepted(t, parent, err) { // The root always exists.
		m.added(t, id, parent, n)
	}
}

func (m *model) Set(t *rapid.T) {
	if id, n := m.drawID(t), drawNode(t); m.accepted(t, id, m.scene.Set(id, n)) {
		m.nodes[id] = n
		m.touch(id)
	}
}

func (m *model) Move(t *rapid.T) {
	if id, to := m.drawID(t), transforms.Draw(t, "to"); m.accepted(t, id, m.scene.Move(id, to)) {
		m.nodes[id] = scene.Node{Name: m.nodes[id].Name, Transform: to}
		m.touch(id)
	}
}

func (m *model) SetParent(t *rapid.T) {
	id, parent := m.drawID(t), m.drawID(t)
	_, possible := m.nodes[id]
	for at := parent; possible && at != (scene.NodeID{}); at = m.parents[at] {
		_, possible = m.nodes[at]
		possible = possible && at != id
	}
	if err := m.scene.SetParent(id, parent); (err == nil) != possible {
		t.Fatalf("putting %v under %v is possible: %v, but the error is %v", id, parent, possible, err)
	}
	if possible {
		m.parents[id] = parent
		m.touch(id)
	}
}

func (m *model) Remove(t *rapid.T) {
	if root := m.drawID(t); m.accepted(t, root, m.scene.Remove(root)) {
		for _, id := range m.touch(root) {
			delete(m.nodes, id)
		}
	}
}

func (m *model) Changes(t *rapid.T) {
	f := &m.followers[rapid.IntRange(0, 1).Draw(t, "follower")]
	var got []scene.NodeID
	got, f.seen = m.scene.Changes(nil, f.seen)
	slices.SortFunc(got, byIndex)
	if want := slices.SortedFunc(maps.Values(f.pending), byIndex); !slices.Equal(got, want) {
		t.Fatalf("changes are %v, want %v", got, want)
	}
	clear(f.pending)
}

func (m *model) Check(t *rapid.T) {
	for _, id := range m.issued {
		got, found := m.scene.Node(id)
		want, exists := m.nodes[id]
		if found != exists || got.Name != want.Name || got.Transform != want.Transform {
			t.Fatalf("node %v is %v (%v), want %v (%v)", id, got, found, want, exists)
		}
		if got, want := m.scene.World(id), m.world(id); got != want {
			t.Fatalf("node %v is at\n%vwant\n%v", id, got, want)
		}
	}
	var listed []scene.NodeID
	for id := range m.scene.Nodes() {
		listed = append(listed, id)
	}
	if want := slices.SortedFunc(maps.Keys(m.nodes), byIndex); !slices.Equal(listed, want) {
		t.Fatalf("nodes are %v, want %v", listed, want)
	}
}

func byIndex(a, b scene.NodeID) int { return a.Index() - b.Index() }

func TestSceneAgreesWithPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &model{nodes: map[scene.NodeID]scene.Node{}, parents: map[scene.NodeID]scene.NodeID{}, issued: []scene.NodeID{{}}}
		for i := range m.followers {
			m.followers[i].pending = map[int]scene.NodeID{}
		}
		for range 3 { // Longer runs than one Repeat gives, so that slots are reused.
			t.Repeat(rapid.StateMachineActions(m))
		}
	})
}

func TestDeepChain(t *testing.T) {
	const depth = 100_000
	var s scene.Scene
	root := s.Add(scene.Node{})
	leaf := root
	for range depth {
		leaf, _ = s.AddChild(leaf, scene.Node{Transform: mgl32.Translate3D(1, 0, 0)})
	}
	if err := s.Move(root, mgl32.Translate3D(0, 7, 0)); err != nil {
		t.Fatal(err)
	}
	wantNear(t, "the leaf", s.World(leaf).Col(3), mgl32.Vec4{depth, 7, 0, 1})
	if err := s.Remove(root); err != nil {
		t.Fatal(err)
	}
	if _, exists := s.Node(leaf); exists {
		t.Error("the leaf outlived the root")
	}
}

func TestMovingAndFollowingAllocateNothing(t *testing.T) {
	var s scene.Scene
	id := s.Add(scene.Node{})
	ids, seen := s.Changes(nil, 0)
	allocations := testing.AllocsPerRun(10, func() {
		_ = s.Move(id, mgl32.Translate3D(1, 0, 0))
		ids, seen = s.Changes(ids[:0], seen)
	})
	if allocations != 0 || len(ids) != 1 {
		t.Errorf("%v allocations and %d changes, want 0 and 1", allocations, len(ids))
	}
}

func TestPoseScalesThenRotatesThenTranslates(t *testing.T) {
	pose := scene.Pose{
		Translation: mgl32.Vec3{10, 0, 0},
		Rotation:    mgl32.QuatRotate(mgl32.DegToRad(90), mgl32.Vec3{0, 0, 1}),
		Scale:       mgl32.Vec3{2, 3, 4},
	}
	wantNear(t, "the point", pose.Matrix().Mul4x1(mgl32.Vec4{1, 1, 1, 1}), mgl32.Vec4{7, 2, 4, 1})
}

func TestSunShinesAlongItsDirection(t *testing.T) {
	for _, direction := range []mgl32.Vec3{{0, -1, 0}, {0, 2, 0}, {3, -4, 0}, {0, 0, 1}} {
		sun := scene.Sun(direction, 5)
		wantNear(t, "-Z", sun.Transform.Col(2).Vec3().Mul(-1), direction.Normalize())
		wantNear(t, "the light", sun.Light, scene.Light{Kind: scene.Directional, Intensity: 5})
	}
}

func TestMovesComeByTheirIndexAndThenTheRestByTheirAge(t *testing.T) {
	var s scene.Scene
	ids := make([]scene.NodeID, 30_000)
	for i := range ids {
		ids[i] = s.Add(scene.Node{})
	}
	_, since := s.Changes(nil, 0)
	want := []scene.NodeID{{}} // The caller's own.
	for i := len(ids) - 1; i >= 0; i -= 7 {
		must(t, s.Move(ids[i], mgl32.Translate3D(1, 0, 0)))
		want = append(want, ids[i])
	}
	slices.Reverse(want[1:])
	must(t, s.Remove(ids[20_000]), s.Set(ids[0], scene.Node{}), s.Remove(ids[10_001]))
	want = append(want, ids[20_000], ids[0], s.Add(scene.Node{}))
	if got, _ := s.Changes([]scene.NodeID{{}}, since); !slices.Equal(got, want) {
		t.Errorf("%d changes end in %v; want %d that end in %v", len(got), got[len(got)-3:], len(want), want[len(want)-3:])
	}
}
