package gpu

import (
	"math/bits"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Usage is a set of the ways in which a resource is used.
type Usage uint16

// The usages.
const (
	Sampled      Usage = 1 << iota // An image, read through a sampler.
	Uniform                        // A buffer of constants.
	StorageRead                    // A buffer or an image, read by address.
	StorageWrite                   // The same, written.
	Indirect                       // A buffer of dispatch sizes, or of draws.
	Indices                        // A buffer of vertex indices.
	ColorTarget
	DepthTarget
	CopySource
	CopyTarget // Clears and fills too.
	Queried    // A [Structure], read by ray queries in a compute shader.
	Built      // A Structure or its scratch memory, or what it is built from.
)

// Writes reports whether any of the usages changes the resource.
func (u Usage) Writes() bool { return u&(StorageWrite|ColorTarget|DepthTarget|CopyTarget|Built) != 0 }

// Layout is how an image is arranged in memory.
type Layout = vk.ImageLayout

// Undefined is the layout of a buffer, and of an image whose contents are to be discarded.
const Undefined = vk.ImageLayoutUndefined

// Scope is one side of a barrier: pipeline stages, and the kinds of access in them.
type Scope struct {
	Stages vk.PipelineStageFlags2
	Access vk.AccessFlags2
}

// Everything is the scope of all work.
var Everything = Scope{vk.PipelineStage2AllCommandsBit, vk.Access2MemoryReadBit | vk.Access2MemoryWriteBit}

var hostReads = Scope{vk.PipelineStage2HostBit, vk.Access2HostReadBit}

// Or returns the scope that holds both.
func (s Scope) Or(other Scope) Scope { return Scope{s.Stages | other.Stages, s.Access | other.Access} }

// Covers reports whether s holds all of other.
func (s Scope) Covers(other Scope) bool { return s.Or(other) == s }

// OnlyWrites drops the reads, which a later access must wait for but need not flush.
func (s Scope) OnlyWrites() Scope {
	s.Access &= vk.Access2ShaderStorageWriteBit | vk.Access2ColorAttachmentWriteBit |
		vk.Access2DepthStencilAttachmentWriteBit | vk.Access2TransferWriteBit | vk.Access2AccelerationStructureWriteBitKHR
	return s
}

// usages says what each Usage means to Vulkan, in the order of the bits. A usage with no
// stage happens in shaders.
var usages = [...]struct {
	Scope
	layout Layout
	image  vk.ImageUsageFlags
	buffer vk.BufferUsageFlags
}{
	{Scope{0, vk.Access2ShaderSampledReadBit}, vk.ImageLayoutShaderReadOnlyOptimal, vk.ImageUsageSampledBit, 0},
	{Scope{0, vk.Access2UniformReadBit}, Undefined, 0, vk.BufferUsageUniformBufferBit},
	{Scope{0, vk.Access2ShaderStorageReadBit}, vk.ImageLayoutGeneral, vk.ImageUsageStorageBit, vk.BufferUsageStorageBufferBit},
	{Scope{0, vk.Access2ShaderStorageWriteBit}, vk.ImageLayoutGeneral, vk.ImageUsageStorageBit, vk.BufferUsageStorageBufferBit},
	{Scope{vk.PipelineStage2DrawIndirectBit, vk.Access2IndirectCommandReadBit}, Undefined, 0, vk.BufferUsageIndirectBufferBit},
	{Scope{vk.PipelineStage2IndexInputBit, vk.Access2IndexReadBit}, Undefined, 0, vk.BufferUsageIndexBufferBit},
	{
		Scope{vk.PipelineStage2ColorAttachmentOutputBit, vk.Access2ColorAttachmentReadBit | vk.Access2ColorAttachmentWriteBit},
		vk.ImageLayoutColorAttachmentOptimal, vk.ImageUsageColorAttachmentBit, 0,
	},
	{
		Scope{
			vk.PipelineStage2EarlyFragmentTestsBit | vk.PipelineStage2LateFragmentTestsBit,
			vk.Access2DepthStencilAttachmentReadBit | vk.Access2DepthStencilAttachmentWriteBit,
		},
		vk.ImageLayoutDepthAttachmentOptimal, vk.ImageUsageDepthStencilAttachmentBit, 0,
	},
	{Scope{vk.PipelineStage2AllTransferBit, vk.Access2TransferReadBit}, vk.ImageLayoutTransferSrcOptimal, vk.ImageUsageTransferSrcBit, vk.BufferUsageTransferSrcBit},
	{Scope{vk.PipelineStage2AllTransferBit, vk.Access2TransferWriteBit}, vk.ImageLayoutTransferDstOptimal, vk.ImageUsageTransferDstBit, vk.BufferUsageTransferDstBit},
	{Scope{vk.PipelineStage2ComputeShaderBit, vk.Access2AccelerationStructureReadBitKHR}, Undefined, 0, vk.BufferUsageAccelerationStructureStorageBitKHR},
	{
		Scope{
			vk.PipelineStage2AccelerationStructureBuildBitKHR,
			vk.Access2AccelerationStructureReadBitKHR | vk.Access2AccelerationStructureWriteBitKHR | vk.Access2ShaderReadBit,
		},
		Undefined, 0, vk.BufferUsageAccelerationStructureBuildInputReadOnlyBitKHR,
	},
}

// Scope returns where the usages happen, in a raster pass or in any other.
func (u Usage) Scope(raster bool) (s Scope) {
	for bit, row := range usages {
		if u>>bit&1 == 0 {
			continue
		}
		if row.Stages == 0 && raster {
			row.Stages = vk.PipelineStage2VertexShaderBit | vk.PipelineStage2FragmentShaderBit
		} else if row.Stages == 0 {
			row.Stages = vk.PipelineStage2ComputeShaderBit
		}
		s = s.Or(row.Scope)
	}
	return s
}

// Layout returns the layout that an image needs for usages that agree on one.
func (u Usage) Layout() Layout { return usages[bits.TrailingZeros16(uint16(u))].layout }

func (u Usage) flags() (image vk.ImageUsageFlags, buffer vk.BufferUsageFlags) {
	for bit, row := range usages {
		if u>>bit&1 != 0 {
			image, buffer = image|row.image, buffer|row.buffer
		}
	}
	return image, buffer
}
