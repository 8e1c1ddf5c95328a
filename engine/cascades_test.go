package engine

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// Cascades are drawn only where the view needs them, so the rest of each holds what other views left.
func TestEveryViewFindsItsShadowsInTheCascades(t *testing.T) {
	slow.Test(t)
	const cell, height, reach = 4, 6, 40
	world, roof := &scene.Scene{}, meshgen.Mesh(matte(grey(1)), meshgen.Floor(cell/2))
	place(world, matte(grey(1)), meshgen.Floor(120), 0, 0, 0)
	world.Add(scene.Sun(vec3{1, -1, 0}, math.Pi*math.Sqrt2))
	for i := range 29 * 29 { // Their shadows are centred on the multiples of cell.
		world.Add(scene.Node{Mesh: roof, Transform: mgl32.Translate3D(float32(i%29-14)*cell-height, height, float32(i/29-14)*cell)})
	}
	inset := func(x float32) float32 { return cell/4 - float32(math.Abs(math.Remainder(float64(x), cell))) }

	for _, geometry := range []string{"raster", "compute", "hybrid"} {
		random, checked := rand.New(rand.NewPCG(1, 2)), 0
		between := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
		for range effort(6, 100) {
			eye := vec3{between(-9, 9), between(0.3, 5), between(-9, 9)}
			camera := scene.Camera{Eye: eye, Target: eye.Add(vec3{between(-1, 1), between(-0.6, 0), between(-1, 1)}), Up: vec3{between(-1, 1), 1, 0}, FieldOfView: between(15, 115)}
			m := shot{world: world, camera: camera, settings: plain("geometry="+geometry, "shadow-size=1024")}.draw(t)
			toWorld := camera.Projection(float32(m.Width) / float32(m.Height)).Mul4(camera.View()).Inv()
			for i := range m.Width * m.Height {
				x, y := i%m.Width, i/m.Width
				ray := mgl32.TransformCoordinate(vec3{(float32(x)+0.5)/float32(m.Width)*2 - 1, (float32(y)+0.5)/float32(m.Height)*2 - 1, 0.01}, toWorld).Sub(eye).Normalize()
				distance := -eye[1] / ray[1]
				p := eye.Add(ray.Mul(distance))
				within := min(inset(p[0]), inset(p[2]))
				if distance < 0 || distance > reach || mgl32.Abs(within) < 0.06+0.03*distance {
					continue
				}
				if checked++; (within > 0) != (m.At(x, y)[1] < 0.5) { // A far shadow has a wide edge.
					t.Fatalf("%s, from %+v: %v is %g m inside a shadow, and shows %v", geometry, camera, p, within, m.At(x, y))
				}
			}
		}
		if checked < 10_000 {
			t.Errorf("only %d pixels were checked", checked)
		}
	}
}
