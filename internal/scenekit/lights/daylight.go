package lights

import (
	"github.com/go-gl/mathgl/mgl32"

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

// AddDaylight gives a scene the default sky and sun. A file's lengths may not be metres, so the air veils nothing.
func AddDaylight(world *scene.Scene) {
	sun := world.Add(scene.Sun(mgl32.Vec3{-0.45, -1, -0.18}.Normalize(), 8))
	world.Environment.Sky = scene.Sky{Sun: sun, Haze: 2, Clouds: 0.4, NoAerialPerspective: true}
}
