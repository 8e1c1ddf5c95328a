package stage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// nodeState is all that a [[node]] can change.
type nodeState struct {
	hidden    bool
	light     scene.Light
	hasCamera bool
	camera    scene.Camera

	// These are in the world, and count only if placed is set.
	placed    bool
	position  mgl64.Vec3
	direction mgl32.Vec3
	roll      float32
}

// spareNodes have between them a use for every key.
var spareNodes = [...]nodeState{
	{light: scene.Light{Kind: scene.Directional}}, {light: scene.Light{Kind: scene.Spot, OuterAngle: 90}},
	{light: scene.Light{Kind: scene.Rectangle}}, {light: scene.Light{Kind: scene.Tube}}, {hasCamera: true},
}

// readNode changes the nodes of a name, in the base and in all models.
func (l *loader) readNode(t *table) {
	t.require("name")
	name, occurrence := t.text("name"), readOccurrence(t)
	for _, spare := range spareNodes {
		changeNode(t, &spare)
	}
	l.later(func() error {
		nodes := l.inheritedNodes()
		found, err := nth(nodes[name], occurrence)
		if len(nodes[name]) == 0 {
			return l.unmatched(t, "name", fmt.Errorf("no model has a node %.60q; %s", name, nodes.nearest(name)))
		} else if err != nil {
			return l.unmatched(t, "occurrence", err)
		}
		used := &table{values: t.values, place: t.place, known: []string{"name", "occurrence"}}
		for _, id := range found {
			changeNode(used, l.changedNode(id))
		}
		for _, key := range slices.Sorted(maps.Keys(t.values)) {
			if !slices.Contains(used.known, key) {
				return l.unmatched(t, key, fmt.Errorf("%.60q has no use for %s", name, key))
			}
		}
		return nil
	})
}

// readOccurrence is 0 for a section that is about all things of its name.
func readOccurrence(t *table) int { return t.count("occurrence", 1, 0) }

// nth returns the one of an occurrence, or all.
func nth[T any](things []T, occurrence int) ([]T, error) {
	switch {
	case occurrence == 0:
		return things, nil
	case occurrence > len(things):
		return nil, fmt.Errorf("occurrence is %d, and only %d have that name", occurrence, len(things))
	}
	return things[occurrence-1 : occurrence], nil
}

// changeNode asks only for the keys that suit the node.
func changeNode(t *table, s *nodeState) {
	s.hidden = t.flag("hidden", s.hidden)
	if s.light.Kind != scene.NoLight {
		changeLight(t, s)
	}
	if s.hasCamera {
		changeCamera(t, s)
	}
}

var lengthOrNone = span{0, length.high}

func changeLight(t *table, s *nodeState) {
	light := &s.light
	light.NoShadow = !t.flag("shadow", !light.NoShadow)
	if light.Kind == scene.Directional {
		light.Intensity = t.number("lux", brightness, light.Intensity)
		light.AngularDiameter = t.number("angular-diameter", sunSize, light.AngularDiameter)
		if direction, given := readSunDirection(t); given {
			s.direction, s.placed = direction, true
		}
	} else {
		light.Intensity, light.Range = t.number("candela", brightness, light.Intensity), t.number("range", lengthOrNone, light.Range)
		changeShape(t, light)
		moveLamp(t, s)
	}
	if light.Color = t.vec3("color", fraction, light.Color); light.Color == (mgl32.Vec3{}) {
		light.Intensity = 0
	}
}

func changeShape(t *table, light *scene.Light) {
	switch light.Kind {
	case scene.Point, scene.Sphere:
		if light.Radius = t.number("radius", lengthOrNone, light.Radius); t.has("radius") {
			if light.Kind = scene.Point; light.Radius > 0 {
				light.Kind = scene.Sphere
			}
		}
	case scene.Spot:
		light.Radius, light.OuterAngle = t.number("radius", lengthOrNone, light.Radius), t.number("outer-angle", span{0.1, 90}, light.OuterAngle)
		light.InnerAngle = min(t.number("inner-angle", span{0, 90}, light.InnerAngle), cmp.Or(light.OuterAngle, 45))
	case scene.Rectangle:
		light.Width, light.Height = t.number("width", length, light.Width), t.number("height", length, light.Height)
	case scene.Tube:
		light.Length = t.number("length", length, light.Length)
		fallthrough
	case scene.Disc:
		light.Radius = t.number("radius", lengthOrNone, light.Radius)
	}
}

