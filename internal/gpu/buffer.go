package gpu

import (
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// BufferDesc describes a buffer.
type BufferDesc struct {
	Name     string
	Bytes    int
	Usage    Usage
	Location Location
	// Shared says that both queues use it.
	Shared bool
	// ByAddress says that it is never bound, so it may be larger than a binding can show.
	ByAddress bool
}

// Address is a device address as GLSL's uvec2 holds one.
type Address [2]uint32

// Plus returns the address so many bytes on.
func (a Address) Plus(bytes uint64) Address {
	sum := a.number() + bytes
	return Address{uint32(sum), uint32(sum >> 32)}
}

func (a Address) number() uint64 { return uint64(a[1])<<32 + uint64(a[0]) }

// Buffer is a range of bytes on the device.
type Buffer struct {
	BufferDesc
	// Mapped is the contents, unless the buffer is OnDevice.
	Mapped []byte
	// Address is where shaders find a storage buffer.
	Address Address

	device *Device
	handle vk.Buffer
	owned  Memory
}

func (d *Device) bufferInfo(a *vk.Arena, desc BufferDesc) *vk.BufferCreateInfo {
	info := vk.New(a, vk.BufferCreateInfo{Size: uint64(max(desc.Bytes, 16))}) // Vulkan has no empty buffers.
	if _, info.Usage = desc.Usage.flags(); desc.Usage&storage != 0 {
		info.Usage |= vk.BufferUsageShaderDeviceAddressBit
	}
	info.SharingMode, info.QueueFamilyIndexCount, info.PQueueFamilyIndices = d.sharing(a, desc.Shared, desc.Location == Upload)
	return info
}

// BufferNeeds returns the memory that a buffer would take.
func (d *Device) BufferNeeds(desc BufferDesc) (Needs, error) {
	if err := d.checkBuffer(&desc); err != nil {
		return Needs{}, err
	}
	a := d.scratch()
	r := vk.New(a, vk.MemoryRequirements2{})
	d.vk.GetDeviceBufferMemoryRequirements(d.device, vk.New(a, vk.DeviceBufferMemoryRequirements{PCreateInfo: d.bufferInfo(a, desc)}), r)
	if desc.Usage&Built != 0 {
		r.MemoryRequirements.Alignment = max(r.MemoryRequirements.Alignment, structureAlign)
	}
	return d.needs(r.MemoryRequirements, desc.Location), nil
}

// NewBuffer makes a buffer in the given memory, or in memory of its own if that is zero.
func (d *Device) NewBuffer(desc BufferDesc, in Memory) (*Buffer, error) {
	b := &Buffer{BufferDesc: desc, device: d}
	if err := b.create(in); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Buffer) create(in Memory) error {
	d := b.device
	needs, err := d.BufferNeeds(b.BufferDesc)
	if err != nil {
		return err
	}
	if in.block == nil {
		if in, err = d.Allocate(b.Name, needs); err != nil {
			return err
		}
		b.owned = in
	}
	if b.handle, err = create(d.vk.CreateBuffer, d.device, d.bufferInfo(d.scratch(), b.BufferDesc), b.Name); err != nil {
		return err
	}
	d.allocations.Add(1)
	d.name(vk.ObjectTypeBuffer, uint64(b.handle), b.Name)
	if b.Location != OnDevice {
		b.Mapped = in.block.mapped[in.offset:][:b.Bytes]
	}
	if err = check(d.vk.BindBufferMemory(d.device, b.handle, in.block.handle, in.offset), b.Name); err == nil && b.Usage&storage != 0 {
		address := d.vk.GetBufferDeviceAddress(d.device, vk.New(d.scratch(), vk.BufferDeviceAddressInfo{Buffer: b.handle}))
		b.Address = Address{}.Plus(address)
	}
	return err
}

// Close destroys the buffer, which the device must have finished with. It does nothing to nil.
func (b *Buffer) Close() {
	if b != nil {
		b.device.vk.DestroyBuffer(b.device.device, b.handle)
		b.device.Free(b.owned)
	}
}

// SizeOf returns the bytes that so many values take.
func SizeOf[T any](count int) int {
	var zero T
	return count * int(unsafe.Sizeof(zero))
}

// Bytes views values that hold no pointers as the bytes that the GPU will see.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), SizeOf[T](len(values)))
}

// BytesOf is [Bytes] for one value.
func BytesOf[T any](value *T) []byte { return Bytes(unsafe.Slice(value, 1)) }

// Reserve replaces a buffer that is nil or too small, with room to spare, and retires the old one.
// Both queues may use it.
func (d *Device) Reserve(b **Buffer, name string, usage Usage, bytes int) error {
	return d.ReserveAs(b, BufferDesc{Name: name, Bytes: bytes, Usage: usage})
}

// ReserveAs is Reserve for any kind of buffer.
func (d *Device) ReserveAs(b **Buffer, desc BufferDesc) error {
	if old := *b; old != nil {
		if old.Bytes >= desc.Bytes && old.Usage&desc.Usage == desc.Usage {
			return nil
		}
		desc.Usage |= old.Usage // Two plans may take turns at it.
	}
	const least, doubled = 16 << 10, 1 << 20
	spare := min(max(desc.Bytes/4, min(desc.Bytes, doubled)), max(desc.Bytes/16, int(d.Capacity()/1024))) // A small device has less to spare.
	roomy := int(AlignUp(uint64(desc.Bytes+spare), 16))
	desc.Bytes, desc.Usage, desc.Shared = max(min(roomy, d.MaxBufferBytes()&^15), desc.Bytes, least), desc.Usage|CopyTarget, true
	grown, err := d.NewBuffer(desc, Memory{})
	if err != nil {
		return err
	}
	if *b != nil {
		d.Retire(*b)
	}
	*b = grown
	return nil
}

// Extend is Reserve for a storage buffer that keeps its contents, and has zeros after them.
func (d *Device) Extend(b **Buffer, name string, bytes int) error {
	old := *b
	if err := d.Reserve(b, name, StorageRead|StorageWrite|CopySource, bytes); err != nil || *b == old {
		return err
	}
	return d.Setup(func(c *Commands) {
		kept := 0
		if old != nil {
			kept = old.Bytes
		}
		c.Copy(*b, old, kept)
		c.FillPart(*b, kept, (*b).Bytes-kept, 0)
		c.Fence()
	})
}
