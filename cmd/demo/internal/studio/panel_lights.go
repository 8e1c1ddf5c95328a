package studio

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/colorspace"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// lampKinds are a stage's words for them.
var lampKinds = []string{
	scene.Directional: "sun", scene.Point: "point", scene.Spot: "spot",
	scene.Rectangle: "rectangle", scene.Disc: "disc", scene.Sphere: "sphere", scene.Tube: "tube",
}

func isAimed(kind scene.LightKind) bool {
	return kind > scene.Directional && kind != scene.Point && kind != scene.Sphere
}

var sunPathKeys = []string{"hour", "latitude", "day", "north"}

func setDirection(t table, direction mgl64.Vec3) {
	remove(t, append(sunPathKeys, "target")...)
	t["direction"] = list(new(direction.Normalize())[:], 5)
}

func (s *Studio) lightForm(section stage.Section) form {
	if !isOwn(section) {
		return s.form(sectionOf(section))
	}
	f := s.form(sectionOf(section), "position", "candela", "direction", "width", "height", "length", "name")
	if f.present["type"] != "spot" {
		f.required = append(f.required, "radius")
	}
	return f
}

// bearingFields turn a light. A sun's bearing is where it stands, which is against its direction.
func bearingFields(f form, b lights.Bearing, sign float64, azimuth, elevation string) []field {
	turned := func(id, label string, angle *float64, s scale) field {
		return f.resetting(f.derived("number", id, label, rounded(*angle, 1), func(t table, value any) {
			*angle = numberOf(value)
			setDirection(t, b.Vector().Mul(sign))
		}).on(s), append([]string{"direction"}, sunPathKeys...)...)
	}
	return []field{turned("azimuth", azimuth, &b.Azimuth, compass), turned("elevation", elevation, &b.Elevation, pitch)}
}

func (s *Studio) sunGroups(id scene.NodeID) []group {
	n, _ := s.live.World.Node(id)
	light, f := s.live.World.Light(id), s.lightForm(s.live.Node(id))
	direction, _ := lights.AimOf(s.live.World.World(id))
	bearing := lights.BearingOf(vecmath.To64(direction).Mul(-1))
	path, hour := lights.Midsummer.Through(bearing)
	if t := f.present; t["hour"] != nil {
		path = lights.SunPath{Latitude: numberOf(cmp.Or[any](t["latitude"], path.Latitude)), Day: numberOf(cmp.Or[any](t["day"], path.Day)), North: numberOf(t["north"])}
		hour = numberOf(t["hour"])
	}
	// The first change of any of these puts the sun on a course through where it stands.
	onPath := func(key, label string, value float64, s scale) field {
		return f.derived("number", key, label, rounded(value, 2), func(t table, value any) {
			if t["hour"] == nil {
				delete(t, "direction")
				t["hour"], t["north"] = rounded(hour, 2), rounded(path.North, 1)
			}
			t[key] = value
		}).on(s)
	}
	return []group{
		{Title: "Sun", Fields: slices.Concat(
			[]field{onPath("hour", "Time of day", hour, scale{Max: 24, Step: 0.05, Unit: "h"}).explained("Solar time, on the course that Place and season gives the sun.")},
			bearingFields(f, bearing, -1, "Azimuth", "Elevation"),
			[]field{f.number("lux", "Illuminance", light.Intensity, scale{Min: 0.01, Max: 150000, Unit: "lx"})},
			colorFields(f, light.Color),
			[]field{
				f.number("angular-diameter", "Size", cmp.Or(light.AngularDiameter, 0.53), scale{Min: 0.1, Max: lights.WidestSun, Unit: "°"}).explained("A wider sun has softer shadows."),
				f.toggle("shadow", "Shadows", !light.NoShadow), f.visible(n.Hidden),
			},
		)},
		{Title: "Place and season", Closed: true, Fields: []field{
			onPath("latitude", "Latitude", path.Latitude, scale{Min: -89, Max: 89, Step: 0.5, Unit: "°"}),
			onPath("day", "Day of the year", path.Day, scale{Min: 1, Max: 366, Step: 1}),
			onPath("north", "North", path.North, turn).explained("Degrees clockwise of -Z."),
		}},
	}
}

