package scene

import "slices"

// Insert adds root, and under it a copy of all the nodes of other, in their order. The copies have
// skins of their own, and other's animations are appended to play on them, so a model may be
// inserted many times and posed apart. Meshes, cameras and keys are shared; other's Files
// join the scene's; the environment and the warnings are left behind.
func (s *Scene) Insert(other *Scene, root Node) NodeID {
	from := Scene{slots: other.slots, Animations: other.Animations}
	if other == s {
		from.slots = slices.Clone(from.slots)
	}
	top := s.Add(root)
	copies := s.copyNodes(from.slots, top.index)
	copyOf := func(id NodeID) NodeID {
		if !from.has(id) {
			return NodeID{}
		}
		return s.id(copies[id.index])
	}

	skins := map[*Skin]*Skin{nil: nil}
	for id, n := range from.Nodes() {
		if _, ok := skins[n.Skin]; !ok {
			skin := *n.Skin
			skin.Joints = slices.Clone(skin.Joints)
			for i, joint := range skin.Joints {
				skin.Joints[i] = copyOf(joint)
			}
			skins[n.Skin] = &skin
		}
		to := &s.slots[copies[id.index]].node
		to.Skin, to.Weights = skins[n.Skin], slices.Clone(n.Weights)
	}
	for _, clip := range from.Animations {
		clip.Tracks = slices.Clone(clip.Tracks)
		for i := range clip.Tracks {
			clip.Tracks[i].Node = copyOf(clip.Tracks[i].Node)
		}
		s.Animations = append(s.Animations, clip)
	}
	for _, path := range other.Files {
		if !slices.Contains(s.Files, path) {
			s.Files = append(s.Files, path)
		}
	}
	return top
}

// copyNodes adds the nodes of another scene's slots under top, and returns where each went.
func (s *Scene) copyNodes(slots []slot, top int32) []int32 {
	copies := make([]int32, max(len(slots), 1))
	copies[0] = top
	var missing []int32 // A node that reused a slot may come before its ancestors.
	for i := range slots {
		missing = missing[:0]
		for at := int32(i); slots[at].alive && copies[at] == 0; at = slots[at].parent {
			missing = append(missing, at)
		}
		for _, at := range slices.Backward(missing) {
			copies[at] = s.add(copies[slots[at].parent], slots[at].node).index
		}
	}
	return copies
}
