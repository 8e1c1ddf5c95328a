package passes

import (
	"context"
	"errors"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
)

// Memory pressure is how the renderer itself gives way when the device is short, as textures do by their mips
// and meshes by their levels. Each step halves the shadow maps' sides and the translucent layers, and shrinks
// what is sized by frame.Context.MemoryPressure: the lists of clusters, and the trees for rays.
// The last step also draws a smaller scene, for TAA to upscale.
const highestPressure, pressureUpscale = 2, 1.5

var pressureWarnings = [...]string{
	1: "the device is short of memory, so shadow maps are smaller, translucency has fewer layers, and one queue does all the work",
	2: "the device is very short of memory, so shadow maps are far smaller, and with TAA the scene is drawn smaller too",
}

// underPressure also turns off the second queue, since passes that overlap cannot share memory.
func underPressure(config frame.Config, pressure int32) frame.Config {
	if s := &config.Settings; pressure > 0 {
		const leastShadowSize = 256
		s.ShadowSize = max(s.ShadowSize>>pressure, min(s.ShadowSize, leastShadowSize))
		s.TranslucentLayers, s.AsyncCompute = max(s.TranslucentLayers>>pressure, 1), false
		if pressure == highestPressure && s.TAA {
			s.Upscale *= pressureUpscale
		}
	}
	return config
}

// SceneSize returns that of the first view at full width, under the present pressure.
func (r *Renderer) SceneSize() (width, height int) {
	config := underPressure(r.config, r.pressure.Load())
	return config.SceneSize(0)
}

// mayRaise reports whether a higher pressure than some could cure an error.
func mayRaise(pressure int32, device *gpu.Device, err error) bool {
	return pressure < highestPressure && isShort(device, err)
}

// isShort is false for a driver that fails with memory to spare.
func isShort(device *gpu.Device, err error) bool {
	if !errors.Is(err, gpu.ErrOutOfMemory) || errors.Is(err, gpu.ErrDeviceLost) {
		return false
	}
	budget, used := device.MemoryBudget()
	return used > budget/2 || device.Capacity() < device.MemoryBytes
}

// spareBytes is about what a higher pressure could free.
func (r *Renderer) spareBytes() (bytes int) {
	const atlasSides, depthBytes, fragmentBytes = 2.5, 4, 16
	s := &r.Settings
	if side := int(atlasSides * float32(s.ShadowSize)); s.Shadows {
		bytes += depthBytes * side * side
	}
	if r.Scene.HasTranslucent {
		bytes += (s.TranslucentLayers - 1) * fragmentBytes * r.Screen.Dx() * r.Screen.Dy()
	}
	m := &r.plan.Memory
	if r.MemoryPressure == highestPressure-1 && s.TAA {
		bytes += int(m.Transient+m.Persistent) / 4 // It frees twice that, but shows more than a lost mip does.
	}
	return bytes + int(m.Transient-m.Peak) + r.plan.GrowingBytes()/2
}

// freedBytes is more than the pressure can have freed.
func (r *Renderer) freedBytes() int {
	m := &r.plan.Memory
	return (r.spareBytes() + int(m.Transient+m.Persistent)/8) << (2 * r.MemoryPressure)
}

// drawOrRaisePressure takes a step for each failure, as long as the renderer has more to spare than the textures and the meshes.
func (r *Renderer) drawOrRaisePressure(in *frame.Input) error {
	for {
		err := r.draw(in)
		if err == nil {
			return nil
		}
		_ = r.Scene.Send() // The first failure is the one to report.
		pressure := r.pressure.Load()
		if !mayRaise(pressure, r.Device, err) || r.spareBytes() < r.Scene.SpareBytes() {
			return err
		}
		r.setPressure(pressure+1, in)
	}
}

// reviewPressure comes before a frame. Textures shrink to what is left them without any failure, so it raises the pressure
// once that is next to nothing. It ends the pressure when the device has room for all that it has freed, and as much again.
func (r *Renderer) reviewPressure(in *frame.Input) {
	const frames = 64
	pressure := r.pressure.Load()
	switch {
	case pressure < highestPressure && r.Scene.TexturesLack(r.spareBytes()/8):
		r.setPressure(pressure+1, in)
	case pressure > 0 && !r.Scene.Coarsened() && (r.NextFrame()%frames == 0 || in.Source != r.Source):
		if budget, used := r.Device.MemoryBudget(); int(budget)-int(used) > 2*r.freedBytes() {
			r.setPressure(0, in)
		}
	}
}

// setPressure leaves the plan without its targets, since there may be no room for the next one's beside them.
// The frame keeps its share of the scene's width.
func (r *Renderer) setPressure(pressure int32, in *frame.Input) {
	fullWidth, _ := r.SceneSize()
	r.RetireLists()
	r.freeTargets()
	r.configureContext(r.config, pressure)
	width, _ := r.SceneSize()
	in.SceneWidth = max((in.SceneWidth*width+fullWidth/2)/fullWidth, 1)
}

// freeTargets leaves it to the next frame to make the plan again.
func (r *Renderer) freeTargets() {
	_ = r.Device.WaitIdle() // A lost device is as good as an idle one here.
	for _, o := range r.outgoing {
		o.FreeTargets()
	}
	r.plan.FreeTargets()
	r.prepared.Swap(nil).Free()
}

// replan follows freeTargets. The frame that calls it makes room, if textures and meshes cannot have all their detail back.
func (r *Renderer) replan() error {
	plan, err := r.build(context.Background(), r.Device, underPressure(r.config, r.pressure.Load()), func(try func() error) error { return try() })
	if err != nil {
		return err
	}
	r.Scene.RegainDetail()
	return r.replacePlan(plan, true)
}

func (r *Renderer) configureContext(config frame.Config, pressure int32) {
	r.pressure.Store(pressure)
	r.config, r.MemoryPressure = config, int(pressure)
	r.Context.Configure(underPressure(config, pressure))
}
