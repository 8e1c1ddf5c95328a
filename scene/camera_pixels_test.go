package scene

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestAPixelsRayLeadsBackToIt(t *testing.T) {
	area := image.Rect(10, 20, 210, 120)
	if _, direction := (Camera{FieldOfView: 90}).Ray(image.Pt(2, 0), image.Rect(0, 0, 3, 1)); direction.Sub(mgl32.Vec3{2, 0, -1}.Normalize()).Len() > 1e-6 {
		t.Errorf("the right third of a view looks along %v", direction)
	}
	for _, c := range []Camera{
		{Eye: mgl32.Vec3{1, 2, 3}}, {Eye: mgl32.Vec3{1, 2, 3}, Shift: mgl32.Vec2{0.7, -0.2}, Aspect: 0.5, Origin: mgl64.Vec3{1e7}},
		{Eye: mgl32.Vec3{0, 9, 0}, OrthoHeight: 4, Shift: mgl32.Vec2{-0.3, 0.4}},
	} {
		for _, want := range []image.Point{{10, 20}, {209, 119}, {-30, 77}} {
			start, direction := c.Ray(want, area)
			if got, inFront := c.Pixel(start.Add(direction.Mul(5)), area); got != want || !inFront {
				t.Errorf("%+v: the ray through %v leads to %v, %v", c, want, got, inFront)
			}
			if _, inFront := c.Pixel(start.Sub(direction), area); inFront {
				t.Errorf("%+v: a point behind it has a pixel", c)
			}
		}
	}
}

func TestACameraThroughARectangleHasItsCorners(t *testing.T) {
	middle, right, up := mgl32.Vec3{1, 1, -2}, mgl32.Vec3{1.6, 0, 1.2}, mgl32.Vec3{0, 0.5, 0}
	for eye, topRight := range map[mgl32.Vec3]mgl32.Vec3{{-3, 2, 1}: right, {4, 0, -9}: right.Mul(-1)} {
		c := Camera{Eye: eye}.Through(middle, right, up)
		corner := c.Projection(1).Mul4(c.View()).Mul4x1(middle.Add(topRight).Add(up).Vec4(1))
		if at := corner.Vec2().Mul(1 / corner.W()); at.Sub(mgl32.Vec2{1, -1}).Len() > 1e-4 {
			t.Errorf("from %v, the top right corner is at %v", eye, at)
		}
		if c.Clip.Dot(eye.Vec4(1)) >= 0 || mgl32.Abs(c.Clip.Dot(middle.Add(right).Vec4(1))) > 1e-5 {
			t.Errorf("from %v, the clip plane %v is not the rectangle's", eye, c.Clip)
		}
	}
}

func TestAClipPlaneFollowsItsCamera(t *testing.T) {
	c, s := Camera{Clip: mgl32.Vec4{1, 0, 0, -2}}, &Scene{}
	if got, want := c.From(mgl64.Vec3{5, 0, 0}).Clip, (mgl32.Vec4{1, 0, 0, 3}); got != want {
		t.Errorf("from another origin it is %v, want %v", got, want)
	}
	placed, _ := s.Camera(s.Add(Node{Camera: &c, Transform: mgl32.Translate3D(4, 0, 0)}))
	if want := (mgl32.Vec4{1, 0, 0, -6}); placed.Clip != want {
		t.Errorf("under a node it is %v, want %v", placed.Clip, want)
	}
}
