package gpuscene

import (
	"image"
	"slices"

	"github.com/keel/keel/scene"
)

// pendingEdits is the edits that a scene has yet to follow.
type pendingEdits struct {
	edits
	age  int  // The frames that other scenes have drawn meanwhile.
	lost bool // Some were dropped, so anything may have changed.
}

// grow follows another scene's frame. It keeps a scene that is no longer drawn from holding on to
// all that is ever edited.
func (p *pendingEdits) grow() {
	const frames, things = 16, 256
	if p.age++; p.age > frames && len(p.meshes)+len(p.materials)+len(p.images)+len(p.decalImages) > things {
		*p = pendingEdits{lost: true}
	}
}

// followPendingEdits follows the edits of what the scene shows, unless a new source is to replace that.
func (sc *Scene) followPendingEdits(next *scene.Scene) error {
	sc.assets.mu.Lock()
	pending := sc.pending
	sc.pending.edits, sc.pending.age, sc.pending.lost = edits{}, 0, false
	sc.assets.mu.Unlock()

	sc.followDecalEdits(&pending, next) // Their maps outlive a scene.
	if pending.lost {
		sc.source = nil
	}
	if next != sc.source {
		return nil
	}
	if len(pending.images) > 0 {
		sc.noteImages(pending.images)
	}
	if err := sc.followMeshes(pending.meshes); err != nil {
		return err
	}
	return sc.followMaterials(pending.materials)
}

func (sc *Scene) followMeshes(edited map[*scene.Mesh]bool) error {
	for mesh, reload := range edited {
		if f := sc.families[mesh]; f != nil && (reload || slices.ContainsFunc(f.models, func(m *model) bool { return !m.matchesSource() })) {
			sc.outdate(f)
		} else if f != nil {
			if err := sc.remeasure(f); err != nil {
				return err
			}
		}
	}
	return nil
}

func (sc *Scene) followMaterials(edited map[*scene.Material]bool) error {
	var materials []*Material
	for source := range edited {
		if m := sc.materials[source]; m != nil {
			materials, sc.Sway.materialChanged = append(materials, m), sc.Sway.materialChanged || m.Sway != source.Sway
		}
	}
	if len(materials) == 0 {
		return nil
	}
	if slices.ContainsFunc(materials, func(m *Material) bool { return !castsAlike(&m.Material, m.source) }) {
		sc.invalidateAll()
	}
	if slices.ContainsFunc(materials, func(m *Material) bool {
		return needsOf(m.source) != needsOf(&m.Material) || rayNeedsOf(m.source) != rayNeedsOf(&m.Material)
	}) {
		for _, f := range sc.familiesWith(func(m *model) bool { return m.needsOtherVertices(edited) }) {
			sc.outdate(f)
		}
	}
	return sc.updateMaterials(materials, true)
}

func (m *model) needsOtherVertices(edited map[*scene.Material]bool) bool {
	return edited[m.override] && !m.traced.servesRaysOf(m) || slices.ContainsFunc(m.submeshes, func(p submesh) bool {
		return edited[p.material.source] && !p.primitive.needs.suit(p.material.source, m.override != nil)
	})
}

func castsAlike(a, b *scene.Material) bool {
	return a.AlphaMode == scene.AlphaOpaque && b.AlphaMode == scene.AlphaOpaque && a.DoubleSided == b.DoubleSided && a.Unlit == b.Unlit && transmits(a) == transmits(b)
}

func (sc *Scene) noteImages(edited map[*image.NRGBA]image.Rectangle) {
	sc.Changed = sc.Changed || sc.hasCookie(edited)
	isEdited := func(t *texture) bool { return t != nil && !edited[t.source].Empty() }
	for _, m := range sc.materials {
		if slices.ContainsFunc(m.held[:], isEdited) {
			if sc.Changed, m.edited = true, sc.Tick; m.AlphaMode != scene.AlphaOpaque {
				sc.invalidateAll()
			}
		}
	}
}

// matchesSource reports whether the mesh still has the model's materials, on as many primitives.
func (m *model) matchesSource() bool {
	submeshes := m.submeshes
	for i := range m.source.Primitives {
		if p := &m.source.Primitives[i]; len(p.Indices) > 0 {
			if len(submeshes) == 0 || submeshes[0].material.source != m.materialOf(i) {
				return false
			}
			submeshes = submeshes[1:]
		}
	}
	return len(submeshes) == 0
}

// remeasure follows a mesh's new vertices.
func (sc *Scene) remeasure(f *family) error {
	for _, i := range f.members {
		sc.invalidate(i)
		sc.countClusters(i, -1)
	}
	for _, m := range f.models {
		sc.measure(m)
	}
	for _, i := range f.members {
		sc.countClusters(i, 1)
		dyn := sc.nodes[i].dynamic
		if dyn.deformed() {
			sc.copySubmeshes(dyn)
		} else if dyn != nil {
			dyn.fresh = true
		}
		if dyn != nil && dyn.caster != nil {
			dyn.caster.regrouped = true // It may have another number of capsules.
		}
		sc.invalidate(i)
	}
	if sc.Changed = true; f.capsules == nil {
		return nil
	}
	fitted, err := acquire[*capsules](sc, capsulesKey{f.mesh}, f.mesh.Name)
	if err == nil {
		sc.assets.release(f.capsules)
		f.capsules = fitted
	}
	return err
}
