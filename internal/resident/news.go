package resident

import (
	"image"
	"slices"

	"github.com/keel/keel/scene"
)

// readNews follows the edits of what the world shows. For one that it cannot, it has it all made again.
func (w *World) readNews() error {
	w.library.mu.Lock()
	news := w.news
	w.news = edits{}
	w.library.mu.Unlock()

	var materials []*Material
	for source := range news.materials {
		if m := w.materials[source]; m != nil && needsOf(source) != needsOf(&m.Material) {
			w.source = nil
		} else if m != nil {
			materials, w.breeze.restyled = append(materials, m), w.breeze.restyled || m.Sway != source.Sway
		}
		w.Decals.forget(w, source)
	}
	for source, anew := range news.meshes {
		if m := w.models[source]; m != nil && (anew || !m.matchesSource()) {
			w.source = nil
		} else if m != nil {
			w.remeasure(m)
		}
	}
	if len(news.images) > 0 {
		w.noteImages(news.images)
	}
	if len(materials) == 0 || w.source == nil {
		return nil
	}
	if slices.ContainsFunc(materials, func(m *Material) bool { return !castsAlike(&m.Material, m.source) }) {
		w.disturbAll()
	}
	return w.redress(materials, true)
}

func castsAlike(a, b *scene.Material) bool {
	return a.AlphaMode == scene.AlphaOpaque && b.AlphaMode == scene.AlphaOpaque && a.DoubleSided == b.DoubleSided && transmits(a) == transmits(b)
}

func (w *World) noteImages(edited map[*image.NRGBA]image.Rectangle) {
	isEdited := func(t *texture) bool { return t != nil && !edited[t.source].Empty() }
	for _, m := range w.materials {
		if slices.ContainsFunc(m.held[:], isEdited) {
			if w.Changed = true; m.AlphaMode != scene.AlphaOpaque {
				w.disturbAll()
			}
		}
	}
}

// matchesSource reports whether the mesh still has the model's materials, on as many primitives.
func (m *model) matchesSource() bool {
	parts := m.parts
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
func (w *World) remeasure(m *model) {
	instances := w.instancesOf(m)
	for _, i := range instances {
		w.disturb(i)
	}
	w.measure(m)
	for _, i := range instances {
		if a := w.nodes[i].actor; a.deformed() {
			w.copyParts(a)
		} else if a != nil {
			a.fresh = true
		}
		w.disturb(i)
	}
	w.Changed = true
}

// instancesOf finds a model's instances by the jobs of its first part.
func (w *World) instancesOf(m *model) (instances []int) {
	for _, mirrored := range [...]bool{false, true} {
		if len(m.parts) == 0 {
			break
		}
		if b := w.binsByKey[m.parts[0].binKey(mirrored)]; b != nil {
			for _, job := range b.jobs.items {
				if job.Instance != 0 && job.FirstCluster == 0 && w.nodes[job.Instance].model == m {
					instances = append(instances, int(job.Instance))
				}
			}
		}
	}
	return instances
}
