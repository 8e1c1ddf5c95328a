package scene_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/scene"
)

func TestPositionsKeepTheirDigitsFarFromTheOrigin(t *testing.T) {
	wantAt := func(what string, got, want mgl64.Vec3) {
		t.Helper()
		if !(got.Sub(want).Len() < 1e-4) {
			t.Errorf("%s is at %v, want %v", what, got, want)
		}
	}
	var s scene.Scene
	far := mgl64.Vec3{500000.123, 0, 4000000.456}
	root := s.Add(scene.Node{Origin: far, Transform: mgl32.HomogRotate3DY(math.Pi / 2)})
	child, _ := s.AddChild(root, scene.Node{
		Transform: mgl32.Translate3D(0.01, 0, 0), Origin: mgl64.Vec3{0, 0, 2}, Camera: &scene.Camera{Eye: mgl32.Vec3{0, 1, 0}},
		Mesh: &scene.Mesh{Primitives: []scene.Primitive{{Positions: []mgl32.Vec3{{-1, -1, -1}, {1, 1, 1}}}}},
	})
	want := far.Add(mgl64.Vec3{2, 0, -0.01})
	wantAt("the child", s.Position(child), want)
	wantAt("its camera", s.Cameras()[0].Position(), want.Add(mgl64.Vec3{0, 1, 0}))
	if got := s.World(child).Col(3).Vec3(); got != (mgl32.Vec3{500002.125, 0, 4000000.5}) {
		t.Errorf("World has it at %v", got)
	}
	if got := s.WorldFrom(child, far).Col(3).Vec3(); got.Sub(mgl32.Vec3{2, 0, -0.01}).Len() > 1e-6 {
		t.Errorf("WorldFrom has it at %v", got)
	}
	overview := s.Overview(1).Position()
	if err := s.SetOrigin(root, mgl64.Vec3{}); err != nil {
		t.Fatal(err)
	}
	wantAt("the far overview", overview.Sub(far), s.Overview(1).Position())
	if err := s.Move(root, mgl32.Translate3D(4e6, 0, 0)); err != nil {
		t.Fatal(err)
	}
	wantAt("the child of a far transform", s.Position(child), mgl64.Vec3{4000000.01, 0, 2})
}
