package gpuscene

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/keel/keel/internal/gpu"
)

const wordBytes = 4

// lengthen adds zeros. A slice that has to move gets room for half as many again, so that a large scene's seldom does.
func lengthen[T any](s []T, by int) []T {
	if len(s)+by > cap(s) {
		s = append(make([]T, 0, (len(s)+by)*3/2+1), s...)
	}
	return append(s, make([]T, by)...)
}

// mirror is a slice that the device has a copy of.
type mirror[T any] struct {
	items  []T
	unsent bitset.BitSet
	dirty  bool
}

// touch notes that an item differs from the device's.
func (m *mirror[T]) touch(i int) {
	m.unsent.Set(uint(i))
	m.dirty = true
}

func (m *mirror[T]) set(i int, item T) {
	if missing := i + 1 - len(m.items); missing > 0 {
		m.items = lengthen(m.items, missing)
	}
	m.items[i] = item
	m.touch(i)
}

// replace is a quicker set, for an item that has been set before.
func (m *mirror[T]) replace(i int, item T) {
	m.items[i], m.dirty = item, true
	m.unsent.Words()[i/64] |= 1 << (i % 64)
}

func (m *mirror[T]) touchAll() {
	m.unsent.ClearAll().FlipRange(0, uint(len(m.items)))
	m.dirty = true
}

// send hands over the runs of items that differ, each with its offset in bytes.
func (m *mirror[T]) send(write func(offset int, data []byte) error) error {
	if !m.dirty {
		return nil
	}
	gap := uint(1024 / gpu.SizeOf[T](1)) // Sending this many is cheaper than starting another copy.
	for next, more := m.unsent.NextSet(0); more; {
		first, last := next, next
		for ; more && next <= last+gap; next, more = m.unsent.NextSet(last + 1) {
			end, found := m.unsent.NextClear(next)
			if last = end - 1; !found {
				last = m.unsent.Len() - 1
			}
		}
		if err := write(gpu.SizeOf[T](int(first)), gpu.Bytes(m.items[first:last+1])); err != nil {
			return err
		}
	}
	m.unsent.ClearAll()
	m.dirty = false
	return nil
}

// table is a mirror with a buffer of its own.
type table[T any] struct {
	mirror[T]
	free []int
}

func (t *table[T]) add(item T) (index int) {
	index = len(t.items)
	if last := len(t.free) - 1; last >= 0 {
		index, t.free = t.free[last], t.free[:last]
	}
	t.set(index, item)
	return index
}

func (t *table[T]) remove(index int) {
	var zero T
	t.set(index, zero)
	t.free = append(t.free, index)
}

// commit sets up the copies that bring a buffer up to date, and extends it if it is too small.
func (t *table[T]) commit(device *gpu.Device, b **gpu.Buffer, name string) error {
	if err := device.Extend(b, name, gpu.SizeOf[T](len(t.items))); err != nil {
		return err
	}
	return t.send(func(offset int, data []byte) error { return device.Write(*b, offset, data) })
}
