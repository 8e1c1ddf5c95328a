package figure

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

type joint uint16

// The joints of the limbs are the left ones. Adding right gives the others.
const (
	hips joint = iota
	chest
	neck
	cloak
	hem
	shoulder
	elbow
	thigh
	knee
	ankle
	right  = ankle + 1 - shoulder
	joints = ankle + right + 1
)

// bones is the bind pose, in which no joint is turned and the limbs hang straight down.
var bones = [joints]struct {
	name   string
	parent joint
	at     vec
}{
	{"hips", hips, vec{0, 1, 0}}, {"chest", hips, vec{0, 1.15, 0}}, {"neck", chest, vec{0, 1.57, -0.02}},
	{"cloak", chest, vec{0, 1.4, -0.13}}, {"hem", cloak, vec{0, 0.9, -0.2}},
	{"left shoulder", chest, vec{0.215, 1.45, -0.015}}, {"left elbow", shoulder, vec{0.215, 1.16, -0.015}},
	{"left thigh", hips, vec{0.1, 0.94, 0}}, {"left knee", thigh, vec{0.1, 0.515, 0}}, {"left ankle", knee, vec{0.1, 0.09, 0}},
	{"right shoulder", chest, vec{-0.215, 1.45, -0.015}}, {"right elbow", shoulder + right, vec{-0.215, 1.16, -0.015}},
	{"right thigh", hips, vec{-0.1, 0.94, 0}}, {"right knee", thigh + right, vec{-0.1, 0.515, 0}}, {"right ankle", knee + right, vec{-0.1, 0.09, 0}},
}

// binding says which joints move a point of the bind pose.
type binding func(vec) scene.Influence

// chain binds to joints that are listed from the top down, passing from one to the next at its height.
func chain(softness float32, links ...joint) binding {
	return func(p vec) (in scene.Influence) {
		in.Joints[0], in.Weights[0] = uint16(links[0]), 1
		for i, j := range links[1:] {
			below := in.Weights[i] * vecmath.Smoothstep(softness, -softness, p[1]-bones[j].at[1])
			in.Joints[i+1], in.Weights[i+1] = uint16(j), below
			in.Weights[i] -= below
		}
		return in
	}
}

func rigid(j joint) binding { return chain(0, j) }

// pose is how far the hips are from their bind place, and each joint's pitch, yaw and roll in degrees.
type pose struct {
	shift  vec
	angles [joints]vec
}

// rig adds a skeleton and a mesh bound to it under root, and a clip that cycles through a motion.
func rig(s *scene.Scene, root scene.NodeID, mesh *scene.Mesh, clip string, seconds float32, motion func(phase float32) pose) {
	skin, animation := &scene.Skin{Name: mesh.Name}, scene.Animation{Name: clip}
	for j, bone := range bones {
		parent, offset := root, bone.at
		if joint(j) != hips {
			parent, offset = skin.Joints[bone.parent], bone.at.Sub(bones[bone.parent].at)
		}
		id, _ := s.AddChild(parent, scene.Node{Name: bone.name}) // The parent was just added.
		skin.Joints, skin.InverseBind = append(skin.Joints, id), append(skin.InverseBind, mgl32.Translate3D(bone.at.Mul(-1).Elem()))
		animation.Tracks = append(animation.Tracks, curve.Track(id, seconds, 40, func(phase float32) (vec, mgl32.Quat) {
			p := motion(phase)
			if joint(j) != hips {
				p.shift = vec{}
			}
			return offset.Add(p.shift), curve.Turn(p.angles[j].Elem())
		}))
	}
	_, _ = s.AddChild(root, scene.Node{Name: mesh.Name, Mesh: mesh, Skin: skin})
	s.Animations = append(s.Animations, animation)
}
