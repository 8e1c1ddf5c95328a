package gpuscene

import (
	"cmp"
	"iter"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// modelKey is a mesh, and the material that takes the place of its own, or nil.
type modelKey struct {
	source   *scene.Mesh
	override *scene.Material
}

func (k modelKey) materialOf(primitive int) *scene.Material {
	return cmp.Or(k.override, materialOf(&k.source.Primitives[primitive]))
}

// Primitives yields a scene's, once for each material that they are drawn with, which they then have.
func Primitives(s *scene.Scene) iter.Seq[*scene.Primitive] {
	return func(yield func(*scene.Primitive) bool) {
		seen := map[modelKey]bool{}
		for id, n := range s.Nodes() {
			key := modelKey{n.Mesh, s.Inherited(id).Appearance.Material}
			for i := 0; n.Mesh != nil && !seen[key] && i < len(n.Mesh.Primitives); i++ {
				p := n.Mesh.Primitives[i]
				if p.Material = key.materialOf(i); !yield(&p) {
					return
				}
			}
			seen[key] = true
		}
	}
}

// model is a mesh that some of a scene's nodes have.
type model struct {
	modelKey
	originals *References // With an override, what the device had of the mesh as it is, so that going back loads nothing.
	submeshes []submesh
	instances []int
	serial    int // Orders the models by age.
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
	// numerous says that it has had too many instances to deform each for the wind. Reach is then how far they sway.
	numerous bool
	reach    float32
}

// submesh is one of its primitives, other than an empty one.
type submesh struct {
	primitive *primitive
	*shape
	material *Material
	index    int        // In the device's table.
	sway     spirv.Sway // Zero unless its model is numerous.
	// batches are those that its instances were last put in, as they are and mirrored.
	batches [2]*Batch
}

func (p *submesh) packed() spirv.Submesh {
	packed := p.Submesh
	packed.Material, packed.Sway = p.material.index, p.sway
	return packed
}

// requestModel adds what a mesh needs that the scene lacks.
func (sc *Scene) requestModel(wanted *requests, key modelKey) {
	for i := range key.source.Primitives {
		wanted.addPrimitive(key.source, i, sc.requestMaterial(wanted, key.materialOf(i)), sc.mostTriangles)
	}
}

func (sc *Scene) referenceOriginals(mesh *scene.Mesh) *References {
	var wanted requests
	for i := range mesh.Primitives {
		material := materialOf(&mesh.Primitives[i])
		wanted.addPrimitive(mesh, i, material, sc.mostTriangles)
		wanted.addTextures(material, sc.limits)
	}
	refs := &References{assets: sc.assets, byKey: map[assetKey]asset{}}
	sc.assets.referencePresent(refs, wanted.order)
	return refs
}

func (sc *Scene) addModel(refs *References, key modelKey) error {
	m, mesh := &model{modelKey: key, serial: sc.modelSerial}, key.source
	if key.override != nil {
		m.originals = sc.referenceOriginals(mesh)
	}
	sc.models[key], sc.modelSerial, sc.skyDomes.current = m, sc.modelSerial+1, false
	for i := range mesh.Primitives {
		if len(mesh.Primitives[i].Indices) == 0 {
			continue
		}
		material, err := sc.acquireMaterial(refs, key.materialOf(i))
		p := submesh{primitive: take[*primitive](refs, primitiveKeyOf(mesh, i, &material.Material, sc.mostTriangles)), material: material}
		p.index = sc.submeshes.add(spirv.Submesh{})
		if m.submeshes = append(m.submeshes, p); err != nil {
			return err
		}
	}
	sc.measure(m)
	return nil
}

func (sc *Scene) shapeOf(p *primitive) *shape {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	return p.shape
}

// measure takes in the present shapes of a model's primitives.
func (sc *Scene) measure(m *model) {
	m.bounds, m.vertices, m.weights = scene.Box{}, 0, append(m.weights[:0], m.source.Weights...)
	m.surveyed = false
	for i := range m.submeshes {
		p := &m.submeshes[i]
		p.shape = sc.shapeOf(p.primitive)
		sc.submeshes.set(p.index, p.packed())
		m.bounds, m.vertices = m.bounds.Union(p.rest), m.vertices+p.vertices
		m.morphs, m.skinnable = max(m.morphs, int(p.morphs)), m.skinnable || p.sets > 0
		sc.coarsened = sc.coarsened || p.coarsened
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

func (m *model) casts() bool {
	return slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.material.key.Casts() })
}

// noteMove may be called from several goroutines at once.
func (m *model) noteMove(tick uint32) {
	for i := range m.submeshes {
		for _, b := range m.submeshes[i].batches {
			if b != nil && b.moved.Load() != tick {
				b.moved.Store(tick)
			}
		}
	}
}

// dropUnusedModels comes last, so that a mesh which only passes from one node to another stays.
func (sc *Scene) dropUnusedModels() {
	for _, m := range sc.unused {
		if len(m.instances) == 0 && sc.models[m.modelKey] == m {
			sc.dropModel(m)
			delete(sc.models, m.modelKey)
		}
	}
	for _, m := range sc.outdated {
		sc.dropModel(m)
	}
	sc.unused, sc.outdated = slices.Delete(sc.unused, 0, len(sc.unused)), nil
}

func (sc *Scene) dropModel(m *model) {
	sc.skyDomes.current, sc.ownersGone = false, true
	for _, p := range m.submeshes {
		sc.submeshes.remove(p.index)
		sc.releaseMaterial(p.material)
		sc.assets.release(p.primitive)
	}
	if m.originals.Release(); m.capsules != nil {
		sc.assets.release(m.capsules)
	}
}
