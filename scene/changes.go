package scene

import "github.com/keel/keel/internal/data/nodelog"

// Revision is a moment in a scene's life. The zero Revision is before its first node.
type Revision uint64

// Changes appends to ids each node that was added, set, moved or removed after since, and
// returns them with the present revision. Its cost follows the number of changed nodes.
// It does not alter the scene, so any number of renderers may follow one. Those that only moved come
// first, in the order of [NodeID.Index], and the rest follow in the order of their changes.
//
// Each [NodeID.Index] appears once, so a removed node whose index has been reused is
// reported only through the node that took its place.
func (s *Scene) Changes(ids []NodeID, since Revision) ([]NodeID, Revision) {
	log, after := &s.log, uint64(since)
	for chunk := range log.Chunks(after) {
		changed := log.Changed(nodelog.Placed, chunk, after) | log.Changed(nodelog.Restyled, chunk, after)
		for i := range (changed &^ log.Changed(nodelog.Replaced, chunk, after)).In(chunk) {
			ids = append(ids, s.id(int32(i)))
		}
	}
	return (*internals)(s).AppendReplaced(ids, after), s.revision()
}

func (s *Scene) revision() Revision { return Revision(s.log.Revision) }

// MaterialChanges appends to materials each that a clip changed after since, in no fixed order.
// It is for renderers, like [Scene.Changes]. Its cost follows the number of animated materials.
func (s *Scene) MaterialChanges(materials []*Material, since Revision) []*Material {
	for m, changed := range s.materialsChanged {
		if changed > since {
			materials = append(materials, m)
		}
	}
	return materials
}

func (s *Scene) touchMaterial(m *Material) {
	if s.materialsChanged == nil {
		s.materialsChanged = map[*Material]Revision{}
	}
	s.log.Revision++
	s.materialsChanged[m] = s.revision()
}

// OnlyMoved reports whether a node existed at a revision, and has changed since in nothing but
// its place, its morph weights by an animation or [Scene.SetWeights], and its appearance by
// [Scene.SetAppearance].
func (s *Scene) OnlyMoved(id NodeID, since Revision) bool {
	return s.has(id) && s.log.Last(nodelog.Replaced, id.Index()) <= uint64(since)
}

// Teleported reports whether a node has jumped since a revision: by [Scene.Teleport], by a [Step]
// key, or as a clip looped. It is for renderers, like OnlyMoved.
func (s *Scene) Teleported(id NodeID, since Revision) bool {
	return s.has(id) && s.log.Last(nodelog.Jumped, id.Index()) > uint64(since)
}

// markTeleported notes that a subtree has jumped.
func (s *Scene) markTeleported(root int32) {
	for i := root; i != 0; i = s.after(i, root) {
		s.touch(i)
		s.log.Note(nodelog.Jumped, int(i))
	}
}

// markReplaced notes a change that is more than a move.
func (s *Scene) markReplaced(i int32) { s.log.Note(nodelog.Replaced, int(i)) }

// touch notes a move.
func (s *Scene) touch(i int32) { s.log.Note(nodelog.Placed, int(i)) }
