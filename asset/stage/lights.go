package stage

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/asset/ies"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

var (
	white = mgl32.Vec3{1, 1, 1}
	down  = mgl32.Vec3{0, -1, 0}

	sunSize = span{0.01, lights.WidestSun}
)

var lampKinds = map[string]scene.LightKind{
	"point": scene.Point, "spot": scene.Spot, "rectangle": scene.Rectangle, "disc": scene.Disc, "sphere": scene.Sphere, "tube": scene.Tube,
}

func (l *loader) readLight(t *table) {
	if t.require("type", "position"); !t.has("profile") {
		t.require("candela")
	}
	n, kind := t.placedNode(), lampKinds[t.choice("type", "point", "spot", "rectangle", "disc", "sphere", "tube")]
	n.Light = scene.Light{Kind: kind, Intensity: t.number("candela", brightness, 1), Range: t.number("range", length, 0)}
	readBeam(t, &n)
	readSize(t, &n.Light)
	aimed := kind != scene.Point && kind != scene.Sphere
	t.onlyIf(aimed, `type = "spot", "rectangle", "disc" or "tube"`, "target", "direction")
	t.onlyIf(kind == scene.Rectangle || t.has("cookie") || t.has("profile"), "a rectangle, a cookie or a profile", "roll")
	t.onlyIf(kind == scene.Spot, `type = "spot"`, "inner-angle", "outer-angle", "bounce", "cookie", "profile")
	if aimed && kind != scene.NoLight {
		n.Transform = n.Transform.Mul4(readTurn(t, n.Origin.Add(vecmath.To64(n.Transform.Col(3).Vec3()))))
	}
	if kind == scene.Spot {
		l.readSpot(t, &n.Light)
	}
	if own := l.addOwn("light", n); kind == scene.Spot && t.has("profile") {
		l.readProfile(t, &own.node.Light)
	}
}

func readSize(t *table, light *scene.Light) {
	kind := light.Kind
	switch kind {
	case scene.Rectangle:
		t.require("width", "height")
	case scene.Tube:
		t.require("length", "radius")
	case scene.Disc, scene.Sphere:
		t.require("radius")
	}
	t.onlyIf(kind == scene.Rectangle, `type = "rectangle"`, "width", "height")
	t.onlyIf(kind == scene.Tube, `type = "tube"`, "length")
	t.onlyIf(kind != scene.Point && kind != scene.Rectangle, `type = "sphere", "spot", "disc" or "tube"`, "radius")
	light.Width, light.Height = t.number("width", length, 0), t.number("height", length, 0)
	light.Radius, light.Length = t.number("radius", length, 0), t.number("length", length, 0)
}

func readTurn(t *table, position mgl64.Vec3) mgl32.Mat4 {
	direction := down
	switch t.oneOf("target", "direction") {
	case "target":
		direction = aim(t, "target", position)
	case "direction":
		direction = aim(t, "direction", mgl64.Vec3{})
	}
	return lights.Aimed(direction, t.number("roll", degrees, 0))
}

func (l *loader) readSpot(t *table, light *scene.Light) {
	t.onlyIf(!t.has("profile"), "a spot with no profile", "inner-angle", "outer-angle", "cookie")
	light.Bounce, light.Cookie = t.flag("bounce", false), l.texture(t, "cookie", scene.Clamp).Image
	widest := 90.0
	if light.Cookie != nil {
		widest = lights.WidestCookie
	}
	light.OuterAngle = t.number("outer-angle", span{0.1, widest}, 45)
	light.InnerAngle = t.number("inner-angle", span{0, 90}, 0)
	if light.InnerAngle > light.OuterAngle {
		t.fail("inner-angle", "inner-angle %g is wider than outer-angle %g", light.InnerAngle, light.OuterAngle)
	}
}

// readProfile leaves a light that gives no candela as bright as its file says.
func (l *loader) readProfile(t *table, light *scene.Light) {
	path := l.path(t, "profile")
	l.later(func() (err error) {
		if l.profiles[path] == nil {
			if l.profiles[path], err = ies.Load(l.FS, path); err != nil {
				return t.blame("profile", err)
			}
			l.reportFile(1)
		}
		if light.Profile = l.profiles[path]; !t.has("candela") {
			light.Intensity *= light.Profile.Peak()
		}
		return nil
	})
}

// readBeam reads what all lights have.
func readBeam(t *table, n *scene.Node) {
	light := &n.Light
	n.Movable, n.Hidden = t.flag("movable", false), t.flag("hidden", false)
	if light.Kind == scene.Directional {
		light.AngularDiameter = t.number("angular-diameter", sunSize, 0)
	}
	light.NoShadow = !t.flag("shadow", true)
	if light.Color = t.vec3("color", fraction, white); light.Color == (mgl32.Vec3{}) {
		light.Intensity = 0 // To a scene, a zero colour means white.
	}
}

// aim returns the unit vector from a point toward the one under key.
func aim(t *table, key string, from mgl64.Vec3) mgl32.Vec3 {
	if t.numbers(key, coordinate, 3) == nil {
		return down
	}
	direction := vecmath.To32(t.point(key).Sub(from))
	if direction.Len() < 1e-6 {
		t.fail(key, "%s is %s, which points nowhere", key, describe(t.values[key]))
		return down
	}
	return direction.Normalize()
}
