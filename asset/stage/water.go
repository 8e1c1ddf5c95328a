package stage

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/water"
)

// readWater adds a rectangle of water, or turns a material of the models into water.
func (l *loader) readWater(t *table) {
	o := water.Options{
		WaveHeight: t.number("wave-height", span{0.001, 30}, 0), Wavelength: t.number("wavelength", span{0.01, 1000}, 0),
		Direction: t.vec2("direction", coordinate), Color: t.vec3("color", fraction, mgl32.Vec3{}), Clarity: t.number("clarity", span{0.01, 1000}, 0),
	}
	given := t.oneOf("size", "material")
	t.onlyIf(given == "size", "a size", "name", "position", "rotation")
	if given == "size" {
		n := t.turnedNode(mgl32.Vec3{1, 1, 1})
		n.Name, n.Mesh = cmp.Or(n.Name, "Water"), o.Mesh(t.vec2("size", length).Elem())
		l.scene.Add(n)
		return
	}
	name := t.text("material")
	l.later(func() error {
		primitives := l.named().primitives
		if len(primitives[name]) == 0 {
			return t.errorAt("material", fmt.Errorf("no model has a material %.60q; %s", name, primitives.nearest(name)))
		}
		for _, p := range primitives[name] {
			*p.Material = *o.Material()
			p.Material.Name = name
		}
		return nil
	})
}