func moveLamp(t *table, s *nodeState) {
	if t.has("position") {
		s.position, s.placed = t.point("position"), true
	}
	if kind := s.light.Kind; kind == scene.Point || kind == scene.Sphere {
		return
	}
	if t.has("direction") {
		s.direction, s.placed = aim(t, "direction", mgl64.Vec3{}), true
	}
	s.roll, s.placed = t.number("roll", degrees, s.roll), t.has("roll") || s.placed
}

func changeCamera(t *table, s *nodeState) {
	c := &s.camera
	c.FieldOfView, c.FStop = t.number("fov", fieldOfView, c.FieldOfView), t.number("f-stop", span{0, fStop.high}, c.FStop)
	c.FocusDistance, c.OrthoHeight = t.number("focus-distance", lengthOrNone, c.FocusDistance), t.number("ortho-height", lengthOrNone, c.OrthoHeight)
	if hasEye, hasTarget := t.has("eye"), t.has("target"); hasEye || hasTarget {
		t.require("eye", "target")
		s.position, s.roll, s.placed = t.point("eye"), 0, true
		s.direction = aim(t, "target", s.position)
		c.Origin, c.Eye, c.Up = mgl64.Vec3{}, mgl32.Vec3{}, mgl32.Vec3{}
		c.Target = mgl32.Vec3{0, 0, -float32(t.point("target").Sub(s.position).Len())}
	}
}

// originalNode is one as its model has it, and as the stage last left it.
type originalNode struct {
	nodeState
	shown       nodeState
	transform   mgl32.Mat4
	origin      mgl64.Vec3
	parentWorld mgl32.Mat4 // Measured from position.
}

func (l *loader) original(id scene.NodeID) *originalNode {
	if o := l.originalNodes[id]; o != nil {
		return o
	}
	n, _ := l.scene.Node(id)
	o := &originalNode{nodeState: nodeState{hidden: n.Hidden, light: l.scene.Light(id), position: l.scene.Position(id)}, transform: n.Transform, origin: n.Origin}
	if n.Camera != nil {
		o.hasCamera, o.camera = true, *n.Camera
	}
	o.direction, o.roll = lights.AimOf(l.scene.World(id))
	o.parentWorld = mgl32.Translate3D(vecmath.To32(o.position.Mul(-1)).Elem())
	if parent := l.scene.Parent(id); parent != (scene.NodeID{}) {
		o.parentWorld = l.scene.WorldFrom(parent, o.position)
	}
	o.shown, l.originalNodes[id] = o.nodeState, o
	return o
}

// changedNode returns the state that a node is to have once all sections are read.
func (l *loader) changedNode(id scene.NodeID) *nodeState {
	if l.changedNodes[id] == nil {
		l.changedNodes[id] = new(l.original(id).nodeState)
	}
	return l.changedNodes[id]
}

// commitNodes also puts back those that an earlier text changed. No clip moves a node that the stage has placed.
func (l *loader) commitNodes() {
	for id, o := range l.originalNodes {
		want := *cmp.Or(l.changedNodes[id], &o.nodeState)
		n, exists := l.scene.Node(id)
		if want == o.shown || !exists {
			continue
		}
		if n.Hidden, n.Light = want.hidden, want.light; want.camera != o.shown.camera {
			n.Camera = &want.camera
		}
		if want.placed {
			offset := mgl32.Translate3D(vecmath.To32(want.position.Sub(o.position)).Elem())
			n.Transform, n.Origin = o.parentWorld.Inv().Mul4(offset).Mul4(lights.Aimed(want.direction, want.roll)), mgl64.Vec3{}
		} else if o.shown.placed {
			n.Transform, n.Origin = o.transform, o.origin
			_ = l.scene.ReleasePose(id) // It exists, as it does below.
		}
		if _ = l.scene.Set(id, n); want.placed {
			_ = l.scene.SetPose(id, l.scene.Pose(id))
			_ = l.scene.Move(id, n.Transform) // A pose has no shear.
		}
		o.shown = want
	}
}
