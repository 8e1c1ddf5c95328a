package gpu

import (
	"fmt"
	"image"
	"sync"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// This is all that Keel does otherwise on a CPU.

func (a *adapter) isCPU() bool { return a.Kind == "cpu" }

// side returns how long to make an image's side. Lavapipe compiles a shader again for each mix of
// sides that are and are not powers of two, so where there is a choice it gets none that are.
func (d *Device) side(texels int, mayPad bool) uint32 {
	for mayPad && d.isCPU() && texels&(texels-1) == 0 && texels < d.MaxImageSize() {
		texels++
	}
	return uint32(texels)
}

// Defers reports whether pipelines are left for their first draw or dispatch to compile. That is
// when a CPU's driver does the larger half of the work anyway, and most pipelines never have one.
// Tests have validation see them all.
func (d *Device) Defers() bool { return d.isCPU() && (!d.validated || d.validateOnlyUsed) }

// toReserveFor leaves one pipeline on a CPU, whose driver keeps no memory from one recording to the next.
func (a *adapter) toReserveFor(pipelines []*Pipeline) []*Pipeline {
	if a.isCPU() {
		return pipelines[:min(len(pipelines), 1)]
	}
	return pipelines
}

// filtersAnisotropically reports whether samplers honour Anisotropy. Lavapipe's filter goes wrong
// with explicit gradients, in Mesa 26 too. Shaders that use the bindless set then filter by hand, as
// the specialisation constant filterByHand tells them.
func (a *adapter) filtersAnisotropically() bool { return !a.isCPU() }

const filterByHand = 101

// releaseTargets follows a raster pass with an empty one of one pixel. Lavapipe otherwise visits each tile
// of the last targets at every timestamp, which for a shadow atlas takes half a millisecond.
func (c *Commands) releaseTargets() {
	if c.recorder.device.isCPU() {
		c.vk.CmdBeginRendering(c.handle, vk.New(c.scratch(), vk.RenderingInfo{RenderArea: rect(image.Rect(0, 0, 1, 1)), LayerCount: 1}))
		c.vk.CmdEndRendering(c.handle)
	}
}

// gainsByRayQueries is false where the driver would walk its own trees in software.
func (a *adapter) gainsByRayQueries() bool { return !a.isCPU() }

// BuildStep is the triangles or instances that a driver is given to build structures of between two frames.
func (a *adapter) BuildStep() int {
	if a.isCPU() {
		return 1 << 10
	}
	return 1 << 17
}

// Threads is about how many threads it takes to keep the device busy.
func (a *adapter) Threads() int {
	if a.isCPU() {
		return 1 << 15 // Fewer would do, but lavapipe ends a thread after 65,535 turns of its loops.
	}
	return 1 << 18
}

// AllowsLongThreads is false where a thread's loops end after 65,535 turns in all.
func (a *adapter) AllowsLongThreads() bool { return !a.isCPU() }

// HasRasterHardware is false where both rasterisers are software, and timing them would take
// longer than it could save.
func (a *adapter) HasRasterHardware() bool { return !a.isCPU() }

// SetsUpSerially is true where one core sets up triangles while the others fill those of the pass before, unless a barrier parts the two.
func (a *adapter) SetsUpSerially() bool { return a.isCPU() }

// HasGPU reports whether the best device will do, and is no CPU. Keel's own tracer bakes faster than a CPU's driver.
func HasGPU() bool {
	all, err := Devices(nil)
	return err == nil && len(all) > 0 && all[0].Lacks == "" && all[0].Kind != "cpu"
}

// deferral is a pipeline that the driver may not have been given yet.
type deferral struct {
	sync.Mutex
	desc PipelineDesc
}

// compileDeferred makes sure that the driver has a pipeline, and reports whether it is new. Any goroutine may call it.
func (d *Device) compileDeferred(p *Pipeline) (isNew bool, err error) {
	p.deferred.Lock()
	defer p.deferred.Unlock()
	if p.handle != 0 {
		return false, nil
	}
	own := &Device{core: d.core}
	defer own.arena.Free()
	if err := own.compile(p, &p.deferred.desc); err != nil {
		return false, fmt.Errorf("shader %s: %w", p.deferred.desc.Name, err)
	}
	return true, nil
}
