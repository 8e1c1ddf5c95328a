package scene

// SetPose gives a node a pose at once, and keeps clips from moving it until [Scene.ReleasePose].
func (s *Scene) SetPose(id NodeID, pose Pose) error {
	if err := s.Move(id, pose.Matrix()); err != nil {
		return err
	}
	s.slots[id.index].overridden |= transform
	return nil
}

// SetWeights gives a node a copy of some morph weights at once, and keeps clips from changing
// them until [Scene.ReleasePose].
func (s *Scene) SetWeights(id NodeID, morph []float32) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.slots[id.index].overridden |= weights
	if s.content(id.index).setWeights(morph) {
		s.touch(id.index)
	}
	return nil
}

// ReleasePose hands a node's pose and morph weights back to the clips. It keeps them until one plays on it.
func (s *Scene) ReleasePose(id NodeID) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.slots[id.index].overridden = 0
	return nil
}
