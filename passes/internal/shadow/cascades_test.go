package shadow

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// drawBetween is in even steps, since rapid's floats crowd around zero.
func drawBetween(t *rapid.T, name string, low, high float32) float32 {
	const steps = 997
	return low + (high-low)*float32(rapid.IntRange(0, steps).Draw(t, name)*499%(steps+1))/steps
}

func drawPoint(t *rapid.T, name string, reach float32) mgl32.Vec3 {
	return mgl32.Vec3{drawBetween(t, name, -reach, reach), drawBetween(t, name, -reach, reach), drawBetween(t, name, -reach, reach)}
}

func drawDirection(t *rapid.T, name string) mgl32.Vec3 {
	v := mgl32.SphericalToCartesian(1, drawBetween(t, name, 0, math.Pi), drawBetween(t, name, 0, 2*math.Pi))
	return mgl32.Vec3{v[0], v[2], v[1]}
}

func drawCamera(t *rapid.T, reach float32) scene.Camera {
	c := scene.Camera{Eye: drawPoint(t, "eye", reach), FieldOfView: drawBetween(t, "field of view", 10, 110), Near: 0.05}
	if c.Target = c.Eye.Add(drawDirection(t, "forward")); rapid.IntRange(0, 3).Draw(t, "kind") == 3 {
		c.OrthoHeight, c.Far = drawBetween(t, "height", 1, 50), 1000
	}
	if rapid.Bool().Draw(t, "off-axis") {
		c.Shift = mgl32.Vec2{drawBetween(t, "shift", -1, 1), drawBetween(t, "shift", -1, 1)}
	}
	return c
}

// pointInView returns what a camera sees at a distance, at x and y from -1 to 1.
func pointInView(c scene.Camera, x, y, distance float32) mgl32.Vec3 {
	halfHeight := c.OrthoHeight / 2
	if halfHeight == 0 {
		halfHeight = distance * float32(math.Tan(float64(c.FieldOfView)*math.Pi/360))
	}
	return c.Eye.Add(c.View().Mat3().Transpose().Mul3x1(mgl32.Vec3{(x + 2*c.Shift[0]) * halfHeight * aspect, (y + 2*c.Shift[1]) * halfHeight, -distance}))
}

// texelOf returns where a point is in a map, in its own texels, and its depth.
func texelOf(view *spirv.ShadowView, p mgl32.Vec3) (at mgl32.Vec2, depth float32) {
	clip := view.WorldToClip.Mul4x1(p.Vec4(1))
	return mgl32.Vec2{clip[0] + 1, clip[1] + 1}.Mul(view.Size / 2), clip[2]
}

func TestACascadeHoldsItsSliceOfTheView(t *testing.T) {
	checked := 0
	rapid.Check(t, func(t *rapid.T) {
		halfSide := rapid.SampledFrom([]float32{3, 30, 300}).Draw(t, "scene")
		l := layout{cascadeSize: 128 << rapid.IntRange(0, 5).Draw(t, "size"), cameras: rapid.IntRange(1, 2).Draw(t, "cameras")}
		a := newAtlas(l, cube(mgl32.Vec3{}, halfSide), drawDirection(t, "sun"))
		a.Settings.ShadowCache, a.Settings.ShadowQuality = rapid.Bool().Draw(t, "cache"), settings.Quality(rapid.IntRange(0, 3).Draw(t, "quality"))
		cameras := []scene.Camera{drawCamera(t, 2*halfSide), drawCamera(t, halfSide/2)}[2-l.cameras:]
		a.aimAll(cameras...)
		for view, camera := range cameras {
			near := camera.Near
			for i := view * cascades; i < view*cascades+a.sunFaces[view]; i++ {
				far := min(a.views[i].Reach, camera.Eye.Len()+2*halfSide)
				const across, along = 5, 9
				for n := range across * across * along {
					x, y, share := float32(n%across)/2-1, float32(n/across%across)/2-1, float32(n/across/across)/(along-1)
					p := pointInView(camera, x, y, near+(far-near)*share)
					if max(mgl32.Abs(p[0]), mgl32.Abs(p[1]), mgl32.Abs(p[2])) <= halfSide { // Nothing outside the scene is shaded.
						expectDrawnAround(t, a, i, p)
						checked++
					}
				}
				near = far * (1 - spirv.CascadeBlendPercent/100.0)
			}
			inside := camera.Eye.Len() < halfSide
			if reach := a.views[view*cascades+a.sunFaces[view]-1].Reach; inside && reach < 0.999*min(a.Settings.ShadowDistance, 2*halfSide) {
				t.Fatalf("shadows end at %g m, in a scene %g m wide", reach, 2*halfSide)
			}
		}
	})
	if checked < 1000 {
		t.Errorf("only %d points were in the scene", checked)
	}
}

