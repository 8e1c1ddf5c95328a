package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// instance is one copy of a mesh under EXT_mesh_gpu_instancing.
type instance struct {
	id   scene.NodeID
	pose scene.Pose
}

// instancePoses returns the pose of each instance, or nil if the attributes place none.
func (l *loader) instancePoses(attributes map[string]ref) ([]scene.Pose, error) {
	var parts [3]*accessor
	count := -1
	for i, part := range [...]struct{ name, shape string }{{"TRANSLATION", "VEC3"}, {"ROTATION", "VEC4"}, {"SCALE", "VEC3"}} {
		if !attributes[part.name].set {
			continue
		}
		a, err := l.open(attributes[part.name], part.shape)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part.name, err)
		}
		if count >= 0 && a.count != count {
			return nil, fmt.Errorf("%s: it has %d elements for %d instances", part.name, a.count, count)
		}
		parts[i], count = a, a.count
	}
	if count < 0 {
		return nil, nil
	}
	poses := slices.Repeat([]scene.Pose{{Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}}, count)
	for i, translation := range vectors[mgl32.Vec3](parts[0]) {
		poses[i].Translation = translation
	}
	for i, rotation := range vectors[mgl32.Vec4](parts[1]) {
		if !allFinite(rotation) {
			return nil, fmt.Errorf("rotation %d is not finite", i)
		}
		poses[i].Rotation = quaternion(rotation)
	}
	for i, scale := range vectors[mgl32.Vec3](parts[2]) {
		poses[i].Scale = scale
	}
	return poses, nil
}

// addInstances puts a copy of model under node i for each pose.
func (l *loader) addInstances(i int, model scene.Node, poses []scene.Pose) error {
	at := &l.nodes[i]
	for k, pose := range poses {
		model.Transform = pose.Matrix()
		id, err := l.attach(at.id, model)
		if err != nil {
			return fmt.Errorf("instance %d: %w", k, err)
		}
		at.instances = append(at.instances, instance{id, pose})
	}
	return nil
}
