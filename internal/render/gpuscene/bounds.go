package gpuscene

import (
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// boundsRefit finds the world's bounds again, a few nodes in each frame.
type boundsRefit struct {
	due, running need
	next         int
	found        scene.Box
}

// need is the reason for a survey, and the nodes that it takes in a frame.
type need int

const (
	// afterMoves shrinks only bounds that are far too large, since a change redraws the cascades.
	afterMoves need = 128
	afterLoss  need = 4096
)

// boxOf returns the box around an instance, which is empty if it is hidden.
func (w *Scene) boxOf(i int) scene.Box {
	switch n := &w.nodes[i]; {
	case n.model == nil || n.hidden:
		return scene.Box{}
	case n.dynamic != nil:
		return n.dynamic.box
	default:
		return vecmath.Transformed(n.model.bounds, &w.instances.items[i].ToWorld)
	}
}

// invalidate notes that every shadow is out of date where an instance is.
func (w *Scene) invalidate(i int) {
	box := w.boxOf(i)
	w.Invalidated = w.Invalidated.Union(box)
	w.enclose(box)
}

func (w *Scene) enclose(b scene.Box) {
	w.Bounds = w.Bounds.Union(b)
	if w.refit.running != 0 {
		w.refit.found = w.refit.found.Union(b)
	}
}

// loosen notes that Bounds may be larger than they need be.
func (w *Scene) loosen(why need) { w.refit.due = max(w.refit.due, why) }

func (w *Scene) tighten() {
	s := &w.refit
	if s.due > s.running {
		*s = boundsRefit{running: s.due}
	}
	if s.running == 0 {
		return
	}
	for end := min(s.next+int(s.running), len(w.nodes)); s.next < end; s.next++ {
		s.found = s.found.Union(w.boxOf(s.next))
	}
	if s.next < len(w.nodes) {
		return
	}
	if s.running == afterLoss || s.found.Radius() < w.Bounds.Radius()/2 {
		w.Bounds = s.found
	}
	s.running = 0
}