// expectDrawnAround checks that a map has all the texels that the filter reads for a point.
func expectDrawnAround(t *rapid.T, a *atlas, i int, p mgl32.Vec3) {
	view, radius := &a.views[i], float32(filterRadius(&a.Settings))
	center, depth := texelOf(view, p)
	if !(depth >= 0 && depth <= 1) {
		t.Fatalf("%v has a depth of %g in map %d", p, depth, i)
	}
	for _, corner := range [...]mgl32.Vec2{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		at := center.Add(corner.Mul(radius))
		inAtlas, w := at.Add(view.Origin), view.Window
		inside := inAtlas[0] >= w[0] && inAtlas[1] >= w[1] && inAtlas[0] <= w[2] && inAtlas[1] <= w[3]
		for _, side := range a.maps[i].part.sides {
			inside = inside && side.Dot(at.Vec3(1)) >= 0
		}
		if !inside {
			t.Fatalf("%v reads texel %v of map %d, which has only %+v", p, at, i, a.maps[i].part)
		}
	}
}

func TestACascadesGridStaysPutAsTheCameraMovesAndTurns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := newAtlas(layout{cascadeSize: 1024, cameras: 1}, cube(mgl32.Vec3{}, 300), drawDirection(t, "sun"))
		camera, landmark := drawCamera(t, 5), drawPoint(t, "landmark", 5)
		a.aimAll(camera)
		before := [cascades]spirv.ShadowView(a.views)
		camera.Eye = camera.Eye.Add(drawPoint(t, "step", 1))
		camera.Target = camera.Eye.Add(drawDirection(t, "turned"))
		a.aimAll(camera)
		for i := range a.sunFaces[0] {
			if a.views[i].Texel != before[i].Texel {
				t.Fatalf("the texels of cascade %d went from %g to %g m", i, before[i].Texel, a.views[i].Texel)
			}
			was, _ := texelOf(&before[i], landmark)
			now, _ := texelOf(&a.views[i], landmark)
			for _, moved := range now.Sub(was) {
				if !(math.Abs(math.Remainder(float64(moved), 1)) < 0.01) {
					t.Fatalf("a point moved by %g texels in cascade %d", moved, i)
				}
			}
		}
	})
}

func TestAMapOfTheWholeSceneIsNotRedrawnAsTheCameraMoves(t *testing.T) {
	a := newAtlas(layout{cascadeSize: 1024, cameras: 1}, cube(mgl32.Vec3{}, 10), mgl32.Vec3{0.6, 0.8, 0})
	camera := scene.Camera{Eye: mgl32.Vec3{1, 2, 3}, Near: 0.05}
	a.aimAll(camera)
	if a.aimAll(camera); len(a.due) != 0 {
		t.Errorf("nothing moved, and maps %v are drawn", a.due)
	}
	camera.Eye = mgl32.Vec3{-4, 1, 2}
	a.aimAll(camera)
	last := a.sunFaces[0] - 1
	if a.views[last].Reach != math.MaxFloat32 || len(a.due) != last || a.due[last-1] == last {
		t.Errorf("maps %v are drawn; want all before %d, which reaches %g m", a.due, last, a.views[last].Reach)
	}
}
