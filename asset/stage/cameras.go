package stage

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var (
	fieldOfView = span{0.1, 179}
	fStop       = span{0.5, 64}
)

func (l *loader) readCamera(t *table) {
	name := t.text("name")
	c := readView(t)
	if c.Name = name; l.cameraNames[name] && name != "" {
		t.fail("name", "another is already named %.60q", name)
	}
	l.cameraNames[name] = true
	l.addOwn("camera", scene.Node{Name: name, Camera: &c})
}

// readView reads a camera's place and lens.
func readView(t *table) scene.Camera {
	t.require("eye", "target")
	eye, target := t.point("eye"), t.point("target")
	c := scene.Camera{
		FieldOfView:   t.number("fov", fieldOfView, 60),
		FStop:         t.number("f-stop", fStop, 0),
		FocusDistance: t.number("focus-distance", length, 0),
		OrthoHeight:   t.number("ortho-height", length, 0),
		Near:          t.number("near", span{1e-7, 1e7}, 0),
		Far:           t.number("far", length, 0),
	}.LookAt(eye, target)
	t.onlyIf(t.has("ortho-height"), "ortho-height", "far")
	if c.OrthoHeight > 0 && c.Near >= cmp.Or(c.Far, 1000) {
		t.fail("near", "near is not before far")
	}
	if len(t.errors) == 0 && c.Target.Sub(c.Eye).Len() < 1e-6 {
		t.fail("target", "its target is at its eye")
	}
	return c
}

// scaleCameras has those of a model see what they did, once it is scaled, until restore. In a scene, as in
// glTF, a camera's lengths do not follow its node.
func scaleCameras(model *scene.Scene, by mgl32.Mat4) (restore func()) {
	scale, was := float32(math.Cbrt(math.Abs(float64(by.Det())))), map[scene.NodeID]scene.Node{}
	for id, n := range model.Nodes() {
		if n.Camera != nil && mgl32.Abs(scale-1) > 1e-5 {
			c := *n.Camera
			c.Near, c.Far, c.OrthoHeight = c.Near*scale, c.Far*scale, c.OrthoHeight*scale
			was[id], n.Camera = n, &c
			_ = model.Set(id, n) // The node exists.
		}
	}
	clips := model.Animations
	if len(was) > 0 {
		model.Animations = scaleCameraTracks(clips, scale)
	}
	return func() {
		model.Animations = clips
		for id, n := range was {
			_ = model.Set(id, n)
		}
	}
}

func scaleCameraTracks(clips []scene.Animation, scale float32) []scene.Animation {
	scaled := func(lengths []float32) []float32 {
		lengths = slices.Clone(lengths)
		for i := range lengths {
			lengths[i] *= scale
		}
		return lengths
	}
	clips = slices.Clone(clips)
	for i := range clips {
		clips[i].Properties = slices.Clone(clips[i].Properties)
		for k := range clips[i].Properties {
			switch t := &clips[i].Properties[k]; t.Property {
			case "Camera.Near", "Camera.Far", "Camera.OrthoHeight":
				t.Rest, t.Curve.Values = scaled(t.Rest), scaled(t.Curve.Values)
			}
		}
	}
	return clips
}
