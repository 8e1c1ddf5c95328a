package stage

import (
	"cmp"
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// readSun returns the direction in which the sun shines, or would.
func (l *loader) readSun(t *table) mgl32.Vec3 {
	if t == nil {
		return down
	}
	direction, given := readSunDirection(t)
	if !given {
		t.fail("", "it needs direction or hour")
	}
	sun := scene.Sun(direction, t.number("lux", brightness, lights.DefaultLux))
	readBeam(t, &sun)
	l.addOwn("sun", sun)
	return direction
}

func readSunDirection(t *table) (_ mgl32.Vec3, given bool) {
	number := func(key string, within span, fallback float64) float64 {
		return float64(t.number(key, within, float32(fallback)))
	}
	t.onlyIf(t.has("hour"), "an hour", "latitude", "day", "north")
	if !t.has("hour") {
		return aim(t, "direction", mgl64.Vec3{}), t.has("direction")
	}
	t.oneOf("direction", "hour")
	path := lights.SunPath{
		Latitude: number("latitude", span{-89, 89}, lights.Midsummer.Latitude), Day: number("day", span{1, 366}, lights.Midsummer.Day),
		North: number("north", degrees, 0),
	}
	return vecmath.To32(path.At(number("hour", span{0, 24}, 12)).Vector().Mul(-1)), true
}

// cachedPanorama is the latest that was loaded or painted, and its file or its sun's direction.
type cachedPanorama struct {
	source any
	image  *hdr.Image
}

func (c *cachedPanorama) of(source any, load func() (*hdr.Image, error)) (*hdr.Image, error) {
	if c.source != source {
		image, err := load()
		if err != nil {
			return nil, err
		}
		*c = cachedPanorama{source, image}
	}
	return c.image, nil
}

func (l *loader) readEnvironment(t, ofSun *table) {
	sunlight, e := l.readSun(ofSun), &l.scene.Environment
	if *e = l.base.environment; t == nil {
		return
	}
	*e = scene.Environment{}
	switch t.oneOf("panorama", "color", "atmosphere", "sky") {
	case "panorama":
		path := l.path(t, "panorama")
		l.later(func() (err error) {
			e.Panorama, err = l.panorama.of(path, func() (*hdr.Image, error) { return l.loadPanorama(path) })
			return t.blame("panorama", err)
		})
	case "color":
		e.Color = t.vec3("color", brightness, e.Color)
	case "atmosphere":
		e.Sky = readAtmosphere(t.section("atmosphere"), l.base.environment.Sky)
		l.lastly(func() error {
			if e.Sky.Sun = l.firstSun(); e.Sky.Sun == (scene.NodeID{}) {
				return t.errorAt("atmosphere", errors.New("atmosphere needs a [sun]"))
			}
			return nil
		})
	case "sky": // It stays painted, since bakes that were made with it record its light.
		if !t.flag("sky", false) {
			return
		}
		l.lastly(func() (err error) {
			if ofSun == nil && l.hasBase && l.firstSun() != (scene.NodeID{}) {
				sunlight = l.changedNode(l.firstSun()).direction
			}
			e.Panorama, err = l.panorama.of(sunlight, func() (*hdr.Image, error) { return ibl.Sky(sunlight.Mul(-1)), nil })
			return err
		})
	}
}

// firstSun is the stage's own, if it has one.
func (l *loader) firstSun() scene.NodeID {
	if own := l.own["sun"]; len(own) > 0 {
		return own[0].id
	}
	for _, id := range l.named().lightsAndCameras {
		if l.scene.Light(id).Kind == scene.Directional {
			return id
		}
	}
	return scene.NodeID{}
}

// readAtmosphere changes what the section gives.
func readAtmosphere(t *table, s scene.Sky) scene.Sky {
	if t == nil {
		return s
	}
	if t.has("cloud-offset") {
		s.CloudOffset = t.vec2("cloud-offset", coordinate)
	}
	s.Haze, s.Clouds = t.number("haze", span{0.01, 30}, cmp.Or(s.Haze, 1)), t.number("clouds", fraction, s.Clouds)
	s.Ground, s.Altitude = t.vec3("ground", span{0.001, 1}, s.Ground), t.number("altitude", span{0, 10000}, s.Altitude)
	s.NightGlow, s.NoAerialPerspective = t.number("night-glow", span{0.001, 10000}, cmp.Or(s.NightGlow, 1)), !t.flag("aerial-perspective", !s.NoAerialPerspective)
	return s
}
