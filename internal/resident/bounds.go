package resident

import "github.com/keel/keel/scene"

// survey finds the world's bounds again after something has left it, a few nodes in each frame.
type survey struct {
	due, running bool
	next         int
	found        scene.Box
}

const surveyedPerFrame = 4096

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
	if w.survey.running {
		w.survey.found = w.survey.found.Union(b)
	}
}

// loosen notes that Bounds may be larger than they need be.
func (w *World) loosen() { w.survey.due = true }

func (w *World) tighten() {
	s := &w.survey
	if s.due && !s.running {
		*s = survey{running: true}
	}
	if !s.running {
		return
	}
	for end := min(s.next+surveyedPerFrame, len(w.nodes)); s.next < end; s.next++ {
		s.found = s.found.Union(w.boxOf(s.next))
	}
	if s.next == len(w.nodes) {
		w.Bounds, s.running = s.found, false
	}
}
