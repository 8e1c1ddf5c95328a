package scene_test

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestAppearancesAreInherited(t *testing.T) {
	var s scene.Scene
	gold, red := scene.NewMaterial(), color.NRGBA{255, 0, 0, 255}
	parent := s.Add(scene.Node{Appearance: scene.Appearance{Material: gold, Tint: mgl32.Vec4{1, 0.5, 0, 1}, Outline: red, Layers: 2, NoShadow: true}})
	own := scene.Appearance{Tint: mgl32.Vec4{0, 0, float32(math.NaN()), 0.5}, Parameters: mgl32.Vec4{7}, Layers: 4, Unshadowed: true}
	child, _ := s.AddChild(parent, scene.Node{Appearance: own})
	want := func(what string, a scene.Appearance) {
		t.Helper()
		if got := s.Inherited(child).Appearance; got != a {
			t.Errorf("%s, it has %+v; want %+v", what, got, a)
		}
	}
	want("under its parent", scene.Appearance{Material: gold, Tint: mgl32.Vec4{0.5, 0.25, 0, 1}, Parameters: own.Parameters, Outline: red, Layers: 4, NoShadow: true, Unshadowed: true})
	must(t, s.SetParent(child, scene.NodeID{}))
	own.Tint = mgl32.Vec4{0.5, 0.5, 0.5, 1}
	want("at the root", own)
	must(t, s.Remove(child))
	wantNear(t, "a removed node is refused", s.SetAppearance(child, own) != nil, true)
	child = s.Add(scene.Node{})
	want("in a slot that is used again", scene.Appearance{})
}

func TestAnotherAppearanceIsNoMoreThanAMove(t *testing.T) {
	var s scene.Scene
	parent, _ := s.Add(scene.Node{}), s.Add(scene.Node{})
	child, _ := s.AddChild(parent, scene.Node{})
	for _, c := range []struct {
		scene.Appearance
		changes int
	}{{scene.Appearance{Layers: 2}, 2}, {scene.Appearance{Layers: 2}, 0}, {scene.Appearance{Material: scene.NewMaterial()}, 2}} {
		_, since := s.Changes(nil, 0)
		must(t, s.SetAppearance(parent, c.Appearance))
		changes, _ := s.Changes(nil, since)
		wantNear(t, fmt.Sprint(c), len(changes) == c.changes && s.OnlyMoved(child, since), true)
	}
}

func ExampleScene_ModelRoot() {
	var sword, knight, world scene.Scene
	sword.Add(scene.Node{Name: "blade"})
	knight.Insert(&sword, scene.Node{Name: "sword"})
	world.Insert(&knight, scene.Node{Name: "Sir Kay"})

	picked, _ := world.Find(scene.NodeID{}, "blade")
	root, _ := world.Node(world.ModelRoot(picked))
	fmt.Println(root.Name)
	// Output: Sir Kay
}
