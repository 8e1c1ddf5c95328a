package taa

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"

	"github.com/keel/keel/internal/test/slow"
)

const side = 32

func newTAA(t *testing.T) *rendertest.Feature {
	s := settings.Neutral()
	s.TAA = true
	return rendertest.NewFeature(t, s, side, side, func(b *frame.Builder, in rendertest.Inputs) graph.Image {
		return Begin(b).Resolve(b, in.Surfaces, frame.Layers{Motion: b.White()}).Color
	})
}

const white = 1.0 / 64

// mural shows a wall that is a pixel to the metre, with the world's origin at the picture's top left
// until the camera pans. Paint says how white a point of it is, with y downward.
func mural(pan float32, paint func(x, y float32) float32) rendertest.Shot {
	eye := mgl32.Vec3{side/2 + pan, -side / 2, side / 2}
	return rendertest.Shot{
		Camera: scene.Camera{Eye: eye, Target: eye.Vec2().Vec3(0), FieldOfView: 90},
		Surfaces: func(r rendertest.Ray) rendertest.Hit {
			hit := rendertest.Planes(mgl32.Vec3{0, 0, 1})(r)
			p := r.At(hit.Distance)
			hit.Color = mgl32.Vec3{white, white, white}.Mul(paint(p.X(), -p.Y()))
			return hit
		},
	}
}

func slantedEdge(x, y float32) float32 { return float32(frame.Bit(x > 12+y/4)) }

// coverage is the mean of a paint over a pixel.
func coverage(paint func(x, y float32) float32, x, y int) (mean float64) {
	const n = 32
	for i := range n * n {
		mean += float64(paint(float32(x)+(float32(i%n)+0.5)/n, float32(y)+(float32(i/n)+0.5)/n)) / (n * n)
	}
	return mean
}

func expectPicture(t *testing.T, m rendertest.Image, tolerance float64, want func(x, y int) float64) {
	t.Helper()
	for i := range m.Pix {
		x, y := i%side, i/side
		if got := m.Red(x, y) / white; !rendertest.Near(got, want(x, y), tolerance) {
			t.Fatalf("pixel %d, %d is %.3f; want %.3f", x, y, got, want(x, y))
		}
	}
}

func TestAStillEdgeConvergesToItsCoverageAtAnyWidth(t *testing.T) {
	slow.Test(t)
	f := newTAA(t)
	for _, widths := range [][]int{{side}, {side / 2}, {side, 19, 25}} {
		shot := mural(0, slantedEdge)
		var m rendertest.Image
		for i := range 96 {
			shot.Camera.Cut, shot.SceneWidth = i == 0, widths[i%len(widths)]
			m = f.Draw(shot)
		}
		expectPicture(t, m, 0.08, func(x, y int) float64 { return coverage(slantedEdge, x, y) })
	}
}

func TestACutShowsNothingOfTheLastShot(t *testing.T) {
	f := newTAA(t)
	for range 4 {
		f.Draw(mural(0, func(x, y float32) float32 { return 1 - slantedEdge(x, y) }))
	}
	shot := mural(0, slantedEdge)
	shot.Camera.Cut = true
	expectPicture(t, f.Draw(shot), 0.002, func(x, y int) float64 { return float64(slantedEdge(float32(x)+0.5, float32(y)+0.5)) })
}

// History that stayed in place would be clamped to a neighbour's value, which is one step of the ramp away.
func TestHistoryFollowsAPanningCamera(t *testing.T) {
	const frames, speed, step = 12, 1.5, 1.0 / 16
	ramp := func(x, _ float32) float32 { return max(min((x-frames*speed-4)*step, 1), 0) }
	f := newTAA(t)
	var m rendertest.Image
	for i := range frames + 1 {
		m = f.Draw(mural(speed*float32(i), ramp))
	}
	expectPicture(t, m, step/4, func(x, y int) float64 { return coverage(ramp, x+frames*speed, y) })
}

// In a seventh of the pixels, all nine samples miss them.
func TestFineTwigsKeepTheirCoverInMotion(t *testing.T) {
	const frames, cover = 24, 0.2
	f, random := newTAA(t), rand.New(rand.NewPCG(1, 2))
	var m rendertest.Image
	for i := range frames {
		shot := mural(0.3*float32(i), func(_, _ float32) float32 { return 1 })
		wall := shot.Surfaces
		shot.Surfaces = func(r rendertest.Ray) rendertest.Hit {
			if random.Float64() < cover {
				return wall(r)
			}
			return rendertest.Hit{}
		}
		m = f.Draw(shot)
	}
	if sum, _ := energy(m); !rendertest.Near(sum/white/(side*side), cover, 0.1*cover) {
		t.Errorf("they cover %.3f; want %v", sum/white/(side*side), cover)
	}
}
