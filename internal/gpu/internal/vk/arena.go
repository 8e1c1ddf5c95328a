package vk

// #include <stdlib.h>
import "C"

import "unsafe"

// Arena is C memory in which the arguments of calls are built, so that a call allocates
// nothing in Go, and C never sees a Go pointer to a Go pointer. The zero Arena is ready.
type Arena struct {
	chunks      [][]byte
	chunk, used int
}

const chunkSize = 64 << 10

// Reset makes the arena's memory available again. Earlier results must no longer be used.
func (a *Arena) Reset() { a.chunk, a.used = 0, 0 }

// Free returns the arena's memory to the system.
func (a *Arena) Free() {
	for _, chunk := range a.chunks {
		C.free(unsafe.Pointer(&chunk[0]))
	}
	*a = Arena{}
}

func (a *Arena) take(size int) unsafe.Pointer {
	size = (size + 7) &^ 7
	for a.chunk < len(a.chunks) && a.used+size > len(a.chunks[a.chunk]) {
		a.chunk, a.used = a.chunk+1, 0
	}
	if a.chunk == len(a.chunks) {
		n := max(size, chunkSize)
		a.chunks = append(a.chunks, unsafe.Slice((*byte)(C.malloc(C.size_t(n))), n))
	}
	memory := a.chunks[a.chunk][a.used : a.used+size]
	a.used += size
	clear(memory) // The garbage collector reads a pointer field's old value when it is written.
	return unsafe.Pointer(&memory[0])
}

// Make returns n zero values in the arena.
func Make[T any](a *Arena, n int) []T {
	if n == 0 {
		return nil
	}
	var zero T
	return unsafe.Slice((*T)(a.take(n*int(unsafe.Sizeof(zero)))), n)
}

// Plain copies values that have no sType into the arena, and returns the first, or nil.
func Plain[T any](a *Arena, values ...T) *T {
	array := Make[T](a, len(values))
	copy(array, values)
	return unsafe.SliceData(array)
}

// Tagged is a struct that begins with an sType.
type Tagged interface{ structureType() StructureType }

// New is [Plain] for structs that have an sType, which it fills in.
func New[T Tagged](a *Arena, values ...T) *T {
	var zero T
	array := unsafe.Slice(Plain(a, values...), len(values))
	for i := range array {
		*(*StructureType)(unsafe.Pointer(&array[i])) = zero.structureType()
	}
	return unsafe.SliceData(array)
}

// Next is [New] for a struct that extends another through pNext.
func Next[T Tagged](a *Arena, value T) unsafe.Pointer { return unsafe.Pointer(New(a, value)) }

// String copies text into the arena, with a terminator, aligned for any use.
func (a *Arena) String(text string) *byte {
	array := Make[byte](a, len(text)+1)
	copy(array, text)
	return &array[0]
}

// Strings copies a list of names into the arena.
func (a *Arena) Strings(texts []string) **byte {
	array := Make[*byte](a, len(texts))
	for i, text := range texts {
		array[i] = a.String(text)
	}
	return unsafe.SliceData(array)
}