func colorFields(f form, c mgl32.Vec3) []field {
	kelvins := scale{Min: 2000, Max: 12000, Step: 50, Unit: "K"}
	nearest, least := kelvins.Min, math.Inf(1)
	for k := kelvins.Min; k <= kelvins.Max; k += kelvins.Step {
		if off := 1 - float64(blackBody(k).Normalize().Dot(c.Normalize())); off < least {
			nearest, least = k, off
		}
	}
	return []field{
		f.color("color", "Colour", c),
		f.derived("number", "kelvin", "Temperature", nearest, func(t table, value any) {
			t["color"] = rgb(blackBody(mgl64.Clamp(numberOf(value), kelvins.Min, kelvins.Max)))
		}).on(kelvins).explained("Sets the colour to that of a hot body. It reads as the one that is nearest."),
	}
}

// blackBody returns the colour of the light that a white balance of that temperature takes to white.
func blackBody(kelvin float64) mgl32.Vec3 {
	c := vecmath.To32(colorspace.WhiteBalance(kelvin, 0).Inv().Mul3x1(mgl64.Vec3{1, 1, 1}))
	return mgl32.Vec3{max(c[0], 0), max(c[1], 0), max(c[2], 0)}.Mul(1 / max(c[0], c[1], c[2]))
}

func (s *Studio) lampGroups(id scene.NodeID) []group {
	world, section := s.live.World, s.live.Node(id)
	n, _ := world.Node(id)
	light, position, f := world.Light(id), world.Position(id), s.lightForm(section)
	direction, roll := lights.AimOf(world.World(id))
	var emission, shape []field
	if isOwn(section) {
		emission = []field{
			f.field("text", "name", "Name", n.Name),
			f.derived("choice", "type", "Type", lampKinds[light.Kind], func(t table, kind any) {
				reshape(t, kind.(string), cmp.Or(max(2*light.Radius, light.Width), 0.2), direction)
			}).among(lampKinds[scene.Point:]...),
		}
	}
	emission = slices.Concat(emission, []field{f.number("candela", "Intensity", light.Intensity, scale{Min: 0.01, Max: 1e6, Unit: "cd"})},
		colorFields(f, light.Color), []field{f.toggle("shadow", "Shadows", !light.NoShadow), f.visible(n.Hidden)})

	switch radius := f.number("radius", "Radius", light.Radius, scale{Min: 0.001, Max: 5, Unit: "m"}).explained("A larger lamp has softer shadows."); {
	case light.Kind == scene.Rectangle:
		shape = []field{f.number("width", "Width", light.Width, size), f.number("height", "Height", light.Height, size)}
	case light.Kind == scene.Tube:
		shape = []field{f.number("length", "Length", light.Length, size), radius}
	case light.Kind == scene.Spot && light.Profile == nil:
		outer := cmp.Or(light.OuterAngle, 45)
		cone := f.resetting(f.derived("number", "outer-angle", "Cone", significant(outer, 4), func(t table, value any) {
			if t["outer-angle"] = value; light.InnerAngle > 0 {
				t["inner-angle"] = min(rounded(numberOf(value)*float64(light.InnerAngle/outer), 2), numberOf(value))
			}
		}), "outer-angle", "inner-angle")
		softness := f.derived("number", "softness", "Edge softness", rounded(1-light.InnerAngle/outer, 2), func(t table, value any) {
			t["inner-angle"] = math.Floor(100*float64(outer)*(1-numberOf(value))) / 100
		})
		shape = []field{cone.on(scale{Min: 1, Max: 90, Step: 0.5, Unit: "°"}).explained("From its axis to its edge."), softness.on(fraction), radius}
	case light.Kind == scene.Point && isOwn(section):
		shape = []field{f.derived("number", "radius", "Radius", 0.0, func(t table, value any) { t["type"], t["radius"] = "sphere", value }).on(radius.scale)}
	default:
		shape = []field{radius}
	}
	shape = append(shape, f.number("range", "Range", light.Range, scale{Min: 0.1, Max: 1000, Unit: "m"}).explained("Where it has faded out. Unless it is set, that follows the exposure."))

	place := []field{f.field("vector", "position", "Position", list(position[:], 4)).explained("Drag its marker in the picture, too.")}
	if isAimed(light.Kind) {
		aim := bearingFields(f, lights.BearingOf(vecmath.To64(direction)), 1, "Pan", "Tilt")
		place = append(place, aim[0].explained("Shift-click in the picture to aim it there."), aim[1])
	}
	if light.Kind == scene.Rectangle || light.Cookie != nil || light.Profile != nil {
		place = append(place, f.number("roll", "Roll", float32(rounded(roll, 1)), turn))
	}
	place = append(place, button("to-view", "Move to the view", func(values table) error {
		t, c := f.locate(values, true), s.camera()
		if t["position"] = placeOf(c)["eye"]; isAimed(light.Kind) {
			setDirection(t, vecmath.To64(c.Target.Sub(c.Eye)))
		}
		return nil
	}))
	if isOwn(section) {
		place = append(place, button("duplicate", "Duplicate", func(values table) error {
			s.appendLamp(values, clone(f.present), cmp.Or(n.Name, "Light"))
			return nil
		}), button("delete", "Delete", func(values table) error {
			setSections(values, "light", slices.Delete(sections(values, "light"), section.Index, section.Index+1))
			s.item = "sky"
			return nil
		}))
	}
	return []group{{Title: "Light", Fields: emission}, {Title: "Shape", Fields: shape}, {Title: "Place", Fields: place}}
}

