package gpu

import (
	"cmp"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

const (
	// MaxInstances is what every device allows a structure, and what an instance's own index can count to.
	MaxInstances = 1<<24 - 1

	structureAlign = 256 // Vulkan lets no device ask more of scratch memory.
	cornerBytes    = 16
)

// StructureDesc describes an acceleration structure: a top level if it has Instances, and otherwise a bottom one.
type StructureDesc struct {
	// Input is in a buffer with the usage Built. A triangle is three corners of 16 bytes, which each begin
	// with a finite position. An instance is a VkAccelerationStructureInstanceKHR.
	Input Address
	// Opaque triangles come first, as geometry 0, and the Others are geometry 1. A query meets none twice.
	Opaque, Others int
	Instances      int
	// Changes says that frames refit its triangles, or rebuild it from its instances.
	Changes bool
}

// Structure is an acceleration structure. Both queues may use it.
type Structure struct {
	StructureDesc
	// Address is what instances and shaders know it by.
	Address Address

	handle       vk.AccelerationStructureKHR
	buffer       *Buffer
	scratchBytes uint64 // For its first build.
	scratch      uint64 // The address of its own, if it Changes.
}

func (desc *StructureDesc) counts() []uint32 {
	if desc.Instances > 0 {
		return []uint32{uint32(desc.Instances)}
	}
	return []uint32{uint32(desc.Opaque), uint32(desc.Others)}
}

// geometry writes one of the structs that make up the union.
func geometry[T vk.Tagged](a *vk.Arena, kind vk.GeometryTypeKHR, flags vk.GeometryFlagsKHR, data T) vk.AccelerationStructureGeometryKHR {
	g := vk.New(a, vk.AccelerationStructureGeometryKHR{GeometryType: kind, Flags: flags})
	*(*T)(unsafe.Pointer(&g.Geometry)) = *vk.New(a, data)
	return *g
}

func (desc *StructureDesc) info(a *vk.Arena) *vk.AccelerationStructureBuildGeometryInfoKHR {
	info := vk.New(a, vk.AccelerationStructureBuildGeometryInfoKHR{Flags: vk.BuildAccelerationStructurePreferFastTraceBitKHR})
	input := vk.DeviceOrHostAddressConstKHR{desc.Input.number()}
	if desc.Instances > 0 {
		if desc.Changes {
			info.Flags = vk.BuildAccelerationStructurePreferFastBuildBitKHR
		}
		info.Type, info.GeometryCount = vk.AccelerationStructureTypeTopLevelKHR, 1
		info.PGeometries = vk.Plain(a, geometry(a, vk.GeometryTypeInstancesKHR, 0, vk.AccelerationStructureGeometryInstancesDataKHR{Data: input}))
		return info
	}
	if desc.Changes {
		info.Flags |= vk.BuildAccelerationStructureAllowUpdateBitKHR
	}
	triangles := func(first, count int, flags vk.GeometryFlagsKHR) vk.AccelerationStructureGeometryKHR {
		data := vk.AccelerationStructureGeometryTrianglesDataKHR{VertexFormat: vk.FormatR32G32B32Sfloat, VertexData: input, VertexStride: cornerBytes, IndexType: vk.IndexTypeNoneKHR}
		if count > 0 {
			data.VertexData[0], data.MaxVertex = input[0]+uint64(first)*3*cornerBytes, uint32(3*count-1)
		}
		return geometry(a, vk.GeometryTypeTrianglesKHR, flags|vk.GeometryNoDuplicateAnyHitInvocationBitKHR, data)
	}
	info.Type, info.GeometryCount = vk.AccelerationStructureTypeBottomLevelKHR, 2
	info.PGeometries = vk.Plain(a, triangles(0, desc.Opaque, vk.GeometryOpaqueBitKHR), triangles(desc.Opaque, desc.Others, 0))
	return info
}

// ranges has the first so many of a top level's instances.
func (desc *StructureDesc) ranges(a *vk.Arena, instances int) *vk.AccelerationStructureBuildRangeInfoKHR {
	type span = vk.AccelerationStructureBuildRangeInfoKHR
	if desc.Instances > 0 {
		return vk.Plain(a, span{PrimitiveCount: uint32(instances)})
	}
	return vk.Plain(a, span{PrimitiveCount: uint32(desc.Opaque)}, span{PrimitiveCount: uint32(desc.Others)})
}

func (d *Device) structureSizes(desc *StructureDesc) vk.AccelerationStructureBuildSizesInfoKHR {
	a := d.scratch()
	sizes := vk.New(a, vk.AccelerationStructureBuildSizesInfoKHR{})
	d.vk.GetAccelerationStructureBuildSizesKHR(d.device, vk.AccelerationStructureBuildTypeDeviceKHR, desc.info(a), vk.Plain(a, desc.counts()...), sizes)
	return *sizes
}

// StructureBytesPerTriangle is what a large bottom level takes.
func (d *Device) StructureBytesPerTriangle() int {
	return int(d.structureSizes(&StructureDesc{Opaque: d.BuildStep()}).AccelerationStructureSize) / d.BuildStep()
}

// NewStructure makes one that is yet to be built. It must have something in it.
func (d *Device) NewStructure(name string, desc StructureDesc) (s *Structure, err error) {
	sizes := d.structureSizes(&desc)
	bytes, scratch := AlignUp(sizes.AccelerationStructureSize, structureAlign), uint64(0)
	kind := vk.AccelerationStructureTypeBottomLevelKHR
	if desc.Instances > 0 {
		kind, sizes.UpdateScratchSize = vk.AccelerationStructureTypeTopLevelKHR, sizes.BuildScratchSize
	}
	if desc.Changes {
		scratch = max(sizes.UpdateScratchSize, structureAlign) // Even if it needs none, the address must be in a buffer.
	}
	s = &Structure{StructureDesc: desc, scratchBytes: AlignUp(max(sizes.BuildScratchSize, 1), structureAlign)}
	s.buffer, err = d.NewBuffer(BufferDesc{Name: name, Bytes: int(bytes + scratch), Usage: Queried | Built | StorageWrite, Shared: true, ByAddress: true}, Memory{})
	if err != nil {
		return nil, err
	}
	a := d.scratch()
	info := vk.New(a, vk.AccelerationStructureCreateInfoKHR{Buffer: s.buffer.handle, Size: sizes.AccelerationStructureSize, Type: kind})
	if s.handle, err = create(d.vk.CreateAccelerationStructureKHR, d.device, info, name); err != nil {
		s.buffer.Close()
		return nil, err
	}
	address := d.vk.GetAccelerationStructureDeviceAddressKHR(d.device, vk.New(a, vk.AccelerationStructureDeviceAddressInfoKHR{AccelerationStructure: s.handle}))
	s.Address, s.scratch = Address{}.Plus(address), s.buffer.Address.number()+bytes
	return s, nil
}

// Close destroys it once the device has finished with it, and with every top level that names it. It does nothing to nil.
func (s *Structure) Close() {
	if s != nil {
		s.buffer.device.vk.DestroyAccelerationStructureKHR(s.buffer.device.device, s.handle)
		s.buffer.Close()
	}
}

// BuildStructures submits the first builds of some that do not name each other, after all that has been set up.
// A handle that gives way to frames submits a [Device.BuildStep] after each.
func (d *Device) BuildStructures(all []*Structure) error {
	overhead := d.BuildStep() / 512 // What one counts for besides its contents.
	for len(all) > 0 {
		count, work := 0, 0
		for _, s := range all {
			if work += overhead + s.Opaque + s.Others + s.Instances; count > 0 && work > d.BuildStep() {
				break
			}
			count++
		}
		if err := d.buildTogether(all[:count]); err != nil {
			return err
		}
		all = all[count:]
	}
	return nil
}

func (d *Device) buildTogether(some []*Structure) error {
	var bytes uint64
	for _, s := range some {
		bytes += s.scratchBytes
	}
	scratch, err := d.NewBuffer(BufferDesc{Name: "room to build trees in", Bytes: int(bytes), Usage: Built | StorageWrite, ByAddress: true}, Memory{})
	if err != nil {
		return err
	}
	if d.givesWay {
		d.awaitFrameGap()
	}
	err = d.Setup(func(c *Commands) {
		next := scratch.Address.number()
		c.Fence()
		c.build(some, 0, func(s *Structure, info *vk.AccelerationStructureBuildGeometryInfoKHR) {
			info.ScratchData[0], next = next, next+s.scratchBytes
		})
	})
	d.Retire(scratch)
	return cmp.Or(err, d.Send())
}

// Refit fits bottom levels that Change to their triangles. None may be listed twice. A top level that
// names one must then be rebuilt.
func (c *Commands) Refit(all []*Structure) {
	c.build(all, 0, func(s *Structure, info *vk.AccelerationStructureBuildGeometryInfoKHR) {
		info.Mode, info.SrcAccelerationStructure = vk.BuildAccelerationStructureModeUpdateKHR, s.handle
	})
}

// Rebuild builds a top level that Changes, from the first so many of its instances.
func (c *Commands) Rebuild(s *Structure, instances int) {
	c.build([]*Structure{s}, instances, func(*Structure, *vk.AccelerationStructureBuildGeometryInfoKHR) {})
}

// build takes all of each top level's instances, unless it is told how many.
func (c *Commands) build(all []*Structure, instances int, adjust func(*Structure, *vk.AccelerationStructureBuildGeometryInfoKHR)) {
	a := c.scratch()
	infos, ranges := vk.Make[vk.AccelerationStructureBuildGeometryInfoKHR](a, len(all)), vk.Make[*vk.AccelerationStructureBuildRangeInfoKHR](a, len(all))
	for i, s := range all {
		infos[i], ranges[i] = *s.info(a), s.ranges(a, cmp.Or(instances, s.Instances))
		infos[i].DstAccelerationStructure, infos[i].ScratchData[0] = s.handle, s.scratch
		adjust(s, &infos[i])
	}
	c.vk.CmdBuildAccelerationStructuresKHR(c.handle, uint32(len(all)), &infos[0], &ranges[0])
}
