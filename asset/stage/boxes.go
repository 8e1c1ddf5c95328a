package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func (l *loader) readDecal(t *table) {
	t.require("position", "size")
	m := scene.NewMaterial()
	m.Name, m.AlphaMode = t.text("name"), scene.AlphaBlend
	m.BaseColor, m.BaseColorMap = t.rgba("color", m.BaseColor), l.texture(t, "color-texture", scene.Clamp)
	m.NormalScale, m.NormalMap = t.number("normal-scale", span{-16, 16}, 1), l.texture(t, "normal-texture", scene.Clamp)
	m.Roughness, m.MetallicRoughnessMap = t.number("roughness", fraction, 1), l.texture(t, "roughness-texture", scene.Clamp)
	m.Metallic = t.number("metallic", fraction, 0)
	t.onlyIf(t.has("normal-texture"), "a normal-texture", "normal-scale")
	n := t.turnedNode(t.extent("size", length))
	n.Decal = m
	l.scene.Add(n)
}

func (l *loader) readProbe(t *table) {
	t.require("position", "size")
	n := t.placedNode()
	n.Transform, n.Probe = n.Transform.Mul4(mgl32.Scale3D(t.extent("size", length).Elem())), true
	l.scene.Add(n)
}
