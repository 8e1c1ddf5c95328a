package scene_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/scene"
)

func wantNear[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 1e-4)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestView(t *testing.T) {
	for name, c := range map[string]struct {
		camera scene.Camera
		want   mgl32.Vec3 // Where (1, 2, 3) lands.
	}{
		"zero":          {scene.Camera{}, mgl32.Vec3{1, 2, 3}},
		"from +X":       {scene.Camera{Eye: mgl32.Vec3{5, 0, 0}}, mgl32.Vec3{-3, 2, -4}},
		"rolled":        {scene.Camera{Up: mgl32.Vec3{1, 0, 0}}, mgl32.Vec3{-2, 1, 3}},
		"straight down": {scene.Camera{Eye: mgl32.Vec3{0, 5, 0}}, mgl32.Vec3{1, -3, -3}},
		"straight up":   {scene.Camera{Target: mgl32.Vec3{0, 5, 0}}, mgl32.Vec3{1, 3, -2}},
		"along its Up":  {scene.Camera{Up: mgl32.Vec3{0, 0, -1}}, mgl32.Vec3{1, 2, 3}},
	} {
		wantNear(t, name, mgl32.TransformCoordinate(mgl32.Vec3{1, 2, 3}, c.camera.View()), c.want)
	}
}

func TestProjection(t *testing.T) {
	perspective := scene.Camera{FieldOfView: 90, Near: 0.5}
	ortho := scene.Camera{OrthoHeight: 4, Near: 1, Far: 11}
	for name, c := range map[string]struct {
		camera      scene.Camera
		point, want mgl32.Vec3
	}{
		"near top right":       {perspective, mgl32.Vec3{1, 0.5, -0.5}, mgl32.Vec3{1, -1, 1}},
		"middle distance":      {perspective, mgl32.Vec3{-5, -2.5, -5}, mgl32.Vec3{-0.5, 0.5, 0.1}},
		"horizon":              {perspective, mgl32.Vec3{0, 0, -1e9}, mgl32.Vec3{}},
		"defaults":             {scene.Camera{}, mgl32.Vec3{0, 0.001, -0.002}, mgl32.Vec3{0, -0.8660254, 0.5}},
		"ortho near top right": {ortho, mgl32.Vec3{4, 2, -1}, mgl32.Vec3{1, -1, 1}},
		"ortho halfway":        {ortho, mgl32.Vec3{2, -1, -6}, mgl32.Vec3{0.5, 0.5, 0.5}},
		"ortho default far":    {scene.Camera{OrthoHeight: 1}, mgl32.Vec3{0, 0, -1000}, mgl32.Vec3{}},
	} {
		wantNear(t, name, mgl32.TransformCoordinate(c.point, c.camera.Projection(2)), c.want)
	}
}

func TestFit(t *testing.T) {
	for _, c := range []struct{ asked, aspect, want float32 }{
		{60, 16.0 / 9, 60},
		{60, 1, 60},
		{0, 21.0 / 9, 0},
		{60, 0.5, 98.21321},       // 2 atan(2 tan 30°)
		{60, 0.1, 100},            // The limit.
		{110, 0.5, 110},           // Never narrower than asked.
		{60, 32.0 / 9, 51.94513},  // 2 atan(tan 60° × 9/32)
		{100, 16.0 / 9, 100},      // Over 120° wide, but as asked.
		{100, 32.0 / 9, 61.57946}, // 2 atan(tan 50° / 2): as wide as at 16:9.
	} {
		got := scene.Camera{FieldOfView: c.asked}.Fit(c.aspect).FieldOfView
		wantNear(t, fmt.Sprintf("%v° at %v", c.asked, c.aspect), got, c.want)
	}
	wantNear(t, "portrait ortho", scene.Camera{OrthoHeight: 3}.Fit(0.5).OrthoHeight, 6)
	wantNear(t, "wide ortho", scene.Camera{OrthoHeight: 3}.Fit(4).OrthoHeight, 3)
}

func TestCamerasStandInTheWorld(t *testing.T) {
	var s scene.Scene
	rig := s.Add(scene.Node{Transform: mgl32.Translate3D(0, 2, 0).Mul4(mgl32.HomogRotate3DY(mgl32.DegToRad(90)))})
	_, _ = s.AddChild(rig, scene.Node{Name: "Node", Transform: mgl32.Translate3D(0, 0, 5), Camera: &scene.Camera{FieldOfView: 30}})
	_, _ = s.AddChild(rig, scene.Node{Name: "Node", Camera: &scene.Camera{Name: "Own", Eye: mgl32.Vec3{3, 0, 0}}})
	wantNear(t, "cameras", s.Cameras(), []scene.Camera{
		{Name: "Node", Eye: mgl32.Vec3{5, 2, 0}, Target: mgl32.Vec3{4, 2, 0}, Up: mgl32.Vec3{0, 1, 0}, FieldOfView: 30},
		{Name: "Own", Eye: mgl32.Vec3{0, 2, -3}, Target: mgl32.Vec3{0, 2, 0}, Up: mgl32.Vec3{0, 1, 0}},
	})
}

func TestOverviewJustHoldsTheScene(t *testing.T) {
	for _, size := range []mgl32.Vec3{{1, 1, 1}, {0.001, 0.002, 0.001}, {500, 1, 300}, {1, 40, 1}, {2, 1, 0}} {
		for _, aspect := range []float32{0.5, 1, 32.0 / 9} {
			var s scene.Scene
			s.Add(scene.Node{Mesh: meshBetween(size, size.Mul(2))})
			c := s.Overview(aspect)
			var farthest float32
			for corner := range 8 {
				p := size
				for axis := range 3 {
					p[axis] *= float32(1 + corner>>axis&1)
				}
				p = mgl32.TransformCoordinate(p, c.Projection(aspect).Mul4(c.View()))
				if p.Z() <= 0 || p.Z() >= 1 {
					t.Errorf("size %v: a corner has depth %v", size, p.Z())
				}
				farthest = max(farthest, mgl32.Abs(p.X()), mgl32.Abs(p.Y()))
			}
			wantNear(t, fmt.Sprintf("size %v at %v: the outermost corner", size, aspect), farthest, 1/1.1)
		}
	}
	wantNear(t, "an empty scene", new(scene.Scene).Overview(1), scene.Camera{Eye: mgl32.Vec3{0, 0, 1}})
}
