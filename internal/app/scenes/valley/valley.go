// Package valley makes builtin:valley: 4 by 6 km of mountains, forest and water on an autumn morning,
// and a flight through them.
package valley

import (
	"cmp"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

type vec = mgl32.Vec3

// Trees is about how many the valley has at its usual size.
const Trees = 150_000

// textureMiB is the budget of the usual size's textures, unless the settings have one. They then stream on any device.
const textureMiB = 256

// New makes a valley of about so many trees. With fewer than usual, its terrain, textures and ground cover are coarser too.
func New(trees int) *playback.Content {
	share := min(float32(trees)/Trees, 1)
	world, l, k := &scene.Scene{}, newLand(curve.Sqrt(share)), newKit()
	l.addTiles(world)
	l.addWater(world)
	k.addForest(world, l, trees)
	k.addBoulders(world, l, trees/10)
	k.addThickets(world, l, trees/125)
	regions := k.groundCover(world, l, share)
	addWeather(world)
	return &playback.Content{World: world, Sequence: flight(world), Unfollow: regions.Clear, Follow: func(r *engine.Renderer, camera scene.Camera, with *settings.Settings) error {
		world.Environment.Sky.CloudOffset = cloudDrift.Mul(float32(math.Mod(world.Time(), flightTime.Seconds())))
		with.TextureMemoryMiB = cmp.Or(with.TextureMemoryMiB, max(textureMiB*share, 8))
		eye := vecmath.To32(camera.Position())
		if r != nil && with.BudgetMS != 0 {
			return regions.Stream(r, eye)
		}
		regions.Settle(eye)
		return nil
	}}
}

const flightTime = 48 * time.Second

// cloudDrift is in metres a second.
var cloudDrift = mgl32.Vec2{22, -9}

// addWeather has the sun climb over the lake's western shore during each flight.
func addWeather(world *scene.Scene) {
	sunAt := func(phase float32) scene.Node {
		sun := scene.Sun(curve.Turn(-20-6*phase, -90+12*phase, 0).Rotate(vec{0, 0, -1}), 11)
		sun.Light.Color = vec{1, 0.93, 0.82}
		return sun
	}
	sun := world.Add(sunAt(0))
	world.Animations = append(world.Animations, scene.Animation{Name: "morning", Tracks: []scene.Track{
		curve.Track(sun, float32(flightTime.Seconds()), 8, func(phase float32) (vec, mgl32.Quat) { return vec{}, mgl32.Mat4ToQuat(sunAt(phase).Transform) }),
	}})
	world.Environment.Sky = scene.Sky{Sun: sun, Haze: 2.4, Clouds: 0.33, Ground: vec{0.07, 0.08, 0.04}}
	world.Wind = fx.Wind{Velocity: vec{7, 0, -3}, Gusts: 0.7}
}
