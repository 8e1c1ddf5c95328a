// Package figure models the people of the built-in scenes. They face +Z.
package figure

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

type (
	vec  = mgl32.Vec3
	vec2 = mgl32.Vec2
)

var white = vec{1, 1, 1}

// Bust returns a life-size head with long auburn hair, on cloaked shoulders and a plinth.
// The origin is level with the eyes.
func Bust() *scene.Mesh {
	mesh, here := &scene.Mesh{Name: "bust"}, mgl32.Ident4()
	head{
		skin: vec{0.5, 0.3, 0.21}, hair: vec{0.14, 0.05, 0.022}, iris: vec{0.06, 0.09, 0.05},
		cell: 0.0015, cards: 700, segments: 26, hairLength: 0.33,
	}.build(mesh, here)

	const cell = 0.0035
	grid := [3][]float32{planes(-0.23, 0.23, 0, cell), planes(-0.38, -0.12, -0.18, cell), planes(-0.14, 0.11, 0.04, cell)}
	wool := paint.Cloth()
	wool.NormalMap.Transform, wool.NormalScale = mgl32.Scale2D(9, 9), 0.5
	meshgen.Merge(mesh, wool, meshgen.Isosurface(grid, mantle), here, vec{0.03, 0.07, 0.09})
	plinth := meshgen.Lathe(48, []vec2{{0.06, -0.33}, {0.05, -0.39}, {0.06, -0.42}, {0.1, -0.44}, {0.11, -0.45}, {0.11, -0.48}, {0, -0.48}}...)
	meshgen.Merge(mesh, paint.Plain("plinth", 0.25), plinth, mgl32.Translate3D(0, 0, -0.02), vec{0.05, 0.05, 0.05})
	return mesh
}

// shoulders takes the side where x is positive.
func shoulders(p vec) float32 {
	chest := ellipsoid(p, vec{0, -0.29, -0.018}, vec{0.16, 0.125, 0.1})
	return join(chest, cone(p, vec{0.02, -0.19, -0.035}, vec{0.15, -0.245, -0.03}, 0.042, 0.05), 0.035)
}

// mantle hangs in folds from a rolled collar, and is cut away below as a sculptor would.
func mantle(p vec) float32 {
	folds := 0.003 * curve.Sin(19*curve.Hypot(p[0]*0.8+0.01, p[1]+0.12)+1.5*curve.Noise(p[0], p[1]+p[2], 4, 8, 1))
	p[0] = vecmath.Abs(p[0])
	collar := curve.Hypot(curve.Hypot(p[0], p[2]+0.024)-0.054, (p[1]+0.168+0.25*p[2])*0.7) - 0.011
	return carve(join(shoulders(p)+folds, collar, 0.008), p[1]+0.36-2*p[0]*p[0], 0.01)
}
