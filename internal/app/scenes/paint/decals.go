package paint

import (
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// emblem is the coverage of the garrison's badge: a sun in a ring.
func emblem(u, v float32) float32 {
	radius, turns := polar(u, v)
	ray := vecmath.Abs(12*(turns+1)-float32(int(12*(turns+1)))-0.5) * 2
	inside := max(0.26-radius, min(radius-0.33, (0.36+0.44*ray*ray-radius)/3), 0.04-vecmath.Abs(radius-0.9))
	return vecmath.Smoothstep(-0.008, 0.008, inside)
}

func decal(name string, roughness float32, s sheet) *scene.Material {
	m := Plain(name, roughness)
	m.BaseColorMap, m.AlphaMode = s.colors(), scene.AlphaBlend
	m.BaseColorMap.Sampler = scene.Sampler{WrapU: scene.Clamp, WrapV: scene.Clamp}
	return m
}

// Emblem returns a decal of the banners' badge in peeling red paint.
func Emblem() *scene.Material {
	return decal("emblem", 0.7, newSheet(256, func(u, v float32) texel {
		return texel{color: rgb{0.33, 0.05, 0.035}, alpha: 0.9 * emblem(u, v) * vecmath.Smoothstep(0.33, 0.45, curve.Noise(u, v, 16, 16, 4))}
	}))
}

// Puddle returns a decal of still water in a damp margin.
func Puddle() *scene.Material {
	s := newSheet(256, func(u, v float32) texel {
		radius, _ := polar(u, v)
		depth := 0.7 - radius + 0.9*(curve.Noise(u, v, 4, 4, 4)-0.5)
		cover := 0.35*vecmath.Smoothstep(-0.15, 0.05, depth) + 0.63*vecmath.Smoothstep(0.03, 0.1, depth)
		return texel{color: rgb{0.09, 0.082, 0.07}, alpha: cover * vecmath.Smoothstep(1, 0.9, radius), height: 0.0004 * curve.Noise(u, v, 16, 16, 1)}
	})
	m := decal("puddle", 0.02, s)
	m.NormalMap = s.normals()
	return m
}

// Cracks returns a decal of fractures that spread from a blow.
func Cracks() *scene.Material {
	s := newSheet(256, func(u, v float32) texel {
		radius, turns := polar(u, v)
		wander := curve.Noise(u, v, 8, 8, 4) - 0.5
		spoke := radius * vecmath.Abs(curve.Sin(3.5*turns+0.45*wander+0.12*curve.Sin(2*turns))) / 3.5
		gap := vecmath.Smoothstep(0.022*(1.05-min(radius, 1)), 0, min(spoke, 0.004+vecmath.Abs(radius-0.3+0.5*wander))) * vecmath.Smoothstep(1, 0.8, radius)
		return texel{color: rgb{0.05, 0.045, 0.035}, alpha: min(1.5*gap, 1), height: -0.006 * gap}
	})
	m := decal("cracks", 0.95, s)
	m.NormalMap = s.normals()
	return m
}

// Streaks returns a decal of the stain that rain leaves under a ledge.
func Streaks() *scene.Material {
	return decal("streaks", 0.45, newSheet(128, func(u, v float32) texel {
		length := 1.4 * curve.Noise(u, v, 16, 1, 3) * vecmath.Smoothstep(0.5, 0.2, vecmath.Abs(u-0.5))
		return texel{color: rgb{0.06, 0.065, 0.04}, alpha: 0.8 * vecmath.Smoothstep(0, 0.5, length-v) * vecmath.Smoothstep(0, 0.03, v)}
	}))
}
