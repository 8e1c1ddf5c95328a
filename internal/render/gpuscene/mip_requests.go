package gpuscene

import (
	"cmp"
	"encoding/binary"

	"github.com/keel/keel/internal/data/residency"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// mipRequests is the counts in which a scene's shaders say what they sample, as shaders/mip_requests.glsl explains.
type mipRequests struct {
	counts *gpu.Buffer
	// A frame's counts are read two frames later, when it is known to be over.
	copies [3]requestsCopy
	frame  int
}

type requestsCopy struct {
	*gpu.Buffer
	share  float32 // That of the picture which one sample stands for. Zero means that it holds none.
	serial int     // Later images are not in it.
	done   uint64  // On the graphics queue's timeline.
}

const requestBytes = spirv.MipBins * wordBytes // For each image.

func (r *mipRequests) retire(device *gpu.Device) {
	device.Retire(r.counts)
	for _, c := range r.copies {
		device.Retire(c.Buffer)
	}
	*r = mipRequests{}
}

// reserve makes room for the counts of so many images.
func (r *mipRequests) reserve(device *gpu.Device, images int) error {
	before := r.counts
	if err := device.Reserve(&r.counts, "the requests for mips", gpu.StorageRead|gpu.StorageWrite|gpu.CopySource, images*requestBytes); err != nil || r.counts == before {
		return err
	}
	return r.clear(device)
}

func (r *mipRequests) clear(device *gpu.Device) error {
	return device.Setup(func(c *gpu.Commands) {
		c.Fence()
		c.Fill(r.counts, 0)
	})
}

// MipRequests returns the address of the counts, or zero unless the scene streams.
func (sc *Scene) MipRequests() gpu.Address {
	if !sc.Streams {
		return gpu.Address{}
	}
	return sc.requests.counts.Address
}

// CollectRequests follows a frame in which each sample stood for a share of the picture.
func (sc *Scene) CollectRequests(share float32) error {
	r := &sc.requests
	r.frame++
	to := &r.copies[r.frame%len(r.copies)]
	if err := sc.device.ReserveAs(&to.Buffer, gpu.BufferDesc{Name: "the requests for mips", Bytes: r.counts.Bytes, Location: gpu.Readback}); err != nil {
		return err
	}
	err := sc.device.Setup(func(c *gpu.Commands) {
		c.ReadBack(to.Buffer, r.counts, r.counts.Bytes)
		c.Fence()
		c.Fill(r.counts, 0)
	})
	if err = cmp.Or(err, sc.device.Send()); err == nil {
		to.share, to.serial, to.done = share, sc.mipSerial, sc.device.Submitted(gpu.Graphics)
	}
	return err
}

// noteRequests tells the textures what the frame of so many collections ago sampled.
func (sc *Scene) noteRequests(age int) error {
	r := &sc.requests
	from := &r.copies[(r.frame+len(r.copies)-age)%len(r.copies)]
	if from.share == 0 {
		return nil
	}
	if err := sc.device.WaitFor(from.done); err != nil {
		return err
	}
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	for _, t := range sc.assets.streaming.all {
		var samples [residency.MaxLevels]float32
		if t.index != 0 && t.serial <= from.serial && t.Tail() > 0 {
			counts := from.Mapped[t.index*requestBytes:][:requestBytes]
			for bin := range min(spirv.MipBins, t.Tail()-t.Top+spirv.MipBinOfTop) {
				count := float32(binary.LittleEndian.Uint32(counts[bin*wordBytes:]))
				samples[max(t.Top+bin-spirv.MipBinOfTop, 0)] += count * from.share / spirv.MipWeights
			}
		}
		t.Note(&samples)
	}
	from.share = 0
	return nil
}

// Stream moves the textures toward the mips that recent frames sampled. If it waits, they get there
// before this frame, whatever the timing.
func (sc *Scene) Stream(waits bool) error {
	if err := sc.noteRequests(1); err != nil {
		return err
	}
	sc.assets.stepFades(waits)
	if waits {
		return sc.settle(false)
	}
	sc.assets.advance(sc.device)
	return sc.followMips()
}

// Survey is Stream for a frame that is unlike the last. It gives the textures what a trial frame
// samples, which draw must collect. Their mips then depend on nothing earlier, unless scenes share them.
func (sc *Scene) Survey(draw func() error) error {
	for i := range sc.requests.copies {
		sc.requests.copies[i].share = 0
	}
	if err := sc.requests.clear(sc.device); err != nil {
		return err
	}
	if err := draw(); err != nil {
		return err
	}
	a := sc.assets
	a.mu.Lock()
	alone := len(a.scenes) == 1
	for i := 0; alone && i < len(a.streaming.all); i++ {
		a.streaming.all[i].Forget()
	}
	a.mu.Unlock()
	if err := sc.noteRequests(0); err != nil {
		return err
	}
	a.stepFades(true)
	return sc.settle(alone)
}

func (sc *Scene) settle(afresh bool) error {
	sc.stopDrawing()
	if err := sc.assets.settle(&sc.loader, afresh); err != nil {
		return err
	}
	return sc.followMips()
}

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
		sc.Decals.revision, sc.Retextured = -1, true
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

// TextureWarning says why the textures are not as the budget would have them, or is empty.
func (sc *Scene) TextureWarning() string {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	if sc.assets.streaming.overBudget {
		return "textures are over their budget with only their smallest mips; raise texture-memory-mib, or free some of the device's memory"
	}
	return sc.assets.streaming.warning
}
