package lights

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/scene"
)

// LacksLight reports whether a scene has neither a light nor an environment.
func LacksLight(world *scene.Scene) bool {
	for _, n := range world.Nodes() {
		if n.Light.Kind != scene.NoLight {
			return false
		}
	}
	return world.Environment == scene.Environment{}
}

// ToDefaultSun is the way to the default sun, which has DefaultLux.
var ToDefaultSun = mgl32.Vec3{0.45, 1, 0.18}.Normalize()

// DefaultLux suits the painted sky.
const DefaultLux = 8

// AddDaylight gives a scene the default sky and sun.
func AddDaylight(world *scene.Scene) {
	world.Environment.Panorama = ibl.Sky(ToDefaultSun)
	world.Add(scene.Sun(ToDefaultSun.Mul(-1), DefaultLux))
}
