package scene

import (
	"math"
	"slices"
	"testing"
	"time"
)

// beacon has one node with a mesh, a light and a camera. "warm" and "cool" hold all at 0.5 and at 0.9,
// and "ramp" takes them from 0 to 1 in a second. They rest at 0.1.
func beacon() *Scene {
	model, material := &Scene{}, &Material{Roughness: 0.1}
	mesh := &Mesh{Primitives: []Primitive{{Material: material}}}
	id := model.Add(Node{
		Name: "beacon", Mesh: mesh, Variants: []Variant{{Mesh: mesh}, {Name: "bare", Mesh: &Mesh{}}},
		Light: Light{Kind: Point, Intensity: 0.1}, Camera: &Camera{Near: 0.1},
	})
	for i, values := range [][]float32{{0.5, 0.5}, {0.9, 0.9}, {0, 1}} {
		curve, rest := Curve{Seconds: []float32{0, 1}, Values: values}, []float32{0.1}
		model.Animations = append(model.Animations, Animation{Name: []string{"warm", "cool", "ramp"}[i], Properties: []PropertyTrack{
			{Material: material, Property: "Roughness", Rest: rest, Curve: curve},
			{Node: id, Property: "Light.Intensity", Rest: rest, Curve: curve},
			{Node: id, Property: "Camera.Near", Rest: rest, Curve: curve},
			{Node: id, Property: "Hidden", Rest: rest, Curve: curve},
			{Node: id, Property: "Nothing", Curve: curve},
			{Material: material, Property: "Metallic", Curve: curve, FirstComponent: 1},
		}})
	}
	return model
}

func wantBeacon(t *testing.T, what string, s *Scene, root NodeID, want float32) *Material {
	t.Helper()
	id, _ := s.Find(root, "beacon")
	n, _ := s.Node(id)
	m := n.Mesh.Primitives[0].Material
	got := []float32{m.Roughness, n.Light.Intensity, n.Camera.Near}
	if slices.ContainsFunc(got, func(x float32) bool { return math.Abs(float64(x-want)) > 1e-6 }) || s.Inherited(id).Hidden != (want > 0.5) || m.Metallic != 0 {
		t.Errorf("%s: got %v, hidden %v and metallic %v; want %v", what, got, n.Hidden, m.Metallic, want)
	}
	return m
}

func TestCopiesBlendTheirPropertiesApart(t *testing.T) {
	model, s := beacon(), &Scene{}
	plain, blended := s.Insert(model, Node{}), s.Insert(model, Node{})
	a := s.Animator(blended)
	for _, c := range []struct{ warm, cool, want float32 }{{1, 3, 0.8}, {0.5, 0, 0.3}, {0, 0, 0.1}, {0, 1, 0.9}} {
		if a.Blend("warm", c.warm, Playback{}) != nil || a.Blend("cool", c.cool, Playback{}) != nil {
			t.Fatal("the clips are gone")
		}
		s.Advance(time.Millisecond)
		wantBeacon(t, "blended", s, blended, c.want)
		wantBeacon(t, "the first clip, by default", s, plain, 0.5)
		wantBeacon(t, "the model", model, NodeID{}, 0.1)
	}
	if s.SetVariant(blended, "bare") != nil || s.SetVariant(blended, "") != nil {
		t.Fatal("the variants are gone")
	}
	wantBeacon(t, "after a change of variant", s, blended, 0.9)

	outer := &Scene{}
	top := outer.Insert(s, Node{})
	if err := a.Stop(0); err != nil || s.Remove(plain) != nil {
		t.Fatal(err)
	}
	s.Advance(time.Millisecond)
	outer.Advance(time.Millisecond)
	var got []float32
	for id := range outer.Meshes(top) {
		n, _ := outer.Node(id)
		got = append(got, n.Mesh.Primitives[0].Material.Roughness)
	}
	if slices.Sort(got); !slices.Equal(got, []float32{0.5, 0.9}) {
		t.Errorf("copies of the copies have %v", got)
	}
}

func TestOnlyPropertiesThatChangeAreReported(t *testing.T) {
	s := beacon()
	s.SetTime(0.25)
	material := wantBeacon(t, "its own first clip", s, NodeID{}, 0.5)
	_, since := s.Changes(nil, 0)
	s.SetTime(0.75)
	if ids, _ := s.Changes(nil, since); len(ids)+len(s.MaterialChanges(nil, since)) != 0 {
		t.Error("values that hold still are reported")
	}
	s.Animations = s.Animations[2:]
	s.SetTime(0.25)
	wantBeacon(t, "the ramp", s, NodeID{}, 0.25)
	if ids, _ := s.Changes(nil, since); len(ids) != 1 || s.OnlyMoved(ids[0], since) || !slices.Equal(s.MaterialChanges(nil, since), []*Material{material}) {
		t.Errorf("the changes are %v and %v", ids, s.MaterialChanges(nil, since))
	}
	for range s.Stationary() {
		t.Error("an animated light would be baked")
	}
}

func TestPropertiesAllocateNothing(t *testing.T) {
	s := beacon()
	s.Animations = s.Animations[2:]
	if err := s.Animator(s.Insert(beacon(), Node{})).Play("ramp", Playback{}); err != nil {
		t.Fatal(err)
	}
	if n := testing.AllocsPerRun(10, func() { s.Advance(300 * time.Millisecond) }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
