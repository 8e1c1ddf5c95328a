package gpu

// Reserve replaces a buffer that is nil or too small, with room to spare, and retires the old one.
// Both queues may use it.
func (d *Device) Reserve(b **Buffer, name string, usage Usage, bytes int) error {
	return d.ReserveAs(b, BufferDesc{Name: name, Bytes: bytes, Usage: usage})
}

// ReserveAs is Reserve for any kind of buffer.
func (d *Device) ReserveAs(b **Buffer, desc BufferDesc) error {
	if *b != nil && (*b).Bytes >= desc.Bytes {
		return nil
	}
	const least, doubled = 16 << 10, 1 << 20
	roomy := int(AlignUp(uint64(desc.Bytes+max(desc.Bytes/4, min(desc.Bytes, doubled))), 16))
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
