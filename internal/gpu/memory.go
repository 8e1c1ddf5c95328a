package gpu

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Location says who reaches a piece of memory.
type Location uint8

// The locations.
const (
	OnDevice Location = iota
	Upload            // Written by the CPU.
	Readback          // Read by the CPU.
)

// Needs are what a resource asks of its memory. Size and Align are whole pages of the
// device's buffer-image granularity, so any two resources may be neighbours.
type Needs struct {
	Size, Align uint64
	// Type is the index of the memory type. Resources of one type can share memory.
	Type uint32
}

// Memory is a range of device memory. The zero Memory is none.
type Memory struct {
	block *block
	span
}

// At returns the place that lies offset bytes into m. Only m itself may be freed.
func (m Memory) At(offset uint64) Memory {
	return Memory{m.block, span{m.offset + offset, m.size - offset}}
}

// block is one Vulkan allocation, shared out to many resources.
type block struct {
	handle vk.DeviceMemory
	kind   uint32
	size   uint64
	mapped []byte
	free   freeList
	freed  sync.Once
}

// These are the sizes of shared blocks. A resource over half of one gets a block of its own.
const (
	blockSize = 32 << 20
	// hostBlockSize is for the host's memory, which NVIDIA's driver takes 0.35 ms a MiB to pin.
	hostBlockSize = 4 << 20
)

func (d *core) needs(r vk.MemoryRequirements, where Location) Needs {
	const host = vk.MemoryPropertyHostVisibleBit | vk.MemoryPropertyHostCoherentBit
	choices := [...][2]vk.MemoryPropertyFlags{ // The preferred flags, then what Vulkan guarantees.
		OnDevice: {vk.MemoryPropertyDeviceLocalBit, 0},
		Upload:   {host, host},
		Readback: {host | vk.MemoryPropertyHostCachedBit, host},
	}[where]
	page := d.properties.Limits.BufferImageGranularity
	n := Needs{Size: AlignUp(r.Size, page), Align: max(r.Alignment, page)}
	for _, flags := range choices {
		for n.Type = 0; n.Type < d.memory.MemoryTypeCount; n.Type++ {
			if r.MemoryTypeBits>>n.Type&1 != 0 && d.memory.MemoryTypes[n.Type].PropertyFlags&flags == flags {
				return n
			}
		}
	}
	return n
}

// Allocate returns memory that meets n. What names it in errors.
func (d *Device) Allocate(what string, n Needs) (Memory, error) {
	size := uint64(blockSize)
	if d.memory.MemoryTypes[n.Type].PropertyFlags&vk.MemoryPropertyDeviceLocalBit == 0 {
		size = hostBlockSize
	}
	shared := n.Size <= size/2
	if !shared {
		size = n.Size
	}
	if m, ok := d.takeFromBlock(n, shared, size); ok {
		return m, nil
	}
	m, err := d.takeFromNewBlock(fmt.Sprintf("%s (%d MiB)", what, n.Size>>20), n, size)
	if errors.Is(err, ErrOutOfMemory) && !shared { // With no room for a block of its own, a gap in another will do.
		if m, ok := d.takeFromBlock(n, true, size); ok {
			return m, nil
		}
	}
	return m, err
}

func (d *Device) takeFromNewBlock(what string, n Needs, size uint64) (Memory, error) {
	size, err := d.commit(what, n.Type, n.Size, size)
	if err != nil {
		return Memory{}, err
	}
	b, err := d.newBlock(what, n.Type, size)
	if errors.Is(err, ErrOutOfMemory) && d.freeUnusedNow() {
		b, err = d.newBlock(what, n.Type, size)
	}
	d.tables.Lock()
	defer d.tables.Unlock()
	if err != nil {
		d.uncommit(n.Type, size)
		return Memory{}, err
	}
	s, _ := b.free.take(n.Size, n.Align)
	d.blocks = append(d.blocks, b)
	return Memory{b, s}, nil
}

// takeFromBlock tries the blocks in use if it may share one, and then a spare one of some size.
func (d *Device) takeFromBlock(n Needs, shared bool, size uint64) (Memory, bool) {
	d.tables.Lock()
	defer d.tables.Unlock()
	for _, b := range d.blocks {
		if b.kind != n.Type || !shared {
			continue
		}
		if s, ok := b.free.take(n.Size, n.Align); ok {
			return Memory{b, s}, true
		}
	}
	b := d.takeSpare(n.Type, size)
	if b == nil {
		return Memory{}, false
	}
	s, _ := b.free.take(n.Size, n.Align)
	d.blocks = append(d.blocks, b)
	return Memory{b, s}, true
}

func (d *Device) newBlock(what string, kind uint32, size uint64) (*block, error) {
	memoryType := d.memory.MemoryTypes[kind]
	if size > min(d.memory.MemoryHeaps[memoryType.HeapIndex].Size, d.maxBlockBytes) {
		return nil, check(vk.ErrorOutOfDeviceMemory, what)
	}
	if d.givesWay {
		d.awaitFrameGap()
	}
	a := d.scratch()
	handle, err := create(d.vk.AllocateMemory, d.device, vk.New(a, vk.MemoryAllocateInfo{
		PNext: vk.Next(a, vk.MemoryAllocateFlagsInfo{Flags: vk.MemoryAllocateDeviceAddressBit}), AllocationSize: size, MemoryTypeIndex: kind,
	}), what)
	if err != nil {
		return nil, err
	}
	b := &block{handle: handle, kind: kind, size: size, free: freeList{{0, size}}}
	if memoryType.PropertyFlags&vk.MemoryPropertyHostVisibleBit != 0 {
		address := vk.Plain[unsafe.Pointer](a, nil)
		if err := check(d.vk.MapMemory(d.device, handle, 0, vk.WholeSize, 0, address), what); err != nil {
			d.vk.FreeMemory(d.device, handle)
			return nil, err
		}
		b.mapped = unsafe.Slice((*byte)(*address), size)
	}
	d.allocations.Add(1)
	return b, nil
}

// Free gives memory back.
func (d *core) Free(m Memory) {
	if m.block == nil {
		return
	}
	d.tables.Lock()
	defer d.tables.Unlock()
	m.block.free.give(m.span)
	if m.block.free[0].size == m.block.size {
		d.keepSpare(m.block)
		d.blocks = slices.DeleteFunc(d.blocks, func(b *block) bool { return b == m.block })
	}
}

// UsedBytes returns how much memory resources hold.
func (d *Device) UsedBytes() (used uint64) {
	d.tables.Lock()
	defer d.tables.Unlock()
	for _, b := range d.blocks {
		used += b.used()
	}
	return used
}

func (b *block) used() uint64 {
	used := b.size
	for _, s := range b.free {
		used -= s.size
	}
	return used
}

// AlignUp rounds n up to a multiple of align.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) / align * align }
