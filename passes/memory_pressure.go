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
const highestPressure = 2

const pressureWarning = "the device is short of memory, so shadow maps are smaller, translucency has fewer layers, and one queue does all the work"

// underPressure also turns off the second queue, since passes that overlap cannot share memory.
func underPressure(config frame.Config, pressure int32) frame.Config {
	if s := &config.Settings; pressure > 0 {
		const leastShadowSize = 256
		s.ShadowSize = max(s.ShadowSize>>pressure, min(s.ShadowSize, leastShadowSize))
		s.TranslucentLayers, s.AsyncCompute = max(s.TranslucentLayers>>pressure, 1), false
	}
	return config
}

// mayRaise reports whether a higher pressure than some could cure an error. It is no cure for a driver that fails with memory to spare.
func mayRaise(pressure int32, device *gpu.Device, err error) bool {
	if pressure == highestPressure || !errors.Is(err, gpu.ErrOutOfMemory) || errors.Is(err, gpu.ErrDeviceLost) {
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
	m := r.plan.Runner.Memory()
	return bytes + int(m.Transient-m.Peak) + r.plan.GrowingBytes()/2
}

// drawOrRaisePressure takes a step for each failure, as long as the renderer has more to spare than the textures and the meshes.
func (r *Renderer) drawOrRaisePressure(in *frame.Input) error {
	for {
		err := r.draw(in)
		if err == nil {
			return nil
		}
		_ = r.Scene.Send() // The first failure is the one to report.
		pressure, spare := r.pressure.Load(), r.spareBytes()
		if !mayRaise(pressure, r.Device, err) || spare < r.Scene.SpareBytes() {
			return err
		}
		r.freedBytes = max(r.freedBytes, spare)
		r.setPressure(pressure + 1)
	}
}

// reviewPressure ends it once there is room for twice what that adds.
func (r *Renderer) reviewPressure() {
	const frames = 64
	pressure := r.pressure.Load()
	if pressure == 0 || r.Scene.Coarsened() || r.NextFrame()%frames != 0 {
		return
	}
	if budget, used := r.Device.MemoryBudget(); int(budget)-int(used) > 2*max(r.freedBytes, r.spareBytes()<<(2*pressure)) {
		r.freedBytes = 0
		r.setPressure(0)
	}
}

// setPressure leaves the plan without its targets, since there may be no room for the next one's beside them.
func (r *Renderer) setPressure(pressure int32) {
	r.RetireLists()
	_ = r.Device.WaitIdle() // A lost device is as good as an idle one here.
	for _, o := range r.outgoing {
		o.FreeTargets()
	}
	r.plan.FreeTargets()
	r.prepared.Swap(nil).Free()
	r.configureContext(r.config, pressure)
}

// replan follows setPressure. The frame that calls it makes room.
func (r *Renderer) replan() error {
	plan, err := r.build(context.Background(), r.Device, underPressure(r.config, r.pressure.Load()), func(try func() error) error { return try() })
	if err != nil {
		return err
	}
	return r.replacePlan(plan, true)
}

func (r *Renderer) configureContext(config frame.Config, pressure int32) {
	r.pressure.Store(pressure)
	r.config, r.MemoryPressure = config, int(pressure)
	r.Context.Configure(underPressure(config, pressure))
}
