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
	l.scene.Add(scene.Node{Name: m.Name, Transform: t.transform(t.extent("size", length)), Decal: m})
}

func (l *loader) readProbe(t *table) {
	t.require("position", "size")
	position, size := t.vec3("position", coordinate, mgl32.Vec3{}), t.extent("size", length)
	l.scene.Add(scene.Node{Name: t.text("name"), Transform: mgl32.Translate3D(position.Elem()).Mul4(mgl32.Scale3D(size.Elem())), Probe: true})
}
