package frame

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// OptionalImage is a target that takes memory only while a scene needs it. Keep it in a [PerView] state.
type OptionalImage struct{ image *gpu.Image }

// Close retires it.
func (o *OptionalImage) Close(device *gpu.Device) {
	if o.image != nil {
		device.Retire(o.image)
	}
	o.image = nil
}

// TextureIndex returns the number by which shaders fetch its texels in this frame, with no binding.
func (o *OptionalImage) TextureIndex(v *View) uint32 {
	index, err := v.Device.TextureIndex(o.image, gpu.SamplerDesc{NearestMag: true, NearestMin: true, NearestMip: true})
	v.Fail(err)
	return index
}

// Declare returns it, with contents that last a frame. While it is not needed it is one texel, which no shader may use.
func (o *OptionalImage) Declare(b *Builder, name string, desc graph.ImageDesc, needed func() bool) graph.Image {
	v := b.View
	b.OnUpdate(func() {
		wanted := gpu.ImageDesc{
			Name: name, Format: desc.Format, Width: 1, Height: 1, Layers: desc.Layers,
			Usage: gpu.Sampled | gpu.StorageWrite, Shared: true,
		}
		if needed() {
			wanted.Width, wanted.Height = desc.Size.Width, desc.Size.Height
		}
		if o.image == nil || o.image.Width != wanted.Width || o.image.Height != wanted.Height {
			o.Close(v.Device)
			var err error
			o.image, err = v.Device.NewImage(wanted, gpu.Memory{})
			v.Fail(err)
		}
	})
	return b.Graph.ImportImage(name, desc, &o.image, gpu.Undefined, gpu.Sampled.Layout())
}
