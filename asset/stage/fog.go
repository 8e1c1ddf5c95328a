package stage

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var fogDensity = span{0, 1000}

func (l *loader) readFog(t *table) {
	was := l.base.fog
	l.scene.Fog = scene.Fog{
		Density: t.number("density", fogDensity, was.Density), Color: readFogColor(t, was.Color),
		Anisotropy: t.number("anisotropy", span{-0.95, 0.95}, was.Anisotropy),
		Height:     t.number("height", coordinate, was.Height), Falloff: t.number("falloff", length, was.Falloff),
	}
	t.onlyIf(t.has("density") || l.hasBase, "density", "color", "falloff")
	t.onlyIf(t.has("falloff") || l.hasBase, "falloff", "height")
}

func (l *loader) readFogVolume(t *table) {
	t.require("position", "size", "density")
	n := t.turnedNode(t.extent("size", length))
	n.Fog = scene.FogVolume{Density: t.number("density", fogDensity, 0), Color: readFogColor(t, white), Round: t.flag("round", false)}
	l.scene.Add(n)
}

func readFogColor(t *table, fallback mgl32.Vec3) mgl32.Vec3 {
	const black = 1e-12 // To a scene, a zero colour means white.
	if c := t.vec3("color", fraction, cmp.Or(fallback, white)); c != (mgl32.Vec3{}) {
		return c
	}
	return white.Mul(black)
}
