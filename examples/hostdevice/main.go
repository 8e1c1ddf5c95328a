// Command hostdevice puts Keel inside an engine that has its own Vulkan device. That engine is
// host.c, with host.go as its binding; this file is all that it takes to add Keel.
//
// Keel draws into the host's image. The host then reads that image with commands of its own,
// and writes hostdevice.png.
package main

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"log"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shape"
)

func main() {
	validate := flag.Bool("validate", false, "turn on Vulkan's validation layer, and fail on any message")
	flag.Parse()
	if err := run(engine.Config{Width: 640, Height: 360, Settings: settings.Neutral()}, *validate); err != nil {
		log.Fatal(err)
	}
}

func run(config engine.Config, validate bool) (err error) {
	h, err := newHost(validate)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, h.destroy()) }()
	if config.Host, err = createDevice(h); err != nil {
		return err
	}
	if err := h.createTarget(config.Width, config.Height, formatRGBA8); err != nil {
		return err
	}
	picture, err := draw(h, config)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile("hostdevice.png", file.Bytes(), 0o666)
}

// pickDevice returns the host's best physical device that Keel runs on, and what Keel needs of it.
func pickDevice(h *host) (*engine.Host, engine.Requirements, error) {
	var refusals error
	for _, physical := range h.physicalDevices() {
		lent := &engine.Host{Instance: h.instance(), PhysicalDevice: physical, GetInstanceProcAddr: h.getInstanceProcAddr()}
		needs, err := lent.Requirements()
		if err == nil {
			return lent, needs, nil
		}
		refusals = errors.Join(refusals, err)
	}
	return nil, engine.Requirements{}, refusals
}

// createDevice adds what Keel needs to the host's device, and describes the result to Keel.
func createDevice(h *host) (*engine.Host, error) {
	lent, needs, err := pickDevice(h)
	if err != nil {
		return nil, err
	}
	for _, e := range needs.Extensions {
		h.enableExtension(e.Name)
		lent.Enabled = append(lent.Enabled, e.Name)
	}
	for _, f := range needs.Features {
		h.enableFeature(f.Structure, f.Offset)
		lent.Enabled = append(lent.Enabled, f.Name)
	}
	if err := h.createDevice(lent.PhysicalDevice, needs.QueueFamilies); err != nil {
		return nil, err
	}
	lent.Device = h.device()
	lent.Graphics = engine.Queue{Handle: h.queue(0), Family: needs.QueueFamilies[0], Lock: &h.queueLock}
	if len(needs.QueueFamilies) > 1 {
		lent.Compute = engine.Queue{Handle: h.queue(1), Family: needs.QueueFamilies[1]}
	}
	return lent, nil
}

// draw passes the image back and forth on the host's timeline: at odd values it holds a new frame
// from Keel, and at even ones the host has finished with it. The CPU waits only at the end.
func draw(h *host, config engine.Config) (_ *image.RGBA, err error) {
	r, err := engine.New(config)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	const frames = 8
	world, camera := cone(), scene.Camera{Eye: mgl32.Vec3{2, 2, 4}, Target: mgl32.Vec3{0, 0.5, 0}, FieldOfView: 45}
	for free := uint64(0); free < 2*frames; free += 2 {
		if _, err := r.Render(world, camera, time.Second/60); err != nil {
			return nil, err
		}
		err := r.CopyTo(engine.SDR, engine.HostImage{
			Handle: h.image(), Format: formatRGBA8, LayoutAfter: layoutTransferSource,
			Wait:   engine.Semaphore{Handle: h.timeline(), Value: free},
			Signal: engine.Semaphore{Handle: h.timeline(), Value: free + 1},
		})
		if err != nil {
			return nil, err
		}
		if err := h.readImage(free+1, free+2); err != nil {
			return nil, err
		}
	}
	return h.pixels(2 * frames)
}

// cone returns a red cone on a floor, under a sun and a blue sky.
func cone() *scene.Scene {
	floor, red := scene.NewMaterial(), scene.NewMaterial()
	floor.BaseColor, floor.Metallic = mgl32.Vec4{0.5, 0.5, 0.5, 1}, 0
	red.BaseColor, red.Metallic, red.Roughness = mgl32.Vec4{0.8, 0.1, 0.05, 1}, 0, 0.4

	world := &scene.Scene{Environment: scene.Environment{Color: mgl32.Vec3{0.3, 0.45, 0.8}}}
	world.Add(scene.Sun(mgl32.Vec3{1, -0.7, -0.2}, 3))
	world.Add(scene.Node{Mesh: shape.Floor(floor, 8)})
	world.Add(scene.Node{Mesh: shape.Lathe(red, 48, mgl32.Vec2{0, 1.5}, mgl32.Vec2{1, 0})})
	return world
}
