package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func (l *loader) readCamera(t *table) {
	name := t.text("name")
	c := readView(t)
	if c.Name = name; l.cameraNames[name] && name != "" {
		t.fail("name", "another is already named %.60q", name)
	}
	l.cameraNames[name] = true
	l.scene.Add(scene.Node{Name: name, Camera: &c})
}

// readView reads a camera's place and lens.
func readView(t *table) scene.Camera {
	t.require("eye", "target")
	c := scene.Camera{
		Eye:           t.vec3("eye", coordinate, mgl32.Vec3{}),
		Target:        t.vec3("target", coordinate, mgl32.Vec3{}),
		FieldOfView:   t.number("fov", span{0.1, 179}, 60),
		FStop:         t.number("f-stop", span{0.5, 64}, 0),
		FocusDistance: t.number("focus-distance", length, 0),
	}
	if len(t.errors) == 0 && c.Target.Sub(c.Eye).Len() < 1e-6 {
		t.fail("target", "its target is at its eye")
	}
	return c
}
