package gpuscene

import (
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
	users  int // The submeshes that have it.
}

// Transmits reports whether light passes through the material.
func (m *Material) Transmits() bool { return transmits(&m.Material) }

// requestMaterial adds what a material needs unless the world has it, and returns it as the world will see it.
func (w *Scene) requestMaterial(wanted *requests, source *scene.Material) *scene.Material {
	if m := w.materials[source]; m != nil {
		return &m.Material
	}
	wanted.addTextures(source, w.limits)
	return source
}

func (w *Scene) acquireMaterial(hold *References, source *scene.Material) (m *Material, err error) {
	if m = w.materials[source]; m == nil {
		m = &Material{source: source, index: uint32(w.materialTable.add(spirv.Material{}))}
		w.materials[source], w.materialAt[m.index], err = m, m, w.updateMaterial(m, hold, source)
	}
	m.users++
	return m, err
}

// updateMaterial makes a material a copy of another, whose textures are held.
func (w *Scene) updateMaterial(m *Material, hold *References, like *scene.Material) (err error) {
	defer w.releaseTextures(m.held)
	m.Material, m.key, m.held = *like, batchKeyOf(like), [spirv.Maps]*texture{}
	if like.Hair != nil {
		m.Hair = new(*like.Hair)
	}
	w.publishCopy(m, new(m.Material))
	packed := packMaterial(like)
	for slot, source := range mapsOf(like) {
		if source.Image == nil {
			continue
		}
		m.held[slot] = take[*texture](hold, w.limits.key(like, slot, source))
		if packed.Textures[slot], err = w.device.TextureIndex(m.held[slot].image, w.limits.sampler(source.Sampler)); err != nil {
			return err
		}
	}
	w.materialTable.set(int(m.index), packed)
	return CheckShader(like)
}

// updateMaterials takes in new limits on textures, or with fromSource what the host has changed.
func (w *Scene) updateMaterials(materials []*Material, fromSource bool) error {
	like := func(m *Material) *scene.Material {
		if fromSource {
			return m.source
		}
		return &m.Material
	}
	var wanted requests
	for _, m := range materials {
		wanted.addTextures(like(m), w.limits)
	}
	hold, err := w.load(wanted)
	if err != nil {
		return err
	}
	defer hold.Release()
	var rekeyed map[*Material]bool
	for _, m := range materials {
		key := m.key
		if err := w.updateMaterial(m, hold, like(m)); err != nil {
			return err
		} else if m.key != key {
			put(&rekeyed, m, true)
		}
	}
	if w.Changed = true; rekeyed != nil {
		w.rebatch(rekeyed)
		w.skyDomes.current = false
	}
	return nil
}

func (w *Scene) releaseMaterial(m *Material) {
	if m.users--; m.users == 0 {
		w.releaseTextures(m.held)
		w.materialTable.remove(int(m.index))
		delete(w.materials, m.source)
		delete(w.materialAt, m.index)
		w.publishCopy(m, nil)
	}
}

func (w *Scene) releaseTextures(held [spirv.Maps]*texture) {
	for _, t := range held {
		if t != nil {
			w.assets.release(t)
		}
	}
}
