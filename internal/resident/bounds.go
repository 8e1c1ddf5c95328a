package resident

import "github.com/keel/keel/scene"

// survey finds the world's bounds again, a few nodes in each frame.
type survey struct {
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
func (w *World) boxOf(i int) scene.Box {
	switch n := &w.nodes[i]; {
	case n.model == nil || n.hidden:
		return scene.Box{}
	case n.actor != nil:
		return n.actor.box
	default:
		return placed(n.model.bounds, &w.instances.items[i].ToWorld)
	}
}

// disturb notes that every shadow is out of date where an instance is.
func (w *World) disturb(i int) {
	box := w.boxOf(i)
	w.Disturbed = w.Disturbed.Union(box)
	w.enclose(box)
}

func (w *World) enclose(b scene.Box) {
	w.Bounds = w.Bounds.Union(b)
	if w.survey.running != 0 {
		w.survey.found = w.survey.found.Union(b)
	}
}

// loosen notes that Bounds may be larger than they need be.
func (w *World) loosen(why need) { w.survey.due = max(w.survey.due, why) }

func (w *World) tighten() {
	s := &w.survey
	if s.due > s.running {
		*s = survey{running: s.due}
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
