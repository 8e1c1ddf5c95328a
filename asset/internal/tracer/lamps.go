package tracer

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// Lamp is a sun, a point light or a spot.
type Lamp struct {
	lights.Light
	Sun, CastsShadow bool
	// Endless says that it has no range of its own. Range and its sphere then bound only its baked shadow.
	Endless bool
}

// shadowLux is the light down to which the baked shadow of an endless lamp is sure to reach.
const shadowLux = 0.002

func newLamp(source scene.Light, toWorld mgl32.Mat4) Lamp {
	placed, sound := lights.Place(source, toWorld)
	if !sound {
		return Lamp{}
	}
	endless := !(source.Range > 0) && placed.Strength() > 0
	if endless {
		source.Range = vecmath.Sqrt(placed.Strength() / shadowLux)
		placed, _ = lights.Place(source, toWorld)
	}
	return Lamp{placed, source.Kind == scene.Directional, !source.NoShadow, endless}
}

// Reaches reports whether a point is in the lamp's sphere.
func (l *Lamp) Reaches(p vec3) bool { return l.Sun || p.Sub(l.Center).LenSqr() < l.Radius*l.Radius }

// toward returns the direction and the distance to the lamp.
func (l *Lamp) toward(p vec3) (vec3, float32) {
	if l.Sun {
		return l.Direction.Mul(-1), vecmath.Inf
	}
	d := l.Position.Sub(p)
	return vecmath.UnitOr(d, vec3{0, 1, 0}), d.Len()
}

// light is what a point would get without shadows. It follows falloff in lights.glsl.
func (l *Lamp) light(at Point) vec3 {
	if !l.Endless && !l.Reaches(at.Position) {
		return vec3{}
	}
	direction, distance := l.toward(at.Position)
	share := max(direction.Dot(at.Normal), 0) / math.Pi
	if !l.Sun {
		squared, cone := max(distance*distance, 1e-8), mgl32.Clamp(l.Cone[1]-direction.Dot(l.Direction)*l.Cone[0], 0, 1)
		share *= cone * cone / squared
		if fade := squared / (l.Range * l.Range); !l.Endless {
			share *= max(1-fade*fade, 0)
		}
	}
	return l.Color.Mul(share)
}

// castsShadow reports whether a face stops the light from a direction. As in shadow maps, a
// one-sided face stops light from its front. From its back it stops only a sun, unless it is unlit.
func (f *Face) castsShadow(toLight vec3, sun bool) bool {
	return f.material.DoubleSided || sun && !f.material.Unlit || f.Normal.Dot(toLight) > 0
}

// unoccluded reports whether nothing hides a lamp.
func (w *World) unoccluded(l *Lamp, from vec3, withSwaying bool) bool {
	direction, distance := l.toward(from)
	return !l.CastsShadow || !w.tree.BlockedBy(from, direction, distance*0.999, func(hit bvh.Hit) bool {
		f := &w.Faces[hit.Triangle]
		return f.castsShadow(direction, l.Sun) && (withSwaying || !f.material.Sway.Moves()) && w.covers(hit)
	})
}

// Lit reports whether a lamp gets to a point past all that stands still. Texel is the size of
// the detail that matters.
func (w *World) Lit(l *Lamp, at Point, texel float32) bool {
	direction, _ := l.toward(at.Position)
	// A curved surface is lit a little further round than its flat faces are.
	lift := texel * at.Normal.Cross(at.Face).Len()
	if direction.Dot(at.Face) < 0 && direction.Dot(at.Normal) <= 0 {
		lift = -2 * clearance(at.Position) // A leaf is lit from behind.
	}
	return w.unoccluded(l, at.Position.Add(at.Face.Mul(lift)), false)
}

// Direct estimates the light from all lamps with one ray. Pick is from 0 to 1.
func (w *World) Direct(at Point, pick float32) vec3 {
	light, _ := w.direct(at, pick)
	return light
}

// direct also returns the lamp that it chose, or -1.
func (w *World) direct(at Point, pick float32) (light vec3, chosen int) {
	chosen = -1
	var total float32
	for i := range w.Lamps {
		c := w.Lamps[i].light(at)
		weight := Luminance(c)
		if !(weight > 0) {
			continue
		}
		// Each takes the place of those before it by its share, and pick is stretched to be used again.
		total += weight
		if share := weight / total; pick < share || chosen < 0 {
			chosen, light, pick = i, c.Mul(1/weight), pick/share
		} else {
			pick = (pick - share) / cmp.Or(1-share, 1)
		}
	}
	if chosen < 0 || !w.unoccluded(&w.Lamps[chosen], at.Position, true) {
		return vec3{}, -1
	}
	return light.Mul(total), chosen
}
