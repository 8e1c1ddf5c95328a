package stage

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/scene"
)

// readSun returns the direction in which the sun shines, or would, and its node if there is one.
func (l *loader) readSun(t *table) (mgl32.Vec3, scene.NodeID) {
	if t == nil {
		return down, scene.NodeID{}
	}
	const suitsTheSky = 8
	t.require("direction")
	direction := aim(t, "direction", mgl64.Vec3{})
	sun := scene.Sun(direction, t.number("lux", brightness, suitsTheSky))
	readBeam(t, &sun)
	return direction, l.scene.Add(sun)
}

func (l *loader) readEnvironment(t, ofSun *table) {
	sunlight, sun := l.readSun(ofSun)
	if t == nil {
		return
	}
	e := &l.scene.Environment
	switch t.oneOf("panorama", "color", "atmosphere", "sky") {
	case "panorama":
		path := l.path(t, "panorama")
		l.later(func() (err error) {
			e.Panorama, err = l.loadPanorama(path)
			return t.blame("panorama", err)
		})
	case "color":
		e.Color = t.vec3("color", brightness, e.Color)
	case "atmosphere":
		t.onlyIf(ofSun != nil, "a [sun]", "atmosphere")
		e.Sky = readAtmosphere(t.section("atmosphere"), sun)
	case "sky": // It stays painted, since bakes that were made with it record its light.
		if t.flag("sky", false) {
			l.later(func() error {
				e.Panorama = ibl.Sky(sunlight.Mul(-1))
				return nil
			})
		}
	}
}

func readAtmosphere(t *table, sun scene.NodeID) scene.Sky {
	if t == nil {
		return scene.Sky{}
	}
	return scene.Sky{
		Sun: sun, Haze: t.number("haze", span{0.01, 30}, 1), Clouds: t.number("clouds", fraction, 0), CloudOffset: t.vec2("cloud-offset", coordinate),
		Ground: t.vec3("ground", span{0.001, 1}, mgl32.Vec3{}), Altitude: t.number("altitude", span{0, 10000}, 0),
		NightGlow: t.number("night-glow", span{0.001, 10000}, 1), NoAerialPerspective: !t.flag("aerial-perspective", true),
	}
}
