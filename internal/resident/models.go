package resident

import (
	"slices"

	"github.com/keel/keel/scene"
)

// model is a mesh that some of a world's nodes have.
type model struct {
	source *scene.Mesh
	parts  []part
	nodes  int
	// outdated says that the mesh has changed too much to be followed.
	outdated bool

	bounds    scene.Box
	vertices  int
	morphs    int
	skinnable bool
	cached    bool
	weights   []float32
	capsules  *capsules // Nil until some node wants them.
	// hollow counts once it has been surveyed, as a sky dome.
	hollow, surveyed bool
}

// part is one of its primitives, other than an empty one.
type part struct {
	primitive *primitive
	*shape
	material *Material
	index    int // In World.Parts.
}

// wishModel adds what a mesh needs that the world lacks.
func (w *World) wishModel(wanted *wishes, mesh *scene.Mesh) {
	for i := range mesh.Primitives {
		wanted.addPrimitive(mesh, i, w.wishMaterial(wanted, materialOf(&mesh.Primitives[i])))
	}
}

func (w *World) addModel(hold *Hold, mesh *scene.Mesh) error {
	m := &model{source: mesh}
	w.models[mesh] = m
	for i := range mesh.Primitives {
		if len(mesh.Primitives[i].Indices) == 0 {
			continue
		}
		material, err := w.acquireMaterial(hold, materialOf(&mesh.Primitives[i]))
		p := part{primitive: take[*primitive](hold, primitiveRecipe{mesh, i, needsOf(&material.Material)}), material: material}
		p.index = w.parts.add(w.shapeOf(p.primitive).Part)
		if m.parts = append(m.parts, p); err != nil {
			return err
		}
	}
	w.measure(m)
	return nil
}

func (w *World) shapeOf(p *primitive) *shape {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	return p.shape
}

// measure takes in the present shapes of a model's primitives.
func (w *World) measure(m *model) {
	m.bounds, m.vertices, m.weights = scene.Box{}, 0, append(m.weights[:0], m.source.Weights...)
	m.surveyed = false
	for i := range m.parts {
		p := &m.parts[i]
		p.shape = w.shapeOf(p.primitive)
		w.parts.set(p.index, p.Part)
		m.bounds, m.vertices = m.bounds.Union(p.rest), m.vertices+p.primitive.vertices.count
		m.morphs, m.skinnable = max(m.morphs, int(p.morphs)), m.skinnable || p.sets > 0
		m.cached = m.cached || p.sweep != nil
	}
}

// skinOf returns the skin that deforms a node's mesh, if any does.
func (m *model) skinOf(n *scene.Node) *scene.Skin {
	if m == nil || !m.skinnable || n.Skin == nil || len(n.Skin.Joints) == 0 {
		return nil
	}
	return n.Skin
}

// noteMove may be called from several goroutines at once.
func (m *model) noteMove(tick uint32) {
	for i := range m.parts {
		if moved := &m.parts[i].material.moved; moved.Load() != tick {
			moved.Store(tick)
		}
	}
}

// dropUnusedModels comes last, so that a mesh which only passes from one node to another stays.
func (w *World) dropUnusedModels() {
	for _, m := range w.unused {
		if m.nodes == 0 && w.models[m.source] == m {
			w.dropModel(m)
			delete(w.models, m.source)
		}
	}
	for _, m := range w.outdated {
		w.dropModel(m)
	}
	w.unused, w.outdated = slices.Delete(w.unused, 0, len(w.unused)), nil
}

func (w *World) dropModel(m *model) {
	for _, p := range m.parts {
		w.parts.remove(p.index)
		w.releaseMaterial(p.material)
		w.library.release(p.primitive)
	}
	if m.capsules != nil {
		w.library.release(m.capsules)
	}
}
