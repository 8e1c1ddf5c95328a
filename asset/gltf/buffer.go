package gltf

import (
	"cmp"
	"errors"
	"fmt"
)

// readBuffers reads every buffer. The first, if it has no URI, is a .glb's binary chunk.
func (l *loader) readBuffers(bin []byte) error {
	l.buffers = make([][]byte, len(l.doc.Buffers))
	for i, buffer := range l.doc.Buffers {
		var data []byte
		var err error
		switch packed := buffer.Extensions.meshopt(); {
		case packed != nil && packed.Fallback:
			continue
		case buffer.URI != "":
			data, err = l.folder.read(buffer.URI)
		case i == 0 && bin != nil:
			data = bin
		default:
			continue // An extension's placeholder, and a fault only if something reads it.
		}
		if err == nil && len(data) < int(buffer.ByteLength) {
			err = fmt.Errorf("it is cut off: it has %d of its %d bytes", len(data), buffer.ByteLength)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", label("buffer", i, fileName(buffer.URI)), err)
		}
		l.buffers[i] = data
	}
	l.budget.allow(l.folder.bytesRead)
	return l.planInflation()
}

// view returns the bytes of a buffer view, and its stride, which is zero if they are packed.
func (l *loader) view(r ref) (data []byte, stride int, err error) {
	view, err := find(l.doc.BufferViews, r, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if inflated, ok := l.inflated[r.index]; ok {
		data, err = inflated()
	} else {
		data, err = l.span(view.Buffer, view.ByteOffset, view.ByteLength)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("buffer view %d: %w", r.index, err)
	}
	return data, int(view.ByteStride), nil
}

// span returns a part of a buffer.
func (l *loader) span(r ref, offset, length integer) ([]byte, error) {
	buffer, err := find(l.buffers, r, "buffer")
	switch {
	case err != nil:
		return nil, err
	case *buffer == nil:
		return nil, errors.New("its buffer has no URI, and no binary chunk stands in for one")
	case int(length) > len(*buffer)-int(offset):
		return nil, fmt.Errorf("its %d bytes at offset %d are past its buffer's %d", length, offset, len(*buffer))
	}
	return (*buffer)[offset:][:length], nil
}

// elements returns the bytes from offset on, having checked that count elements fit in them.
func (l *loader) elements(view ref, offset integer, count int, f format) (data []byte, stride int, err error) {
	if data, stride, err = l.view(view); err != nil {
		return nil, 0, err
	}
	size := f.size()
	stride = cmp.Or(stride, size)
	if stride < size {
		return nil, 0, fmt.Errorf("its elements of %d bytes overlap at a stride of %d", size, stride)
	}
	if count == 0 {
		return nil, stride, nil
	}
	if room := len(data) - int(offset) - size; room < 0 || count-1 > room/stride {
		return nil, 0, fmt.Errorf("its %d elements at offset %d are past the %d bytes of buffer view %d",
			count, offset, len(data), view.index)
	}
	return data[offset:], stride, nil
}
