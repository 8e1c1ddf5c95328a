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
	ahead  requestsCopy // Those of the next shot.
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
	device.Retire(r.ahead.Buffer)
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
	defer sc.device.NoteFrame()
	return sc.collectInto(&r.copies[r.frame%len(r.copies)], share)
}

// CollectAhead is CollectRequests for a trial frame of the next shot. Its counts are taken in when they arrive.
func (sc *Scene) CollectAhead(share float32) error { return sc.collectInto(&sc.requests.ahead, share) }

// ForgetAhead lets the demand for that shot's mips fade, unless frames now sample them.
func (sc *Scene) ForgetAhead() {
	sc.requests.ahead.share = 0
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	for _, t := range sc.assets.streaming.all {
		t.Expect(&[residency.MaxLevels]float32{})
	}
}

func (sc *Scene) collectInto(to *requestsCopy, share float32) error {
	r := &sc.requests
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

// ago returns the counts of so many collections ago.
func (r *mipRequests) ago(age int) *requestsCopy {
	return &r.copies[(r.frame+len(r.copies)-age)%len(r.copies)]
}

// noteRequests tells the textures what a frame sampled.
func (sc *Scene) noteRequests(from *requestsCopy) error {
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
		if from == &sc.requests.ahead {
			t.Expect(&samples)
		} else {
			t.Note(&samples)
		}
	}
	from.share = 0
	return nil
}

// Stream moves the textures toward the mips that recent frames sampled. If it waits, they get there
// before this frame, whatever the timing.
func (sc *Scene) Stream(waits bool) error {
	if err := sc.noteRequests(sc.requests.ago(1)); err != nil {
		return err
	}
	if ahead := &sc.requests.ahead; ahead.share != 0 && sc.device.Reached(ahead.done) {
		if err := sc.noteRequests(ahead); err != nil {
			return err
		}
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
	if err := draw(); isShortage(err) { // The frame itself may still fit, and later ones have its counts.
		return sc.Stream(true)
	} else if err != nil {
		return err
	}
	a := sc.assets
	a.mu.Lock()
	alone := len(a.scenes) == 1
	for i := 0; alone && i < len(a.streaming.all); i++ {
		a.streaming.all[i].Forget()
	}
	a.mu.Unlock()
	if err := sc.noteRequests(sc.requests.ago(0)); err != nil {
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
