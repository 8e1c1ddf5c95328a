package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var (
	white = mgl32.Vec3{1, 1, 1}
	down  = mgl32.Vec3{0, -1, 0}
)

func (l *loader) readLight(t *table) {
	t.require("type", "position", "candela")
	position, kind := t.vec3("position", coordinate, mgl32.Vec3{}), t.choice("type", "point", "spot")
	n := scene.Node{
		Name:      t.text("name"),
		Transform: mgl32.Translate3D(position.Elem()),
		Light:     scene.Light{Kind: scene.Point, Intensity: t.number("candela", brightness, 0), Range: t.number("range", length, 0)},
	}
	readBeam(t, &n)
	t.onlyIf(kind != "point", `type = "spot"`, "target", "direction", "inner-angle", "outer-angle", "bounce")
	if kind == "spot" {
		direction := down
		switch t.oneOf("target", "direction") {
		case "target":
			direction = aim(t, "target", position)
		case "direction":
			direction = aim(t, "direction", mgl32.Vec3{})
		}
		n.Transform = n.Transform.Mul4(scene.Camera{Target: direction}.View().Inv())
		n.Light.Kind, n.Light.Bounce = scene.Spot, t.flag("bounce", false)
		n.Light.OuterAngle = t.number("outer-angle", span{0.1, 90}, 45)
		n.Light.InnerAngle = t.number("inner-angle", span{0, 90}, 0)
		if n.Light.InnerAngle > n.Light.OuterAngle {
			t.fail("inner-angle", "inner-angle %g is wider than outer-angle %g", n.Light.InnerAngle, n.Light.OuterAngle)
		}
	}
	l.scene.Add(n)
}

// readBeam reads what all lights have.
func readBeam(t *table, n *scene.Node) {
	light := &n.Light
	n.Movable = t.flag("movable", false)
	light.NoShadow = !t.flag("shadow", true)
	if light.Color = t.vec3("color", fraction, white); light.Color == (mgl32.Vec3{}) {
		light.Intensity = 0 // To a scene, a zero colour means white.
	}
}

// aim returns the unit vector from a point toward the one under key.
func aim(t *table, key string, from mgl32.Vec3) mgl32.Vec3 {
	n := t.numbers(key, coordinate, 3)
	if n == nil {
		return down
	}
	direction := mgl32.Vec3(n).Sub(from)
	if direction.Len() < 1e-6 {
		t.fail(key, "%s is %s, which points nowhere", key, describe(t.values[key]))
		return down
	}
	return direction.Normalize()
}
