package gpu

import "testing"

func TestWhatPassesALimitOfTheDeviceIsRefused(t *testing.T) {
	d := openDevice(t)
	limits, p := &d.properties.Limits, must(d.Pipeline(PipelineDesc{Name: "gather", Compute: gatherShader}))(t)
	image := func(desc ImageDesc) error {
		desc.Name, desc.Format, desc.Usage = "it", RGBA8, Sampled
		_, err := d.ImageNeeds(desc)
		return err
	}
	buffer := func(bytes int, usage Usage) error {
		_, err := d.BufferNeeds(BufferDesc{Name: "it", Bytes: bytes, Usage: usage})
		return err
	}
	limits.MaxImageDimensionCube, limits.MaxImageArrayLayers, limits.MaxUniformBufferRange = 64, 11, 1<<14
	limits.MaxComputeWorkGroupCount[0], limits.MaxPerStageDescriptorSampledImages = 2, 0
	d.maxBufferBytes, d.maxBlockBytes = 4<<20, 64<<20
	_, errPipeline := d.Pipeline(PipelineDesc{Name: "another", Compute: gatherShader, Constants: Constants{99}})
	for want, err := range map[string]error{
		"allows sides of 1 to 64":              image(ImageDesc{Width: 65, Height: 65, Cube: true}),
		"would have 12 layers":                 image(ImageDesc{Width: 1, Height: 1, Cube: true, Layers: 2}),
		"would be 99999 deep":                  image(ImageDesc{Width: 1, Height: 1, Depth: 99999}),
		"cannot be an array":                   image(ImageDesc{Width: 1, Height: 1, Depth: 2, Layers: 2}),
		"faces are square":                     image(ImageDesc{Width: 1, Height: 2, Cube: true}),
		"5 levels, and its size allows 4":      image(ImageDesc{Width: 2, Height: 2, Depth: 15, Levels: 5}),
		"past the 0.015625 MiB":                buffer(1<<14+1, Uniform),
		"5 MiB, past the 4 MiB":                buffer(5<<20, CopySource),
		"1 sampled images, and the limit is 0": errPipeline,
		"needs 3x1x1 work groups":              d.Setup(func(c *Commands) { c.Use(p); c.Dispatch(2*p.Group[0]+1, 1) }),
	} {
		wantError(t, err, want)
		wantKind(t, err, ErrUnsupported)
	}
	_, err := d.Allocate("a block", Needs{Size: 65 << 20, Align: 1})
	wantKind(t, err, ErrOutOfMemory)
}

func TestACPUGetsNoSideThatIsAPowerOfTwoWhereThereIsRoom(t *testing.T) {
	d := Device{core: &core{}}
	l := &d.properties.Limits
	l.MaxImageDimension2D, l.MaxFramebufferWidth, l.MaxFramebufferHeight = 256, 256, 256
	for texels, want := range map[int]uint32{1: 3, 2: 3, 3: 3, 72: 72, 128: 129, 256: 256} {
		d.Kind = "cpu"
		roomy, exact := d.side(texels, true), d.side(texels, false)
		if d.Kind = "discrete"; roomy != want || int(exact) != texels || int(d.side(texels, true)) != texels {
			t.Errorf("%d texels became %d, and %d without room", texels, roomy, exact)
		}
	}
}
