package gpuscene

import (
	"bytes"
	"sync/atomic"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Material is a copy of a scene's material, and what a draw binds for it.
type Material struct {
	scene.Material
	// Index is its place in World.Materials.
	Index uint32
	// Model is the shading model that it asks for.
	Model gbuffer.ShadingModel
	// Plain says that it can be drawn by a shader that knows only spirv.PlainMaps.
	Plain bool
	// Textures are its maps, in the order of their bindings.
	Textures [spirv.Maps]gpu.Binding

	source *scene.Material
	held   [spirv.Maps]*texture
	users  int           // The number that have it.
	moved  atomic.Uint32 // The latest tick in which one of those moved.
}

// Transmits reports whether light passes through the material.
func (m *Material) Transmits() bool { return transmits(&m.Material) }

// Moving reports whether any surface with a material is not where it was in the last frame.
func (w *Scene) Moving(m *Material) bool { return m.moved.Load() == w.Tick }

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
		m = &Material{source: source, Index: uint32(w.materialTable.add(spirv.Material{}))}
		w.materials[source], err = m, w.updateMaterial(m, hold, source)
	}
	m.users++
	return m, err
}

// updateMaterial makes a material a copy of another, whose textures are held.
func (w *Scene) updateMaterial(m *Material, hold *References, like *scene.Material) (err error) {
	defer w.releaseTextures(m.held)
	m.Material, m.Model, m.held = *like, modelOf(like), [spirv.Maps]*texture{}
	packed := packMaterial(like)
	w.materialTable.set(int(m.Index), packed)
	m.Plain = packed.Present&^spirv.PlainMaps == 0 && packed.Transformed == 0 && !like.SpecularGlossiness
	if like.Hair != nil {
		m.Hair = new(*like.Hair)
	}
	w.publishCopy(m, new(m.Material))
	for slot, source := range mapsOf(like) {
		if m.Textures[slot] = w.blanks[srgbMaps>>slot&1]; source.Image == nil {
			continue
		}
		m.held[slot] = take[*texture](hold, w.limits.key(like, slot, source))
		m.Textures[slot].Image = m.held[slot].image
		if m.Textures[slot].Sampler, err = w.device.Sampler(w.limits.sampler(source.Sampler)); err != nil {
			return err
		}
	}
	w.bindLightmap(m)
	return nil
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
	for _, m := range materials {
		if err := w.updateMaterial(m, hold, like(m)); err != nil {
			return err
		}
	}
	w.batchesChanged, w.Changed = true, true
	return nil
}

func (w *Scene) releaseMaterial(m *Material) {
	if m.users--; m.users == 0 {
		w.releaseTextures(m.held)
		w.materialTable.remove(int(m.Index))
		delete(w.materials, m.source)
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

// makeBlanks makes what stands in for absent maps: one for data, and one for colour. They are like
// most real ones in format, mips and sampler, since lavapipe compiles a shader again for each mix of those.
func (w *Scene) makeBlanks() (err error) {
	white := bytes.Repeat([]byte{255}, 4*2*2)
	for i := range w.blanks {
		desc := gpu.ImageDesc{Name: "an absent map", Format: formatOf(i == 1), Width: 2, Height: 2, Shared: true}
		if w.blanks[i].Image, err = w.device.NewTexture(desc, [][]byte{white, white[:4]}); err != nil {
			return err
		}
		if w.blanks[i].Sampler, err = w.device.Sampler(gpu.SamplerDesc{}); err != nil {
			return err
		}
	}
	return nil
}
