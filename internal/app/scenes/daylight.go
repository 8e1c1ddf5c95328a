package scenes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// fairClouds is the showcase's cover between storms.
const fairClouds = 0.4

// sunAt returns the showcase's sun, some radians along its circle from where it stands in the afternoon.
func sunAt(radians float32) scene.Node {
	afternoon, sunset := vec{-0.77, 0.58, 0.27}.Normalize(), vec{-0.96, 0, -0.28}
	return scene.Sun(mgl32.QuatRotate(radians, afternoon.Cross(sunset).Normalize()).Rotate(afternoon).Mul(-1), 11)
}

func (s site) afternoon() {
	// The night is bright enough to show beside the lanterns.
	s.Environment.Sky = scene.Sky{Sun: s.Add(sunAt(0)), Haze: 1.5, Clouds: fairClouds, NightGlow: 600}
}

// nightfall sets the sun as progress goes from 0 to 1. It stands still for the first half.
func (s site) nightfall(progress float32) {
	const night = 1.15 // Radians.
	id, t := s.Environment.Sky.Sun, vecmath.Saturate(2*progress-1)
	if sun := sunAt(night * t * (2 - t)); sun.Transform != s.World(id) {
		_ = s.Set(id, sun) // The showcase has a sun.
	}
}

// turnDays takes the sun round its circle, for ever.
func (s site) turnDays(seconds float32) {
	s.animate("day", curve.Track(s.Environment.Sky.Sun, seconds, 96, func(phase float32) (vec, mgl32.Quat) {
		return vec{}, mgl32.Mat4ToQuat(sunAt(2 * math.Pi * phase).Transform)
	}))
}
