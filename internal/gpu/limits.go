package gpu

import (
	"math/bits"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// checkInterface compares what a pipeline's shaders ask for with the device's limits.
func (d *Device) checkInterface(in *Interface) error {
	var count [StorageBuffer + 1]int
	for _, kind := range in.Bindings {
		count[kind]++
	}
	limits := &d.properties.Limits
	return checkDemands(
		demand{"bindings", len(in.Bindings) - count[Unbound], MaxBindings},
		demand{"threads across a work group", in.Group[0], limits.MaxComputeWorkGroupSize[0]},
		demand{"threads down a work group", in.Group[1], limits.MaxComputeWorkGroupSize[1]},
		demand{"threads through a work group", in.Group[2], limits.MaxComputeWorkGroupSize[2]},
		demand{"threads in a work group", in.Group[0] * in.Group[1] * in.Group[2], limits.MaxComputeWorkGroupInvocations},
		demand{"sampled images", count[SampledImage], min(limits.MaxPerStageDescriptorSamplers, limits.MaxPerStageDescriptorSampledImages)},
		demand{"storage images", count[StorageImage], limits.MaxPerStageDescriptorStorageImages},
		demand{"storage buffers", count[StorageBuffer], limits.MaxPerStageDescriptorStorageBuffers},
	)
}

type demand struct {
	what  string
	count int
	limit uint32
}

func checkDemands(all ...demand) error {
	for _, d := range all {
		if d.count > int(d.limit) {
			return Unsupported("the shader has %d %s, and the limit is %d", d.count, d.what, d.limit)
		}
	}
	return nil
}

// checkImage returns why the device cannot make an image, or nil.
func (d *Device) checkImage(desc *ImageDesc) error {
	limits, side := &d.properties.Limits, d.MaxImageSize()
	if desc.Cube {
		side = int(limits.MaxImageDimensionCube)
	} else if desc.Depth > 0 {
		side = int(limits.MaxImageDimension3D)
	}
	levels := bits.Len(uint(max(desc.Width, desc.Height, desc.Depth)))
	offers := func(f Format, u Usage) bool { return d.formatFeatures(f)&u.formatFeatures() == u.formatFeatures() }
	switch {
	case min(desc.Width, desc.Height) < 1 || max(desc.Width, desc.Height) > side:
		return Unsupported("%s would be %dx%d, and %s allows sides of 1 to %d", desc.Name, desc.Width, desc.Height, d.Name, side)
	case desc.Depth > side:
		return Unsupported("%s would be %d deep, and %s allows %d", desc.Name, desc.Depth, d.Name, side)
	case desc.Depth > 0 && (desc.Cube || desc.Layers > 0 || desc.Format == D32F):
		return Unsupported("%s is 3D, so it cannot be an array, a cube or a depth buffer", desc.Name)
	case desc.Cube && desc.Width != desc.Height:
		return Unsupported("%s would be %dx%d, and a cube's faces are square", desc.Name, desc.Width, desc.Height)
	case desc.Levels > levels:
		return Unsupported("%s would have %d levels, and its size allows %d", desc.Name, desc.Levels, levels)
	case desc.layers() > limits.MaxImageArrayLayers:
		return Unsupported("%s would have %d layers, and %s allows %d", desc.Name, desc.layers(), d.Name, limits.MaxImageArrayLayers)
	case !offers(desc.Format.own(), desc.ownUsage()) || !offers(desc.Format.storedAs(), desc.Usage&storage):
		return Unsupported("%s cannot use %v as %s needs", d.Name, desc.Format, desc.Name)
	}
	return nil
}

// checkBuffer returns why the device cannot make a buffer, or nil.
func (d *Device) checkBuffer(desc *BufferDesc) error {
	most := d.maxBufferBytes
	if desc.Usage&storage != 0 && !desc.ByAddress {
		most = min(most, uint64(d.MaxBufferBytes()))
	}
	if desc.Usage&Uniform != 0 {
		most = min(most, uint64(d.properties.Limits.MaxUniformBufferRange))
	}
	if uint64(desc.Bytes) > most {
		return Unsupported("%s would take %d MiB, past the %g MiB that %s allows a buffer", desc.Name, desc.Bytes>>20, float64(most>>14)/64, d.Name)
	}
	return nil
}

// checkTargets returns why the device cannot draw as a raster pipeline would, or nil.
func (d *Device) checkTargets(desc *PipelineDesc) error {
	for _, f := range desc.Colors {
		if desc.Blends && f != 0 && d.formatFeatures(f)&vk.FormatFeatureColorAttachmentBlendBit == 0 {
			return Unsupported("%s cannot blend into %v", d.Name, f)
		}
	}
	return nil
}

// MaxImageSize is the longest side that a target or a texture may have.
func (d *Device) MaxImageSize() int {
	l := &d.properties.Limits
	return int(min(l.MaxImageDimension2D, l.MaxFramebufferWidth, l.MaxFramebufferHeight))
}

// MaxBufferBytes is the most of a buffer that a shader can see.
func (d *Device) MaxBufferBytes() int {
	return int(min(uint64(d.properties.Limits.MaxStorageBufferRange), d.maxBufferBytes, d.maxBlockBytes))
}

// MaxGroups returns how many work groups a dispatch may have, across and down.
func (d *Device) MaxGroups() (across, down int) {
	most := d.properties.Limits.MaxComputeWorkGroupCount
	return int(most[0]), int(most[1])
}
