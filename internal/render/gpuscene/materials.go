package gpuscene

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// Material is a copy of a scene's material.
type Material struct {
	scene.Material

	index  uint32 // Its place in the device's table.
	key    BatchKey
	source *scene.Material
	held   [spirv.Maps]*texture
	users  int    // The submeshes that have it.
	edited uint32 // The tick in which it, or one of its images, last changed.
}

// Transmits reports whether light passes through the material.
func (m *Material) Transmits() bool { return transmits(&m.Material) }

// copyOf returns a material as the scene sees it, or will.
func (sc *Scene) copyOf(source *scene.Material) *scene.Material {
	if m := sc.materials[source]; m != nil {
		return &m.Material
	}
	return source
}

func (sc *Scene) acquireMaterial(refs *References, source *scene.Material) (m *Material, err error) {
	if m = sc.materials[source]; m == nil {
		m = &Material{source: source, index: uint32(sc.materialTable.add(spirv.Material{}))}
		sc.materials[source], sc.materialAt[m.index], err = m, m, sc.updateMaterial(m, refs, source)
	}
	m.users++
	return m, err
}

// updateMaterial makes a material a copy of another, whose textures are held.
func (sc *Scene) updateMaterial(m *Material, refs *References, like *scene.Material) (err error) {
	defer sc.releaseTextures(m.held)
	m.Material, m.key, m.held, m.edited = *like, batchKeyOf(like), [spirv.Maps]*texture{}, sc.Tick
	if like.Hair != nil {
		m.Hair = new(*like.Hair)
	}
	sc.publishCopy(m, new(m.Material))
	packed := packMaterial(like)
	for slot, source := range mapsOf(like) {
		if source.Image == nil {
			continue
		}
		m.held[slot] = take[*texture](refs, sc.limits.key(like, slot, source))
		if packed.Textures[slot], err = sc.useTexture(m.held[slot], sc.limits.sampler(source.Sampler), slot == spirv.MapBaseColor && m.key.Cutout()); err != nil {
			return err
		}
	}
	sc.materialTable.set(int(m.index), packed)
	return cmp.Or(CheckShader(like), sc.admitLobes(like))
}

// updateMaterials takes in new limits on textures, or with fromSource what the host has changed.
func (sc *Scene) updateMaterials(materials []*Material, fromSource bool) error {
	like := func(m *Material) *scene.Material {
		if fromSource {
			return m.source
		}
		return &m.Material
	}
	var wanted requests
	for _, m := range materials {
		wanted.addTextures(like(m), sc.limits)
	}
	refs, err := sc.load(wanted)
	if err != nil {
		return err
	}
	defer refs.Release()
	var rekeyed map[*Material]bool
	for _, m := range materials {
		key := m.key
		if err := sc.updateMaterial(m, refs, like(m)); err != nil {
			return err
		} else if m.key != key {
			put(&rekeyed, m, true)
		}
	}
	if sc.Changed, sc.materialsEdited = true, true; rekeyed != nil {
		sc.rebatch(rekeyed)
		sc.skyDomes.current = false
	}
	return nil
}

func (sc *Scene) releaseMaterial(m *Material) {
	if m.users--; m.users == 0 {
		sc.releaseTextures(m.held)
		sc.materialTable.remove(int(m.index))
		delete(sc.materials, m.source)
		delete(sc.materialAt, m.index)
		sc.publishCopy(m, nil)
	}
}

func (sc *Scene) releaseTextures(held [spirv.Maps]*texture) {
	for _, t := range held {
		if t != nil {
			sc.assets.release(t)
		}
	}
}
