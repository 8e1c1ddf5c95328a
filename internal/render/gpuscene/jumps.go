package gpuscene

import (
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// followJumps comes after the moves and the dynamic instances.
func (sc *Scene) followJumps() {
	jumped, some := func(id scene.NodeID) bool { return sc.source.Teleported(id, sc.since) }, false
	for _, id := range sc.changes {
		if !jumped(id) {
			continue
		}
		some = true
		if n := &sc.nodes[id.Index()]; n.model != nil && n.dynamic == nil && !n.hidden && sc.instances.items[id.Index()].Moved == sc.Tick {
			sc.Jumped = sc.Jumped.Union(vecmath.Transformed(n.model.bounds, &sc.instances.items[id.Index()].PreviousToWorld)).Union(sc.boxOf(id.Index()))
		}
	}
	for i := 0; some && i < len(sc.dynamics); i++ {
		if dyn := sc.dynamics[i]; dyn.moved && (jumped(sc.nodes[dyn.node].id) || dyn.skin != nil && slices.ContainsFunc(dyn.skin.Joints, jumped)) {
			sc.Jumped = sc.Jumped.Union(dyn.was).Union(dyn.box)
		}
	}
}
