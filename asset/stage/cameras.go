package stage

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func (l *loader) readCamera(t *table) {
	t.require("eye", "target")
	c := &scene.Camera{
		Name:          t.text("name"),
		Eye:           t.vec3("eye", coordinate, mgl32.Vec3{}),
		Target:        t.vec3("target", coordinate, mgl32.Vec3{}),
		FieldOfView:   t.number("fov", span{0.1, 179}, 60),
		FStop:         t.number("f-stop", span{0.5, 64}, 0),
		FocusDistance: t.number("focus-distance", length, 0),
	}
	if len(t.faults) == 0 && c.Target.Sub(c.Eye).Len() < 1e-6 {
		t.fail("target", "its target is at its eye")
	}
	if l.cameraNames[c.Name] && c.Name != "" {
		t.fail("name", "another is already named %.60q", c.Name)
	}
	l.cameraNames[c.Name] = true
	l.scene.Add(scene.Node{Name: c.Name, Camera: c})
}