// reshape gives a stage's lamp another type, with the keys that that takes.
func reshape(t table, kind string, across float32, direction mgl32.Vec3) {
	remove(t, "width", "height", "radius", "length", "inner-angle", "outer-angle", "bounce", "cookie", "profile", "roll", "direction", "target")
	if t["type"], t["candela"] = kind, cmp.Or[any](t["candela"], 1.0); kind != "point" && kind != "sphere" {
		setDirection(t, vecmath.To64(direction))
	}
	switch kind {
	case "rectangle":
		t["width"], t["height"] = significant(across, 2), significant(across, 2)
	case "tube":
		t["length"], t["radius"] = significant(4*across, 2), significant(across/8, 2)
	case "disc", "sphere":
		t["radius"] = significant(across/2, 2)
	}
}

// addLamp puts one above and before what the view looks at, and makes it about as bright there as the other lights.
func (s *Studio) addLamp(kind string) error {
	if !slices.Contains(lampKinds[scene.Point:], kind) {
		return fmt.Errorf("there is no lamp of the type %.60q", kind)
	}
	world, c := s.live.World, s.camera()
	if s.view.through != freeView { // Only a rig knows how far away the scene is.
		c = s.rigAt(c).Camera
	}
	right, up, back := c.View().Mat3().Rows()
	target, distance := c.Origin.Add(vecmath.To64(c.Target)), c.Target.Sub(c.Eye).Len()
	offset := back.Mul(0.3).Add(up.Mul(0.17)).Sub(right.Mul(0.17)).Mul(distance)
	lux := 0.0
	for _, id := range s.live.LightsAndCameras() {
		if light := world.Light(id); light.Kind == scene.Directional {
			lux = max(lux, float64(light.Intensity)/2)
		} else {
			lux = max(lux, float64(light.Intensity)/max(world.Position(id).Sub(target).LenSqr(), float64(offset.LenSqr())))
		}
	}
	t := table{"position": list(new(target.Add(vecmath.To64(offset)))[:], 4), "candela": significant(cmp.Or(lux, 4)*float64(offset.LenSqr()), 2)}
	reshape(t, kind, distance/12, offset.Mul(-1))
	return s.edit("adding a light", "", func(values table) error {
		s.appendLamp(values, t, "Light")
		return nil
	})
}

func (s *Studio) appendLamp(values, lamp table, name string) {
	lamps := sections(values, "light")
	lamp["name"], s.item = s.unusedName(name), itemOf(stage.Section{Key: "light", Index: len(lamps)})
	setSections(values, "light", append(lamps, lamp))
}

// unusedName returns one that no light or camera has.
func (s *Studio) unusedName(stem string) string {
	used := map[string]bool{}
	for _, id := range s.live.LightsAndCameras() {
		used[s.live.Node(id).Name], used[s.cameraName(id)] = true, true
	}
	for n := 1; ; n++ {
		if name := fmt.Sprint(stem, " ", n); !used[name] {
			return name
		}
	}
}
