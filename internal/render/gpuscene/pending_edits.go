package gpuscene

import (
	"image"
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// pendingEdits is the edits that a world has yet to follow.
type pendingEdits struct {
	edits
	age  int  // The frames that other worlds have drawn meanwhile.
	lost bool // Some were dropped, so anything may have changed.
}

// grow follows another world's frame. It keeps a world that is no longer drawn from holding on to
// all that is ever edited.
func (n *pendingEdits) grow() {
	const frames, things = 16, 256
	if n.age++; n.age > frames && len(n.meshes)+len(n.materials)+len(n.images)+len(n.decalImages) > things {
		*n = pendingEdits{lost: true}
	}
}

// followPendingEdits follows the edits of what the world shows, unless a new scene is to replace that.
func (w *Scene) followPendingEdits(next *scene.Scene) error {
	w.assets.mu.Lock()
	news := w.pending
	w.pending.edits, w.pending.age, w.pending.lost = edits{}, 0, false
	w.assets.mu.Unlock()

	w.followDecalEdits(&news, next) // Their maps outlive a scene.
	if news.lost {
		w.source = nil
	}
	if next != w.source {
		return nil
	}
	if len(news.images) > 0 {
		w.noteImages(news.images)
	}
	for source, anew := range news.meshes {
		if m := w.models[source]; m != nil && (anew || !m.matchesSource()) {
			w.outdate(m)
		} else if m != nil {
			if err := w.remeasure(m); err != nil {
				return err
			}
		}
	}
	return w.followMaterials(news.materials)
}

func (w *Scene) followMaterials(edited map[*scene.Material]bool) error {
	var materials []*Material
	for source := range edited {
		if m := w.materials[source]; m != nil {
			materials, w.Sway.materialChanged = append(materials, m), w.Sway.materialChanged || m.Sway != source.Sway
		}
	}
	if len(materials) == 0 {
		return nil
	}
	if slices.ContainsFunc(materials, func(m *Material) bool { return !castsAlike(&m.Material, m.source) }) {
		w.invalidateAll()
	}
	needsOther := func(m *Material) bool { return edited[m.source] && needsOf(m.source) != needsOf(&m.Material) }
	if slices.ContainsFunc(materials, needsOther) {
		for _, m := range w.models {
			if slices.ContainsFunc(m.submeshes, func(p submesh) bool { return needsOther(p.material) }) {
				w.outdate(m)
			}
		}
	}
	return w.updateMaterials(materials, true)
}

// outdate has a model's nodes take a new one. The old lasts until then, so that what the two share stays.
func (w *Scene) outdate(m *model) {
	delete(w.models, m.source)
	m.outdated, w.outdated, w.Changed = true, append(w.outdated, m), true
}

// replaceOutdated adds the nodes of outdated models to the changes that are more than a move.
func (w *Scene) replaceOutdated() {
	if len(w.outdated) == 0 {
		return
	}
	s := workerResult{was: vecmath.EmptyAABB, now: vecmath.EmptyAABB}
	for i := range w.nodes {
		if n := &w.nodes[i]; n.model != nil && n.model.outdated && w.source.OnlyMoved(n.id, w.since) {
			s.replaced = append(s.replaced, n.id)
		}
	}
	w.results = append(w.results, s)
}

func castsAlike(a, b *scene.Material) bool {
	return a.AlphaMode == scene.AlphaOpaque && b.AlphaMode == scene.AlphaOpaque && a.DoubleSided == b.DoubleSided && a.Unlit == b.Unlit && transmits(a) == transmits(b)
}

func (w *Scene) noteImages(edited map[*image.NRGBA]image.Rectangle) {
	isEdited := func(t *texture) bool { return t != nil && !edited[t.source].Empty() }
	for _, m := range w.materials {
		if slices.ContainsFunc(m.held[:], isEdited) {
			if w.Changed = true; m.AlphaMode != scene.AlphaOpaque {
				w.invalidateAll()
			}
		}
	}
}

// matchesSource reports whether the mesh still has the model's materials, on as many primitives.
func (m *model) matchesSource() bool {
	parts := m.submeshes
	for i := range m.source.Primitives {
		if p := &m.source.Primitives[i]; len(p.Indices) > 0 {
			if len(parts) == 0 || parts[0].material.source != materialOf(p) {
				return false
			}
			parts = parts[1:]
		}
	}
	return len(parts) == 0
}

// remeasure follows a model's new vertices.
func (w *Scene) remeasure(m *model) error {
	for _, i := range m.instances {
		w.invalidate(i)
	}
	w.measure(m)
	for _, i := range m.instances {
		a := w.nodes[i].dynamic
		if a.deformed() {
			w.copySubmeshes(a)
		} else if a != nil {
			a.fresh = true
		}
		if a != nil && a.caster != nil {
			a.caster.regrouped = true // It may have another number of capsules.
		}
		w.invalidate(i)
	}
	if w.Changed = true; m.capsules == nil {
		return nil
	}
	var wanted requests
	wanted.add(capsulesKey{m.source}, m.source.Name)
	hold, err := w.load(wanted)
	if err != nil {
		return err
	}
	defer hold.Release()
	w.assets.release(m.capsules)
	m.capsules = take[*capsules](hold, wanted.order[0])
	return nil
}
