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

// Lamp is a sun, or a lamp of any kind.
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
		if source.Kind != scene.Directional {
			source.Range += placed.Extent
		}
		placed, _ = lights.Place(source, toWorld)
	}
	return Lamp{placed, source.Kind == scene.Directional, !source.NoShadow, endless}
}

// Reaches reports whether a point is in the lamp's sphere.
func (l *Lamp) Reaches(p vec3) bool { return l.Sun || p.Sub(l.Center).LenSqr() < l.Radius*l.Radius }

// light estimates what a point would get without shadows. It follows falloff.glsl.
func (l *Lamp) light(at Point, u mgl32.Vec2) vec3 {
	if !l.Endless && !l.Reaches(at.Position) {
		return vec3{}
	}
	from := l.sample(at.Position, u)
	share := max(from.direction.Dot(at.Normal), 0) / math.Pi
	if l.Sun || share == 0 {
		return l.Color.Mul(share)
	}
	outward, distance := from.direction.Mul(-1), from.distance
	if offset := at.Position.Sub(l.Position); l.Sized() {
		outward, distance = vecmath.UnitOr(offset, l.Direction), offset.Len()
	}
	cone := mgl32.Clamp(l.Cone[1]+outward.Dot(l.Direction)*l.Cone[0], 0, 1)
	share *= cone * cone * from.lux
	if fade := max(distance*distance, 1e-8) / (l.Range * l.Range); !l.Endless {
		share *= max(1-fade*fade, 0)
	}
	return l.candela(outward).Mul(share)
}

// castsShadow reports whether a face stops the light from a direction. As in shadow maps, a
// one-sided face stops light from its front. From its back it stops only a sun, unless it is unlit.
func (f *Face) castsShadow(toLight vec3, sun bool) bool {
	return f.material.DoubleSided || sun && !f.material.Unlit || f.Normal.Dot(toLight) > 0
}

// unoccluded reports whether nothing hides the point of a lamp that u picks.
func (w *World) unoccluded(l *Lamp, from vec3, u mgl32.Vec2, withSwaying bool) bool {
	to := l.sample(from, u)
	return !l.CastsShadow || !w.tree.BlockedBy(from, to.direction, to.distance*0.999, func(hit bvh.Hit) bool {
		f := &w.Faces[hit.Triangle]
		return f.castsShadow(to.direction, l.Sun) && (withSwaying || !f.material.Sway.Moves()) && w.covers(hit)
	})
}

// Lit reports whether a lamp gets to a point past all that stands still. Texel is the size of
// the detail that matters. Some taps are spread over a lamp that has a size.
//
// It also returns how much that tap counts: as much as the light that it stands for, if the lamp has a size.
func (w *World) Lit(l *Lamp, at Point, texel float32, tap, taps int) (lit bool, weight float32) {
	var u mgl32.Vec2
	u[0], u[1] = lattice(tap*11%taps, taps) // Out of step with the taps' own places.
	from := l.sample(at.Position, u)
	direction := from.direction
	if weight = 1; l.Sized() {
		weight = max(from.lux*max(direction.Dot(at.Normal), 0.01), 1e-20)
	}
	// A curved surface is lit a little further round than its flat faces are.
	lift := texel * at.Normal.Cross(at.Face).Len()
	if direction.Dot(at.Face) < 0 && direction.Dot(at.Normal) <= 0 {
		lift = -2 * clearance(at.Position) // A leaf is lit from behind.
	}
	return w.unoccluded(l, at.Position.Add(at.Face.Mul(lift)), u, false), weight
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
	u := scatter(at.Position, pick)
	for i := range w.shining {
		c := w.shining[i].light(at, u)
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
	if chosen < 0 || !w.unoccluded(&w.shining[chosen], at.Position, u, true) {
		return vec3{}, -1
	}
	return light.Mul(total), chosen
}
