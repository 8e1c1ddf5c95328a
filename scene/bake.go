package scene

import (
	"iter"

	"github.com/keel/keel/internal/data/lightmap"
)

// Bake is lighting that was worked out ahead of time for the nodes of one scene.
// Package asset/lighting makes one, and gives it to the scene.
type Bake lightmap.Sealed

// BakeDevice is a GPU that traces the paths of a bake. Package engine makes one, for package asset/lighting.
type BakeDevice lightmap.Device

// Stationary yields the nodes that a bake takes in, in the order of [NodeID.Index]. It leaves out
// those at or under a node that is hidden, is Movable, has Shadows of its own or is named by a clip,
// and those with a skin, morph targets, a cache or a light that bounces.
func (s *Scene) Stationary() iter.Seq2[NodeID, Node] {
	return func(yield func(NodeID, Node) bool) {
		moves := s.animated()
		for i := int32(0); s.slots != nil; {
			if i = s.after(i, 0); i == 0 {
				break
			}
			n := s.content(i)
			moves[i] = moves[i] || moves[s.slots[i].parent] || n.Hidden || n.Movable || n.Range.standsIn() || n.Shadows != 0
		}
		for id, n := range s.Nodes() {
			if !moves[id.index] && n.Skin == nil && !n.Mesh.deforms() && !n.Light.Bounce && !yield(id, n) {
				return
			}
		}
	}
}

// animated tells, by slot, which nodes some clip names.
func (s *Scene) animated() []bool {
	named := make([]bool, len(s.slots))
	name := func(id NodeID) {
		if s.has(id) {
			named[id.index] = true
		}
	}
	for _, clip := range s.Animations {
		for i := range clip.Tracks {
			name(clip.Tracks[i].Node)
		}
		for i := range clip.Properties {
			name(clip.Properties[i].target().node)
		}
	}
	for _, a := range s.animators {
		for i := range a.joints {
			name(a.joints[i].node)
		}
		for _, b := range a.properties.bindings {
			name(b.node)
		}
	}
	return named
}

func (m *Mesh) deforms() bool {
	for i := 0; m != nil && i < len(m.Primitives); i++ {
		if len(m.Primitives[i].Targets) > 0 || m.Primitives[i].Cache != nil {
			return true
		}
	}
	return false
}
