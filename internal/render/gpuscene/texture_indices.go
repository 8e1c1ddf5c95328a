package gpuscene

import (
	"cmp"

	"github.com/keel/keel/internal/gpu"
)

// stepFades moves each fade on by a frame, or to its end.
func (a *Assets) stepFades(end bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := &a.streaming
	for _, t := range s.all {
		if t.fade > 0 {
			s.revision++
			if t.fade, t.changed = t.fade-1, s.revision; end {
				t.fade = 0
			}
		}
	}
}

// textureIndex returns the number by which shaders read a texture until it next changes. It needs the assets locked.
func (sc *Scene) textureIndex(t *texture, sampler gpu.SamplerDesc) (uint32, error) {
	if !sampler.NoMips {
		sampler.MinLevel = float32(t.fade) / fadeSteps
	}
	if drawn := sc.viewTextureOf(t); drawn != nil {
		index, err := sc.device.TextureIndex(drawn, sampler)
		sc.assets.streaming.indices = max(sc.assets.streaming.indices, int(index%gpu.MaxTextures)+1) // Shaders count its samples too.
		return index, err
	}
	index, err := sc.device.TextureIndex(t.chain.Image, sampler)
	if s := &sc.assets.streaming; err == nil && t.index == 0 {
		s.serial++
		t.index, t.serial = int(index%gpu.MaxTextures), s.serial
		s.indices = max(s.indices, t.index+1)
	}
	return index, err
}

// useTexture is textureIndex for a new user, which may cast shadows through its alpha.
func (sc *Scene) useTexture(t *texture, sampler gpu.SamplerDesc, cutout bool) (uint32, error) {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	t.Cutout, sc.NewTextures = t.Cutout || cutout, sc.NewTextures || t.serial == 0 && t.Tail() > 0
	return sc.textureIndex(t, sampler)
}

// chooseStreaming decides for a whole frame. A budget that is near the textures' size must not keep changing the shaders.
func (sc *Scene) chooseStreaming() {
	a := sc.assets
	a.mu.Lock()
	defer a.mu.Unlock()
	sc.Streams = a.streams() || sc.Streams && a.streaming.whole > a.budget(0)/8*7
}

// followMips points materials and decals at their textures' present images, and keeps those until the frame is drawn.
func (sc *Scene) followMips() error {
	a, s := sc.assets, &sc.assets.streaming
	a.mu.Lock()
	changed, recast, err := s.revision != sc.mipRevision, false, error(nil)
	if changed {
		recast, err = sc.repointMaterials()
	}
	if sc.drawing = true; err == nil {
		sc.mipRevision = s.revision
	}
	a.mu.Unlock()
	if recast {
		sc.invalidateAll()
	}
	if changed {
		sc.Decals.revision, sc.Retextured, sc.Displacement.Outdated = -1, true, true
		err = cmp.Or(err, sc.syncDecals())
	}
	if sc.materialTable.dirty { // Sync may have written the same materials just now.
		err = cmp.Or(err, sc.device.Setup((*gpu.Commands).Fence), sc.commitMaterials())
	}
	if err != nil || !sc.Streams {
		return err
	}
	a.mu.Lock()
	indices := s.indices
	sc.mipSerial = s.serial
	a.mu.Unlock()
	return sc.requests.reserve(sc.device, indices)
}

// repointMaterials needs the assets locked. It reports whether some cached shadows are out of date.
func (sc *Scene) repointMaterials() (recast bool, err error) {
	for _, m := range sc.materials {
		for slot, t := range m.held {
			if t == nil || t.changed <= sc.mipRevision {
				continue
			}
			index, err := sc.textureIndex(t, sc.limits.sampler(mapsOf(&m.Material)[slot].Sampler))
			if err != nil {
				return recast, err
			}
			sc.materialTable.items[m.index].Textures[slot] = index
			sc.materialTable.touch(int(m.index))
			recast = recast || m.key.Cutout() && t.recast > sc.mipRevision
		}
	}
	return recast, nil
}

func (sc *Scene) stopDrawing() {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	sc.drawing = false
}
