package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var fogDensity = span{0, 1000}

func (l *loader) readFog(t *table) {
	l.scene.Fog = scene.Fog{
		Density: t.number("density", fogDensity, 0), Color: readFogColor(t), Anisotropy: t.number("anisotropy", span{-0.95, 0.95}, 0),
		Height: t.number("height", coordinate, 0), Falloff: t.number("falloff", length, 0),
	}
	t.onlyIf(t.has("density"), "density", "color", "falloff")
	t.onlyIf(t.has("falloff"), "falloff", "height")
}

func (l *loader) readFogVolume(t *table) {
	t.require("position", "size", "density")
	n := t.turnedNode(t.extent("size", length))
	n.Fog = scene.FogVolume{Density: t.number("density", fogDensity, 0), Color: readFogColor(t), Round: t.flag("round", false)}
	l.scene.Add(n)
}

func readFogColor(t *table) mgl32.Vec3 {
	const black = 1e-12 // To a scene, a zero colour means white.
	if c := t.vec3("color", fraction, white); c != (mgl32.Vec3{}) {
		return c
	}
	return white.Mul(black)
}
