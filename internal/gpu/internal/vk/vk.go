// Package vk is a Vulkan binding, generated from Khronos' registry for the commands that Keel
// calls. It opens the loader at run time, so building it needs no headers.
//
// Its structs have C's layout. One that holds pointers must be built in an [Arena].
//
// The trampolines must never be marked nocallback: a debug messenger that is written in Go would then panic.
package vk

import (
	"bytes"
	"fmt"
	"unsafe"
)

//go:generate go run ./gen

// Handles are passed as 64-bit integers, so a 32-bit build must not compile.
var _ [unsafe.Sizeof(uintptr(0)) - 8]struct{}

// Bool is VkBool32.
type Bool uint32

// BoolOf converts a Go bool.
func BoolOf(b bool) Bool {
	if b {
		return True
	}
	return 0
}

// The API's untyped constants.
const (
	True               = 1
	WholeSize          = ^uint64(0)
	Remaining          = ^uint32(0) // All remaining mip levels or array layers.
	QueueFamilyIgnored = ^uint32(0)
	LodClampNone       = 1000
	Version13          = 1<<22 | 3<<12
)

// Error returns the result's name in the specification.
func (r Result) Error() string {
	if name, ok := resultNames[r]; ok {
		return name
	}
	return fmt.Sprintf("VkResult %d", int32(r))
}

// GoString returns the text in one of Vulkan's fixed arrays of characters.
func GoString(array []byte) string {
	text, _, _ := bytes.Cut(array, []byte{0})
	return string(text)
}
