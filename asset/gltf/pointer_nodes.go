package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func (r *pointerReader) inNode(node ref, path string) (to pointee, err error) {
	at, err := find(r.nodes, node, "node")
	if err != nil || !at.placed() {
		return to, err
	}
	if path == "extensions/KHR_node_visibility/visible" {
		to = whole("Hidden", 0)
		if n, _ := r.scene.Node(at.id); n.Hidden {
			to.Rest[0] = 1
		}
		to.nodes = []scene.NodeID{at.id}
		return to, nil
	}
	weight, rest := cutIndex(path, "weights/")
	if !weight.set || rest != "" || at.morphTargets == 0 {
		return to, errNotDrawn
	}
	if weight.index >= at.morphTargets {
		return to, fmt.Errorf("morph target %d does not exist; there are %d", weight.index, at.morphTargets)
	}
	nodes := []scene.NodeID{at.id}
	if at.instances != nil {
		nodes = nodes[:0]
		for _, instance := range at.instances {
			nodes = append(nodes, instance.id)
		}
	}
	n, _ := r.scene.Node(nodes[0])
	if n.Mesh == nil { // It has no instances at all.
		return to, nil
	}
	if n.Weights == nil {
		n.Weights = n.Mesh.Weights
	}
	to = partOf("Weights", weight.index, 1, n.Weights...)
	to.nodes = nodes
	return to, nil
}

func (r *pointerReader) findLightsAndCameras() {
	if r.withLight != nil {
		return
	}
	r.withLight, r.withCamera = map[ref][]scene.NodeID{}, map[ref][]scene.NodeID{}
	for i, at := range r.nodes {
		source := &r.doc.Nodes[i]
		n, _ := r.scene.Node(at.id)
		if light := source.Extensions.Punctual.Light; n.Light.Kind != scene.NoLight {
			r.withLight[light] = append(r.withLight[light], at.id)
		}
		if n.Camera != nil {
			r.withCamera[source.Camera] = append(r.withCamera[source.Camera], at.id)
		}
	}
}

func (r *pointerReader) inCamera(camera ref, path string) (to pointee, err error) {
	source, err := find(r.doc.Cameras, camera, "camera")
	if r.findLightsAndCameras(); err != nil || r.withCamera[camera] == nil {
		return to, err
	}
	n, _ := r.scene.Node(r.withCamera[camera][0])
	switch c := n.Camera; {
	case path == source.Type+"/znear":
		to = whole("Camera.Near", c.Near)
	case path == "perspective/yfov" && c.FieldOfView != 0:
		to = whole("Camera.FieldOfView", c.FieldOfView).converted(toDegrees)
	case path == "extras/keel/focusDistance":
		to = whole("Camera.FocusDistance", c.FocusDistance)
	case path == "orthographic/ymag" && c.OrthoHeight != 0:
		to = whole("Camera.OrthoHeight", c.OrthoHeight).converted(conversion{scale: 2})
	case path == "orthographic/zfar" && c.OrthoHeight != 0:
		to = whole("Camera.Far", c.Far)
	default:
		return to, errNotDrawn
	}
	to.nodes = r.withCamera[camera]
	return to, nil
}

func (r *pointerReader) inLight(light ref, path string) (to pointee, err error) {
	source, err := find(r.doc.Extensions.Punctual.Lights, light, "light")
	if r.findLightsAndCameras(); err != nil || r.withLight[light] == nil {
		return to, err
	}
	nodes, intensity := r.withLight[light], r.intensity(source)
	n, _ := r.scene.Node(nodes[0])
	switch path {
	case "color":
		to = whole("Light.Color", n.Light.Color[:]...)
	case "intensity":
		to = whole("Light.Intensity", intensity).converted(conversion{scale: float32(1 / r.lightingMode.excess(source))})
	case "range":
		to = whole("Light.Range", n.Light.Range)
	case "spot/innerConeAngle":
		to = whole("Light.InnerAngle", n.Light.InnerAngle).converted(toDegrees)
	case "spot/outerConeAngle":
		to = whole("Light.OuterAngle", n.Light.OuterAngle).converted(toDegrees)
	default:
		return to, errNotDrawn
	}
	to.nodes = nodes
	for _, id := range nodes {
		r.switchOn(id, intensity)
	}
	return to, nil
}

// switchOn gives back its intensity to a light that rests black or closed, since a clip may change
// that. It stays dark until then.
func (r *pointerReader) switchOn(id scene.NodeID, intensity float32) {
	n, _ := r.scene.Node(id)
	if n.Light.Intensity != 0 {
		return
	}
	tinted := n
	tinted.Light.Color = mgl32.Vec3{1, 1, 1} // From then on, a zero Color is black.
	if n.Light.Intensity = intensity; n.Light.Kind == scene.Spot {
		n.Light.OuterAngle = max(n.Light.OuterAngle, 1e-6)
	}
	_, _ = r.scene.Set(id, tinted), r.scene.Set(id, n) // The node exists.
}
