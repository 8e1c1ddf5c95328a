package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/scene"
)

// readSun returns the direction in which the sun shines, or would.
func (l *loader) readSun(t *table) mgl32.Vec3 {
	if t == nil {
		return down
	}
	const suitsTheSky = 8
	t.require("direction")
	direction := aim(t, "direction", mgl32.Vec3{})
	sun := scene.Sun(direction, t.number("lux", brightness, suitsTheSky))
	readBeam(t, &sun)
	l.scene.Add(sun)
	return direction
}

func (l *loader) readEnvironment(t *table, sunlight mgl32.Vec3) {
	if t == nil {
		return
	}
	e := &l.scene.Environment
	switch t.oneOf("panorama", "color", "sky") {
	case "panorama":
		path := l.path(t, "panorama")
		l.later(func() (err error) {
			e.Panorama, err = l.loadPanorama(path)
			return t.blame("panorama", err)
		})
	case "color":
		e.Color = t.vec3("color", brightness, e.Color)
	case "sky":
		if t.flag("sky", false) {
			l.later(func() error {
				e.Panorama = ibl.Sky(sunlight.Mul(-1))
				return nil
			})
		}
	}
}
