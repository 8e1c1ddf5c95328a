package scene

import "github.com/go-gl/mathgl/mgl32"

// Pose returns a node's transform in parts, as its clips or the host last set it. It is relative to
// the parent, and leaves out [Scene.AdjustPose]. It is the identity if there is no such node.
func (s *Scene) Pose(id NodeID) Pose {
	if !s.has(id) || s.slots[id.index].local == (mgl32.Mat4{}) {
		return PoseAt(mgl32.Vec3{})
	}
	m := s.slots[id.index].local
	p := PoseAt(m.Col(3).Vec3())
	if p.Scale = (mgl32.Vec3{m.Col(0).Len(), m.Col(1).Len(), m.Col(2).Len()}); m.Mat3().Det() < 0 {
		p.Scale[0] = -p.Scale[0]
	}
	if x, y, z := p.Scale.Elem(); x != 0 && y != 0 && z != 0 {
		p.Rotation = mgl32.Mat4ToQuat(m.Mul4(mgl32.Scale3D(1/x, 1/y, 1/z))).Normalize()
	}
	return p
}

// AdjustPose lays a transform over a node's pose, in the node's own space, as for a head that turns
// while a clip plays. It acts at once, replaces the last adjustment, and stays through every later
// pose and move, so nothing builds up in frames that an animator skips. Zero removes it.
//
// [Scene.World] includes the adjustment. [Scene.Pose] and the node's Transform do not.
//
// A new adjustment has the mesh skinned again, even in a frame that its animator skips.
func (s *Scene) AdjustPose(id NodeID, transform mgl32.Mat4) error {
	if !s.has(id) {
		return ErrNoNode
	}
	if transform != s.adjustments[id.index] {
		s.adjust(id.index, transform)
		s.place(id.index)
	}
	return nil
}

func (s *Scene) adjust(i int32, transform mgl32.Mat4) {
	if s.slots[i].adjusted = transform != (mgl32.Mat4{}); !s.slots[i].adjusted {
		delete(s.adjustments, i)
		return
	}
	if s.adjustments == nil {
		s.adjustments = map[int32]mgl32.Mat4{}
	}
	s.adjustments[i] = transform
}

// composeAdjusted is compose for a slot that has an adjustment.
func (s *Scene) composeAdjusted(i int32) {
	local := s.adjustments[i]
	if own := s.slots[i].local; own != (mgl32.Mat4{}) {
		local = own.Mul4(local)
	}
	s.composeWith(i, &local)
}
