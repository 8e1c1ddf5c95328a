package gpu

import (
	"bytes"
	"sync"
	"testing"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// withTransferQueue has a device that lacks one use its graphics queue as all three, each with its own timeline.
func withTransferQueue(t *testing.T, d *Device) {
	for lock := new(sync.Mutex); !d.hasTransferQueue(); {
		a, q := d.scratch(), &d.queues[len(d.families)]
		info := vk.New(a, vk.SemaphoreCreateInfo{PNext: vk.Next(a, vk.SemaphoreTypeCreateInfo{SemaphoreType: vk.SemaphoreTypeTimeline})})
		q.timeline, q.handle, q.Locker = must(create(d.vk.CreateSemaphore, d.device, info, "timeline"))(t), d.queues[Graphics].handle, lock
		d.families = append(d.families, d.families[Graphics])
	}
}

func TestAnUploadedTextureHasEveryLevel(t *testing.T) {
	for _, queue := range []string{"the device's own", "a transfer queue"} {
		d := openDevice(t)
		if queue == "a transfer queue" {
			withTransferQueue(t, d)
		}
		desc := ImageDesc{Name: "uploaded", Format: RGBA8, Width: 1500, Height: 700, Levels: 3}
		u := must(d.NewUpload(desc))(t)
		for level := range desc.Levels {
			succeed(t, u.EachStrip(level, noise(desc.levelBytes(level)), u.Write))
		}
		succeed(t, d.Send())
		if used := d.queues[transferQueue].submitted.Load() > 0; used != d.hasTransferQueue() {
			t.Errorf("with %s, using the transfer queue is %v", queue, used)
		}
		for level := range desc.Levels {
			smaller := must(d.NewImage(Uploaded(desc.Smaller(level)), Memory{}))(t)
			succeed(t, d.Setup(func(c *Commands) { c.CopyImage(Source{Image: smaller}, Source{u.Image, sampled}) }))
			if !bytes.Equal(must(d.Read(smaller, sampled))(t), noise(desc.levelBytes(level))) {
				t.Errorf("with %s, level %d differs", queue, level)
			}
			smaller.Close()
		}
		u.Close()
	}
}

func TestAFamilyThatOnlyCopiesIsTheTransferQueue(t *testing.T) {
	const copies = vk.QueueTransferBit
	texel := vk.Extent3D{Width: 1, Height: 1, Depth: 1}
	a := adapter{families: []uint32{0, 1}}
	a.findTransferQueue([]vk.QueueFamilyProperties{
		{QueueFlags: vk.QueueGraphicsBit | vk.QueueComputeBit | copies, MinImageTransferGranularity: texel},
		{QueueFlags: vk.QueueComputeBit | copies, MinImageTransferGranularity: texel},
		{QueueFlags: copies}, // Only of whole levels.
		{QueueFlags: copies, MinImageTransferGranularity: texel},
		{QueueFlags: copies, MinImageTransferGranularity: texel},
	})
	if len(a.families) != allQueues || a.families[transferQueue] != 3 {
		t.Errorf("the families are %v", a.families)
	}
}
