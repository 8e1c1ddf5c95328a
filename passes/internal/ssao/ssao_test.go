package ssao

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/passes/internal/tile"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const side, radius = 128, 1.0

var (
	floor, wall = mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	// Both look down into the corner, which runs across the middle of the picture. The radius spans about 16 pixels there.
	cameras = map[string]scene.Camera{
		"perspective":  {Eye: mgl32.Vec3{0, 5, 5}},
		"orthographic": {Eye: mgl32.Vec3{0, 5, 5}, OrthoHeight: 8},
	}
)

func newSSAO(t *testing.T, quality settings.Quality) *rendertest.Feature {
	s := settings.Neutral()
	s.SSAO, s.SSAOQuality, s.SSAORadius, s.TAA, s.GI = true, quality, radius, false, false
	return rendertest.NewFeature(t, s, side, side, func(b *frame.Builder, in rendertest.Inputs) graph.Image {
		return Add(b, in.Surfaces, tile.Add(b, in.Surfaces, in.Lights))
	})
}

// meanAround averages the middle half of three rows, over which the noise repeats.
func meanAround(m rendertest.Image, row int) (mean float64) {
	columns := m.Width / 6 * 3
	for i := range 3 * columns {
		mean += m.Red(m.Width/4+i%columns, row-1+i/columns) / float64(3*columns)
	}
	return mean
}

func TestAFloorDoesNotOccludeItself(t *testing.T) {
	for _, quality := range []settings.Quality{settings.Low, settings.Ultra} {
		f := newSSAO(t, quality)
		for _, camera := range []scene.Camera{cameras["perspective"], cameras["orthographic"], {Eye: mgl32.Vec3{1, 1.7, 9}, Up: mgl32.Vec3{1, 3, 0}}} {
			for _, width := range []int{side, 77} {
				m := f.Draw(rendertest.Shot{Camera: camera, SceneWidth: width, Surfaces: rendertest.Planes(floor)})
				for i, p := range m.Pix {
					if !rendertest.Near(p[0], 1, 0.01) {
						t.Fatalf("at quality %v and width %d from %v, pixel %d, %d sees %.3f of the sky", quality, width, camera.Eye, i%width, i/width, p[0])
					}
				}
			}
		}
	}
}

// openBeside is the cosine-weighted share of the sky that a point sees, if a wall at some distance
// hides only the directions in which it is within reach. Those project to a segment of the unit disc.
func openBeside(distance, reach float64) float64 {
	u := min(distance/reach, 1)
	return 1 - (math.Acos(u)-u*math.Sqrt(1-u*u))/math.Pi
}

func TestACornerHidesWhatItsGeometrySays(t *testing.T) {
	f := newSSAO(t, settings.Ultra)
	for name, camera := range cameras {
		var fromCorner [side]float64
		m := f.Draw(rendertest.Shot{Camera: camera, Surfaces: func(r rendertest.Ray) rendertest.Hit {
			hit := rendertest.Planes(floor, wall)(r)
			p := r.At(hit.Distance)
			fromCorner[r.Y] = float64(max(p.Y(), p.Z()))
			return hit
		}})
		for row := side/2 - 20; row < side/2+20; row++ {
			// Past 0.6 of the radius an occluder fades, faster than the wall rises. So the horizon is there.
			want := 0.0
			for _, distance := range fromCorner[row-1 : row+2] {
				want += openBeside(distance, 0.6*radius) / 3
			}
			if got := meanAround(m, row); !rendertest.Near(got, want, 0.04) {
				t.Errorf("%s: row %d, %.2f m from the corner, sees %.3f of the sky; want %.3f", name, row, fromCorner[row], got, want)
			}
		}
	}
}

func TestDynamicWidthDoesNotChangeOcclusion(t *testing.T) {
	f := newSSAO(t, settings.Ultra)
	shot := rendertest.Shot{Camera: cameras["perspective"], Surfaces: rendertest.Planes(floor, wall)}
	full := f.Draw(shot)
	for _, shot.SceneWidth = range []int{side / 2, 91} {
		narrow := f.Draw(shot)
		for row := 1; row < side-1; row++ {
			if got, want := meanAround(narrow, row), meanAround(full, row); !rendertest.Near(got, want, 0.02) {
				t.Errorf("row %d sees %.3f of the sky at a width of %d, and %.3f at full width", row, got, narrow.Width, want)
			}
		}
	}
}
