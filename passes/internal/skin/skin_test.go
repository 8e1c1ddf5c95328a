package skin

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// The picture is a millimetre to the pixel. The scene's colour starts as grey, so that it shows a loss too.
const (
	side, millimetre = 48, 0.001
	freePath         = 0.0064
	grey, albedo     = 0.5, 0.8
	dim, bright      = 1.0 / 64, 1.0
)

var (
	scatterColor = mgl32.Vec3{1, 0.4, 0.2}
	camera       = scene.Camera{Eye: mgl32.Vec3{0, 0, 1}, OrthoHeight: side * millimetre}
	facing       = mgl32.Vec3{0, 0, 1}
)

func newSkin(t *testing.T) *rendertest.Feature {
	s := settings.Neutral()
	s.SkinSamples = 256
	return rendertest.NewFeature(t, s, side, side, func(b *frame.Builder, in rendertest.Inputs) graph.Image {
		b.OnUpdate(func() { b.View.Scene.Models = 1 << gbuffer.Subsurface })
		p := b.Graph.Transfer("grey", graph.Main)
		color := p.ClearTo(b.Image("Color", gpu.R11G11B10F, b.SceneSize))
		p.Record(func(c *graph.Context) { c.Clear(c.Image(color), grey) })
		light := in.Surfaces.Color
		in.Surfaces.Color = color
		return Add(b, in.Surfaces, light, b.White()).Color
	})
}

func skinAt(distance float32, normal mgl32.Vec3, light float32) rendertest.Hit {
	hit := rendertest.Matte(distance, normal)
	hit.Model, hit.Mask, hit.Custom = gbuffer.Subsurface, gbuffer.HasCustom, scatterColor.Vec4(spirv.EncodeScatterDistance(freePath))
	hit.BaseColor, hit.Color = mgl32.Vec3{albedo, albedo, albedo}, mgl32.Vec3{light, light, light}
	return hit
}

// convolved is how much Burley's profile changes the light at a pixel of a plane, whose pixels have a size in metres.
// Where the light is 0, there is no skin.
func convolved(light func(x, y int) float64, x, y int, size [2]float64, d float64) (change float64) {
	const rings, spokes = 400, 90
	for i := range rings * spokes {
		step := 30 * d / rings
		r, angle := (float64(i/spokes)+0.5)*step, 2*math.Pi*(float64(i%spokes)+0.5)/spokes
		profile := (math.Exp(-r/d) + math.Exp(-r/(3*d))) / (8 * math.Pi * d * r)
		if there := light(x+int(math.Round(r*math.Cos(angle)/size[0])), y+int(math.Round(r*math.Sin(angle)/size[1]))); there > 0 {
			change += (there - light(x, y)) * profile * r * step * 2 * math.Pi / spokes
		}
	}
	return change
}

func TestLightSpreadsByBurleysProfileAndIsKept(t *testing.T) {
	f := newSkin(t)
	for _, c := range []struct {
		name  string
		width int
		tilt  float64
	}{{"head on", side, 0}, {"at half width", side / 2, 0}, {"on a slope", side, math.Pi / 3}} {
		light := func(x, y int) float64 { // A shadow with a corner.
			switch {
			case x < 0 || y < 0 || x >= c.width || y >= side:
				return 0
			case x > c.width/2 && y > side/2-4:
				return dim
			}
			return bright
		}
		normal := mgl32.Vec3{float32(math.Sin(c.tilt)), 0, float32(math.Cos(c.tilt))}
		m := f.Draw(rendertest.Shot{Camera: camera, SceneWidth: c.width, Surfaces: func(r rendertest.Ray) rendertest.Hit {
			return skinAt(rendertest.Planes(normal)(r).Distance, normal, float32(light(r.X, r.Y)))
		}})
		size, worst := [2]float64{millimetre * side / float64(c.width) / math.Cos(c.tilt), millimetre}, 0.0
		for x := c.width/2 - 6; x < c.width/2+8; x++ {
			for channel, share := range scatterColor {
				got, want := float64(m.At(x, side/2)[channel]-grey)/albedo, convolved(light, x, side/2, size, freePath*float64(share)/3)
				if worst = max(worst, math.Abs(got-want)); !rendertest.Near(got, want, 0.025) {
					t.Errorf("%s: channel %d of column %d changes by %.3f; want %.3f", c.name, channel, x, got, want)
				}
			}
		}
		var net, moved float64
		for _, p := range m.Pix {
			net, moved = net+float64(p[0]-grey), moved+math.Abs(float64(p[0]-grey))
		}
		if t.Logf("%s: the worst error is %.3f of the step, and %.3f of the light that moved is gained", c.name, worst, net/moved); !(math.Abs(net) < 0.02*moved) {
			t.Errorf("%s: of %.1f that moved, %.2f is gained", c.name, moved, net)
		}
	}
}

func TestLightCrossesNoGapAndReachesNoOtherMaterial(t *testing.T) {
	f := newSkin(t)
	for name, right := range map[string]rendertest.Hit{
		"skin 5 cm behind": skinAt(1.05, facing, dim), "another material": rendertest.Matte(1, facing), "the sky": {},
	} {
		m := f.Draw(rendertest.Shot{Camera: camera, Surfaces: func(r rendertest.Ray) rendertest.Hit {
			if r.X < side/2 {
				return skinAt(1, facing, bright)
			}
			return right
		}})
		for i, p := range m.Pix {
			if !rendertest.Near(p[0], grey, 0.005) {
				t.Fatalf("beside %s, pixel %d, %d goes from %v to %v", name, i%side, i/side, grey, p)
			}
		}
	}
}
