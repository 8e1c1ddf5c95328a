package gpuscene

import "github.com/keel/keel/scene"

// followAnimatedMaterials takes in what clips have changed. That is mostly factors alone, which
// need no loading and no allocation.
func (sc *Scene) followAnimatedMaterials() error {
	var edited map[*scene.Material]bool
	sc.animatedMaterials = sc.source.MaterialChanges(sc.animatedMaterials[:0], sc.revision)
	for _, source := range sc.animatedMaterials {
		switch m := sc.materials[source]; {
		case m == nil:
		case m.differsOnlyInFactors(source):
			sc.updateFactors(m)
		default:
			put(&edited, source, true)
		}
	}
	return sc.followMaterials(edited)
}

func (m *Material) differsOnlyInFactors(other *scene.Material) bool {
	own, others := mapsOf(&m.Material), mapsOf(other)
	for slot := range own {
		if own[slot].Transform = others[slot].Transform; own[slot] != others[slot] {
			return false
		}
	}
	return m.key == batchKeyOf(other) && needsOf(&m.Material) == needsOf(other) && NeedsLobeShaders(&m.Material) == NeedsLobeShaders(other) &&
		m.AlphaMode == other.AlphaMode && m.Sway == other.Sway && m.TextureGroup == other.TextureGroup
}

// updateFactors keeps the textures, even a cut-out's, whose mips were made for its earlier cutoff.
func (sc *Scene) updateFactors(m *Material) {
	if !sameHoles(&m.Material, m.source) {
		sc.invalidateAll()
	}
	emitted, emissive := m.emits(), m.Emissive
	hair := m.Hair // The scene's own copy, which no clip changes.
	m.Material = *m.source
	m.Hair, m.edited = hair, sc.Tick
	packed := packMaterial(&m.Material)
	packed.Textures = sc.materialTable.items[m.index].Textures
	sc.materialTable.set(int(m.index), packed)
	sc.Changed = true
	sc.materialsEdited = sc.materialsEdited || m.emits() != emitted
	sc.emissionChanged = sc.emissionChanged || m.Emissive != emissive
}

func sameHoles(a, b *scene.Material) bool {
	return a.AlphaMode == scene.AlphaOpaque ||
		a.Shader == nil && a.BaseColor[3] == b.BaseColor[3] && a.AlphaCutoff == b.AlphaCutoff && a.BaseColorMap == b.BaseColorMap
}
