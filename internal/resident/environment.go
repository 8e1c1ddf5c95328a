package resident

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/ibl"
	"github.com/keel/keel/scene"
)

// Environment is the maps of image-based light; package ibl says what each holds.
type Environment struct {
	Backdrop, Prefiltered, Irradiance, DFG gpu.Binding
	// Tint takes the maps' texels to cd/m². A uniform environment is white maps, tinted.
	Tint mgl32.Vec3

	source scene.Environment
	scale  float32 // Zero while the maps are not those of source.Panorama.
}

// widestBackdrop keeps a panorama within 256 MiB.
const widestBackdrop = 8192

func (e *Environment) start(device *gpu.Device) (err error) {
	e.DFG.Image, err = uploadHalves(device, "DFG", ibl.DFG(), false)
	return err
}

func (e *Environment) sync(device *gpu.Device, source scene.Environment) error {
	if e.scale == 0 || source.Panorama != e.source.Panorama {
		light := ibl.Uniform([3]float32{1, 1, 1})
		if source.Panorama != nil {
			light = ibl.Prepare(source.Panorama, min(widestBackdrop, device.MaxImageSize()))
		}
		if err := e.upload(device, light); err != nil {
			return err
		}
	}
	e.source, e.Tint = source, source.Color.Mul(e.scale)
	if source.Panorama != nil {
		e.Tint = mgl32.Vec3{e.scale, e.scale, e.scale}
	}
	return nil
}

func (e *Environment) upload(device *gpu.Device, light *ibl.Light) error {
	if err := device.WaitIdle(); err != nil {
		return err
	}
	e.closeMaps()
	var errs [4]error
	e.Backdrop.Image, errs[0] = uploadHalves(device, "the backdrop", light.Backdrop, false)
	e.Prefiltered.Image, errs[1] = uploadHalves(device, "the environment's reflections", light.Specular, true)
	e.Irradiance.Image, errs[2] = uploadHalves(device, "the environment's irradiance", light.Irradiance, true)
	e.Backdrop.Sampler, errs[3] = device.Sampler(gpu.SamplerDesc{WrapV: gpu.Clamp})
	if err := cmp.Or(cmp.Or(errs[:]...), device.Flush()); err != nil {
		return err
	}
	e.scale = light.Scale
	return nil
}

func uploadHalves(device *gpu.Device, name string, t ibl.Texture, cube bool) (*gpu.Image, error) {
	levels := make([][]byte, len(t.Levels))
	for i, level := range t.Levels {
		levels[i] = gpu.Bytes(level)
	}
	return device.NewTexture(gpu.ImageDesc{Name: name, Format: gpu.RGBA16F, Width: t.Width, Height: t.Height, Cube: cube, Shared: true}, levels)
}

func (e *Environment) closeMaps() {
	for _, b := range []*gpu.Binding{&e.Backdrop, &e.Prefiltered, &e.Irradiance} {
		b.Image.Close()
		b.Image = nil
	}
	e.scale = 0
}

func (e *Environment) close() {
	e.closeMaps()
	e.DFG.Image.Close()
}
