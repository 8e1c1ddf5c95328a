package gpuscene

import (
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// followJumps comes after the moves and the actors.
func (w *Scene) followJumps() {
	jumped, some := func(id scene.NodeID) bool { return w.source.Teleported(id, w.since) }, false
	for _, id := range w.changes {
		if !jumped(id) {
			continue
		}
		some = true
		if n := &w.nodes[id.Index()]; n.model != nil && n.dynamic == nil && !n.hidden && w.instances.items[id.Index()].Moved == w.Tick {
			w.Jumped = w.Jumped.Union(vecmath.Transformed(n.model.bounds, &w.instances.items[id.Index()].PreviousToWorld)).Union(w.boxOf(id.Index()))
		}
	}
	for i := 0; some && i < len(w.dynamics); i++ {
		if a := w.dynamics[i]; a.moved && (jumped(w.nodes[a.node].id) || a.skin != nil && slices.ContainsFunc(a.skin.Joints, jumped)) {
			w.Jumped = w.Jumped.Union(a.was).Union(a.box)
		}
	}
}
