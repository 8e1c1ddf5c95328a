package engine_test

import (
	"image"
	"log"
	"sync"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
)

// The handles are the host's own. The program in examples/hostdevice makes them, and runs.
func ExampleHost() {
	var (
		instance, physicalDevice, queue uintptr
		target, timeline, frame         uint64
		format, layout                  uint32
		queueLock                       sync.Mutex
		createDevice                    func(engine.Requirements) (device uintptr, optionalNames []string)
	)
	host := &engine.Host{Instance: instance, PhysicalDevice: physicalDevice}
	needs, err := host.Requirements()
	if err != nil {
		log.Fatal(err) // Or try the next physical device.
	}
	host.Device, host.Enabled = createDevice(needs)
	host.Graphics = engine.Queue{Handle: queue, Family: needs.QueueFamilies[0], Lock: &queueLock}
	r, err := engine.New(engine.Config{Width: 1920, Height: 1080, Host: host})
	if err != nil {
		log.Fatal(err)
	}

	if _, err := r.Render(new(scene.Scene), scene.Camera{}, time.Second/60); err != nil {
		log.Fatal(err)
	}
	err = r.CopyTo(engine.SDR, engine.HostImage{
		Handle: target, Format: format, LayoutAfter: layout,
		Wait:   engine.Semaphore{Handle: timeline, Value: 2 * frame},
		Signal: engine.Semaphore{Handle: timeline, Value: 2*frame + 1},
	})
	if err != nil {
		log.Fatal(err)
	}
}

// Two renderers show a scene each, in the halves of one window.
func ExampleRenderer_SetPanes() {
	var window *engine.Window // From package window, or from the host's own library.
	left, err := engine.New(engine.Config{Width: 960, Height: 1080, Window: window})
	if err != nil {
		log.Fatal(err)
	}
	right, err := engine.New(engine.Config{Width: 960, Height: 1080, Share: left})
	if err != nil {
		log.Fatal(err)
	}
	err = left.SetPanes(
		engine.Pane{Renderer: left, Area: image.Rect(0, 0, 960, 1080)},
		engine.Pane{Renderer: right, Area: image.Rect(960, 0, 1920, 1080)})
	if err != nil {
		log.Fatal(err)
	}

	for _, r := range []*engine.Renderer{right, left} { // The window's owner goes last, and presents both.
		if _, err := r.Render(new(scene.Scene), scene.Camera{}, time.Second/60); err != nil {
			log.Fatal(err)
		}
	}
}
