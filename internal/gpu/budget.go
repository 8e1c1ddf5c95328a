package gpu

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

const budgetExtension = "VK_EXT_memory_budget"

// mainHeap is the one that holds images.
func (d *core) mainHeap() uint32 {
	anywhere := d.needs(vk.MemoryRequirements{MemoryTypeBits: math.MaxUint32}, OnDevice)
	return d.memory.MemoryTypes[anywhere.Type].HeapIndex
}

func (d *core) inMainHeap(kind uint32) bool {
	return d.memory.MemoryTypes[kind].HeapIndex == d.mainHeap()
}

// LimitMemory has the device act as one with only so many bytes. Zero means all that it has.
func (d *Device) LimitMemory(bytes uint64) {
	d.tables.Lock()
	defer d.tables.Unlock()
	d.memoryLimit = bytes
	d.freeSpares(len(d.spare))
}

// Capacity returns the bytes of the device's own memory, or its limit. Other programs do not change it.
func (d *Device) Capacity() uint64 {
	d.tables.Lock()
	defer d.tables.Unlock()
	return min(d.MemoryBytes, cmp.Or(d.memoryLimit, d.MemoryBytes))
}

// MemoryBudget returns how much of the device's own memory its resources may take, and how much
// they do. The driver's budget follows what other programs use. Without one, it is 80% of the heap.
func (d *Device) MemoryBudget() (budget, used uint64) {
	heap := d.mainHeap()
	budget = d.memory.MemoryHeaps[heap].Size / 5 * 4
	var ofProcess uint64
	if d.enabled.has(budgetExtension) {
		a := d.scratch()
		found := vk.New(a, vk.PhysicalDeviceMemoryBudgetPropertiesEXT{})
		d.vk.GetPhysicalDeviceMemoryProperties2(d.physical, vk.New(a, vk.PhysicalDeviceMemoryProperties2{PNext: unsafe.Pointer(found)}))
		budget, ofProcess = found.HeapBudget[heap], found.HeapUsage[heap]
	}
	d.tables.Lock()
	defer d.tables.Unlock()
	for _, b := range d.blocks {
		if d.inMainHeap(b.kind) {
			used += b.used()
		}
	}
	if ofProcess > d.committed { // The driver's own objects, and the host's.
		budget -= min(ofProcess-d.committed, budget)
	}
	if d.memoryLimit != 0 {
		budget = min(budget, d.memoryLimit)
	}
	return budget, used
}

// commit counts a new block against the limit. It returns the block's size, which is as near to
// the one wanted as the limit allows.
func (d *Device) commit(what string, kind uint32, least, wanted uint64) (uint64, error) {
	if !d.inMainHeap(kind) {
		return wanted, nil
	}
	d.tables.Lock()
	defer d.tables.Unlock()
	if d.memoryLimit != 0 {
		if d.committed+wanted > d.memoryLimit {
			d.freeSpares(len(d.spare))
		}
		if d.committed+least > d.memoryLimit {
			return 0, fmt.Errorf("%s: %w, with the device limited to %d MiB", what, ErrOutOfMemory, d.memoryLimit>>20)
		}
		wanted = min(wanted, d.memoryLimit-d.committed)
	}
	d.committed += wanted
	return wanted, nil
}

// uncommit needs the tables locked.
func (d *core) uncommit(kind uint32, size uint64) {
	if d.inMainHeap(kind) {
		d.committed -= size
	}
}
