package engine

import (
	"math"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func TestAPanoramasSunIsCountedOnceAndCastsAShadow(t *testing.T) {
	slow.Test(t)
	const width, height, row, radiance, sky = 256, 128, 32, 10000, 0.25
	m, polar := hdr.NewImage(width, height), math.Pi*(row+0.5)/height
	for i := range m.Pix {
		m.Pix[i] = sky
	}
	m.Set(3*width/4, row, grey(radiance)) // Toward +X.
	sunlit := float32(radiance * (2 * math.Pi / width) * (math.Pi / height) * math.Sin(polar) * math.Cos(polar) / math.Pi)
	world := &scene.Scene{Environment: scene.Environment{Panorama: m}}
	place(world, matte(grey(1)), meshgen.Floor(8), 0, 0, 0)
	place(world, matte(vec3{}), meshgen.Box(0.6, 0.05, 0.6), 4, 4, 0)
	seen := func(camera scene.Camera, sets ...string) vec3 {
		return shot{world: world, camera: camera, settings: neutral(sets...)}.draw(t).At(64, 36)
	}
	near(t, "in the shadow", seen(closeUp()), grey(sky), 0.03)
	near(t, "with the sun turned away", seen(closeUp(), "environment-rotation=90", "environment-strength=2", "light-strength=5"), grey(2*(sky+sunlit)), 0.02)
	sin, cos := math.Sincos(math.Pi / width)
	toSun := vec3{float32(math.Sin(polar) * sin), float32(math.Cos(polar)), float32(-math.Sin(polar) * cos)}
	near(t, "the backdrop's sun", seen(scene.Camera{Eye: vec3{0, 1, 0}, Target: toSun.Add(vec3{0, 1, 0}), FieldOfView: 1}, "environment-rotation=90"), grey(radiance), 0.05)
}
