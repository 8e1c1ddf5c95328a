package resident

import (
	"cmp"
	"math"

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
	// Turn is the cosine and sine of its rotation about +Y.
	Turn mgl32.Vec2

	source scene.Environment
	scale  float32 // Zero while the maps are not those of source.Panorama.
}

// widestBackdrop keeps a panorama within 256 MiB.
const widestBackdrop = 8192

func (e *Environment) uploadDFG(device *gpu.Device) (err error) {
	e.DFG.Image, err = uploadHalves(device, gpu.ImageDesc{Name: "DFG"}, ibl.DFG())
	return err
}

func (e *Environment) sync(device *gpu.Device, source scene.Environment, with strengths) error {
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
	sin, cos := math.Sincos(float64(with.rotation) * math.Pi / 180)
	e.Tint, e.Turn = e.Tint.Mul(with.environment), mgl32.Vec2{float32(cos), float32(sin)}
	return nil
}

func (e *Environment) upload(device *gpu.Device, light *ibl.Light) error {
	if err := device.WaitIdle(); err != nil {
		return err
	}
	e.closeMaps()
	var errs [4]error
	e.Backdrop.Image, errs[0] = uploadHalves(device, gpu.ImageDesc{Name: "the backdrop"}, light.Backdrop)
	e.Prefiltered.Image, errs[1] = uploadHalves(device, gpu.ImageDesc{Name: "the environment's reflections", Cube: true}, light.Specular)
	e.Irradiance.Image, errs[2] = uploadHalves(device, gpu.ImageDesc{Name: "the environment's irradiance", Cube: true}, light.Irradiance)
	e.Backdrop.Sampler, errs[3] = device.Sampler(gpu.SamplerDesc{WrapV: gpu.Clamp})
	if err := cmp.Or(cmp.Or(errs[:]...), device.Flush()); err != nil {
		return err
	}
	e.scale = light.Scale
	return nil
}

// uploadHalves makes an image of desc's kind from one texture for each layer, all of one size.
func uploadHalves(device *gpu.Device, desc gpu.ImageDesc, layers ...ibl.Texture) (*gpu.Image, error) {
	desc.Format, desc.Width, desc.Height, desc.Shared = gpu.RGBA16F, layers[0].Width, layers[0].Height, true
	levels := make([][]byte, len(layers[0].Levels))
	for _, layer := range layers {
		for i, level := range layer.Levels {
			levels[i] = append(levels[i], gpu.Bytes(level)...)
		}
	}
	return device.NewTexture(desc, levels)
}

func (e *Environment) closeMaps() {
	closeImages(&e.Backdrop, &e.Prefiltered, &e.Irradiance)
	e.scale = 0
}

func (e *Environment) close() {
	e.closeMaps()
	e.DFG.Image.Close()
}

func closeImages(bindings ...*gpu.Binding) {
	for _, b := range bindings {
		b.Image.Close()
		b.Image = nil
	}
}
