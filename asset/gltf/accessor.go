package gltf

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unsafe"
)

// accessor is an array whose every byte is known to exist, so that reading it cannot fail.
type accessor struct {
	format
	count  int
	data   []byte // Nil means zeros.
	stride int

	// The elements that a sparse accessor replaces, rising, and their new values.
	replaced     []uint32
	replacements []byte
	sparseStride int

	window span // The elements to read.
}

// span is a run of elements.
type span struct{ first, count int }

// describe finds an accessor that must have one of the given shapes.
func (l *loader) describe(r ref, shapes []string) (*accessorJSON, error) {
	source, err := find(l.doc.Accessors, r, "accessor")
	if err != nil {
		return nil, err
	}
	if !slices.Contains(shapes, source.Type) {
		return nil, fmt.Errorf("accessor %d: its type is %.20q, not %s", r.index, source.Type, strings.Join(shapes, " or "))
	}
	return source, nil
}

// open checks an accessor that must have one of the given shapes. Its window is the whole of it.
func (l *loader) open(r ref, shapes ...string) (*accessor, error) {
	source, err := l.describe(r, shapes)
	if err != nil {
		return nil, err
	}
	a := &accessor{count: int(source.Count), window: span{count: int(source.Count)}}
	a.format, err = newFormat(source.Type, source.ComponentType, source.Normalized)
	if err == nil && source.BufferView.set {
		a.data, a.stride, err = l.elements(source.BufferView, source.ByteOffset, a.count, a.format)
	}
	if err == nil && source.Sparse != nil {
		if err = l.openSparse(a, source.Sparse); err != nil {
			err = fmt.Errorf("sparse part: %w", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("accessor %d: %w", r.index, err)
	}
	return a, nil
}

func (l *loader) openSparse(a *accessor, sparse *sparseJSON) (err error) {
	indices := &accessor{count: int(sparse.Count), window: span{count: int(sparse.Count)}}
	if indices.format, err = newFormat("SCALAR", sparse.Indices.ComponentType, false); err != nil {
		return err
	}
	indices.data, indices.stride, err = l.elements(sparse.Indices.BufferView, sparse.Indices.ByteOffset, indices.count, indices.format)
	if err != nil {
		return err
	}
	a.replacements, a.sparseStride, err = l.elements(sparse.Values.BufferView, sparse.Values.ByteOffset, indices.count, a.format)
	if err != nil {
		return err
	}
	if err = l.budget.spend(indices.count, 4); err != nil {
		return err
	}
	if a.replaced, err = indices.indices(); err != nil {
		return err
	}
	for i, index := range a.replaced {
		if int64(index) >= int64(a.count) {
			return fmt.Errorf("index %d is past its %d elements", index, a.count)
		}
		if i > 0 && index <= a.replaced[i-1] {
			return fmt.Errorf("its indices must rise, but %d follows %d", index, a.replaced[i-1])
		}
	}
	return nil
}

// stored yields the elements of the window that have bytes, counted from its start.
// A replacement comes after the element that it replaces.
func (a *accessor) stored() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i := 0; i < a.window.count && a.data != nil; i++ {
			if !yield(i, a.data[(a.window.first+i)*a.stride:]) {
				return
			}
		}
		for k, index := range a.replaced {
			if i := int(index) - a.window.first; i >= 0 && i < a.window.count && !yield(i, a.replacements[k*a.sparseStride:]) {
				return
			}
		}
	}
}

// copyOf returns the window in one copy, if its bytes are those of a list of T, whose components are of some type.
// Every machine that Keel runs on is little-endian.
func copyOf[T any](a *accessor, component integer) (values []T, ok bool) {
	size := int(unsafe.Sizeof(*new(T)))
	if a.component != component || a.normalized || a.size() != size || a.stride != size || a.data == nil || len(a.replaced) > 0 {
		return nil, false
	}
	values = make([]T, a.window.count)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), size*len(values)), a.data[a.window.first*size:])
	return values, true
}

// floats returns the components of each element in turn.
func (a *accessor) floats() []float32 {
	width := a.components()
	values := make([]float32, a.window.count*width)
	for i, data := range a.stored() {
		a.decode(values[i*width:], data)
	}
	return values
}

// indices returns the elements of a scalar accessor exactly, which floats cannot.
func (a *accessor) indices() ([]uint32, error) {
	if !a.unsigned() {
		return nil, errors.New("they are not unsigned integers")
	}
	if values, ok := copyOf[uint32](a, unsignedInt); ok {
		return values, nil
	}
	values := make([]uint32, a.window.count)
	for i, data := range a.stored() {
		values[i] = a.uint(data)
	}
	return values, nil
}

// vectors returns the elements of an accessor, or nil if there is none.
// Components that it lacks are zero.
func vectors[V vector](a *accessor) []V {
	if a == nil {
		return nil
	}
	if values, ok := copyOf[V](a, float); ok {
		return values
	}
	values := make([]V, a.window.count)
	var element [16]float32
	for i, data := range a.stored() {
		a.decode(element[:], data)
		for k := range len(values[i]) {
			values[i][k] = element[k]
		}
	}
	return values
}
