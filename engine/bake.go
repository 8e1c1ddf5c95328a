package engine

import (
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/passes"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// BakeDevice returns the device that a config names, for the Options of package asset/lighting. Each
// bake opens it, and closes it again. Of the config, only Device, Validate, CacheDir and Logger count.
//
// If the config names none and the machine has no GPU that will do, it returns nil, which stands for
// the baker's own tracer. That is faster than a CPU's Vulkan driver.
func BakeDevice(c Config) *scene.BakeDevice {
	if c.Device == "" && !gpu.HasGPU() {
		return nil
	}
	return (*scene.BakeDevice)(lightmap.NewDevice(func(world, with any) (lightmap.Gatherer, error) {
		device, err := Config{Device: c.Device, Validate: c.Validate, CacheDir: c.CacheDir, Logger: c.Logger}.open()
		if err != nil {
			return nil, err
		}
		return passes.NewGatherer(device, world.(*scene.Scene), with.(*settings.Settings))
	}))
}
