package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// camera returns a node's camera, or nil. The screen decides its aspect ratio, and a
// perspective camera has no far plane.
func (l *loader) camera(r ref) (*scene.Camera, error) {
	if !r.set {
		return nil, nil
	}
	source, err := find(l.doc.Cameras, r, "camera")
	if err != nil {
		return nil, err
	}
	name, c := label("camera", r.index, source.Name), &scene.Camera{Name: source.Name}
	var usable bool
	switch source.Type {
	case "perspective":
		c.FieldOfView, c.Near = mgl32.RadToDeg(source.Perspective.Yfov), source.Perspective.Znear
		usable = c.FieldOfView > 0 && c.FieldOfView < 180
	case "orthographic":
		ortho := source.Orthographic
		c.OrthoHeight, c.Near, c.Far = 2*mgl32.Abs(ortho.Ymag), ortho.Znear, ortho.Zfar
		usable = c.OrthoHeight > 0 && vecmath.Finite(c.OrthoHeight) && c.Far > c.Near
	default:
		return nil, located(name, fmt.Errorf("type %.20q is unknown", source.Type))
	}
	if !usable || c.Near < 0 {
		l.warn("%s: its view is impossible, so it gets the default lens", name)
		return &scene.Camera{Name: source.Name}, nil
	}
	return c, located(name, readCameraExtras(c, source.Extras))
}
