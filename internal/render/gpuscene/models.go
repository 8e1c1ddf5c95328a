package gpuscene

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/cpu"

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

// model is a mesh that some of a scene's nodes have, in its own materials or in another.
type model struct {
	modelKey
	*family
	submeshes []submesh
	// Rays meet the triangles of traced, or for a deformed instance those of twin, which has the same primitives.
	// Either is the model itself, unless it has an override. So another material needs no other tree.
	traced, twin *model
	// packedOverride is that of its instances' appearances.
	packedOverride uint32

	bounds    scene.Box
	vertices  int
	morphs    int
	skinnable bool
	cached    bool
	weights   []float32
	reach     float32 // How far its instances sway as a crowd.
	// unlit says that all its materials are. Domes then lists its instances, unless they have been too many to be a sky.
	unlit bool
	domes []int
	// hollow counts once it has been surveyed, as a sky dome.
	hollow, surveyed bool

	_     cpu.CacheLinePad // Workers write these while others read the rest.
	users atomic.Int32     // Its instances.
	used  atomic.Uint32    // A recent tick in which it had some, or a model that it lends triangles to had.
}

func (m *model) count(instances int32, tick uint32) {
	m.users.Add(instances)
	m.used.Store(tick)
}

// submesh is one of its primitives, other than an empty one.
type submesh struct {
	primitive *primitive
	*shape
	material *Material
	index    int        // In the device's table.
	sway     spirv.Sway // Zero unless its family is numerous.
	runs     [2]*run    // For its instances as they are, and mirrored.
}

func (p *submesh) packed() spirv.Submesh {
	packed := p.Submesh
	packed.Material, packed.Sway = p.material.index, p.sway
	return packed
}

// primitiveKey is for one of the model's, with the materials as the scene has them.
func (sc *Scene) primitiveKey(key modelKey, i int) primitiveKey {
	return primitiveKeyOf(key.source, i, needsUnder(sc.copyOf(materialOf(&key.source.Primitives[i])), sc.copyOf(key.override)), sc.mostTriangles)
}

// requestModel adds what a mesh needs that the scene lacks.
func (sc *Scene) requestModel(wanted *requests, key modelKey) {
	for i := range key.source.Primitives {
		if wanted.add(sc.primitiveKey(key, i), key.source.Name); sc.materials[key.materialOf(i)] == nil {
			wanted.addTextures(key.materialOf(i), sc.limits)
		}
	}
}

func (sc *Scene) addModel(refs *References, key modelKey) error {
	m, mesh := &model{modelKey: key, family: sc.familyOf(key.source)}, key.source
	if m.models = append(m.models, m); len(m.models) > 1 && !m.listed {
		m.listed, sc.varied = true, append(sc.varied, m.family)
	}
	sc.models[key], sc.skyDomes.current = m, false
	for i := range mesh.Primitives {
		if len(mesh.Primitives[i].Indices) == 0 {
			continue
		}
		material, err := sc.acquireMaterial(refs, key.materialOf(i))
		p := submesh{primitive: take[*primitive](refs, sc.primitiveKey(key, i)), material: material}
		p.index = sc.submeshes.add(spirv.Submesh{})
		if m.submeshes = append(m.submeshes, p); err != nil {
			return err
		}
	}
	sc.measure(m)
	sc.classify(m)
	sc.setSway(m)
	m.chooseTrees()
	return nil
}

// classify follows the keys of a model's materials, while it has no cluster groups.
func (sc *Scene) classify(m *model) {
	m.unlit = true
	for i := range m.submeshes {
		p := &m.submeshes[i]
		was := p.runs
		p.runs, m.unlit = [...]*run{sc.acquireRun(p, false), sc.acquireRun(p, true)}, m.unlit && p.material.Unlit
		if sc.releaseRuns(was); m.override != nil {
			m.packedOverride = (p.material.index+1)<<spirv.OverrideShift | p.material.key.Flags
		}
	}
}

func (m *model) chooseTrees() {
	if m.traced, m.twin = m, m; m.override == nil {
		return
	}
	if k := slices.IndexFunc(m.models, func(other *model) bool { return other.twin == other && m.sharesPrimitives(other) }); k >= 0 {
		m.twin = m.models[k]
	}
	if k := slices.IndexFunc(m.models, func(other *model) bool { return other.traced == other && other.servesRaysOf(m) }); k >= 0 {
		m.traced = m.models[k]
	}
}

func (m *model) sharesPrimitives(other *model) bool {
	return slices.EqualFunc(m.submeshes, other.submeshes, func(a, b submesh) bool { return a.primitive == b.primitive })
}

// servesRaysOf reports whether its vertices have all that rays read for another's materials.
func (m *model) servesRaysOf(other *model) bool {
	return slices.EqualFunc(m.submeshes, other.submeshes, func(a, b submesh) bool {
		return a.primitive == b.primitive || a.primitive.needs.Cover(rayNeedsOf(b.material.source))
	})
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

func (sc *Scene) dropModel(m *model) {
	if sc.models[m.modelKey] == m {
		delete(sc.models, m.modelKey)
	}
	sc.skyDomes.current, sc.ownersGone, m.reach = false, true, 0
	for _, p := range m.submeshes {
		sc.submeshes.remove(p.index)
		sc.releaseRuns(p.runs)
		sc.releaseMaterial(p.material)
		sc.assets.release(p.primitive)
	}
}
