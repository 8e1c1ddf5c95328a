package engine

import (
	"errors"

	"github.com/keel/keel/internal/gpu"
)

// The failures that a program can act on. Test for them with [errors.Is].
var (
	// ErrNoDevice means that there is no Vulkan driver, or no device that fits.
	ErrNoDevice = gpu.ErrNoDevice
	// ErrUnsupported means that the device lacks a feature, a format or a size that was asked of it.
	ErrUnsupported = gpu.ErrUnsupported
	// ErrOutOfMemory means that Vulkan refused an allocation. The renderer can still be used,
	// unless the error is ErrDeviceLost too.
	ErrOutOfMemory = gpu.ErrOutOfMemory
	// ErrDeviceLost means that the device was reset or removed, or had no memory to take work.
	// Close every renderer on it, and make new ones.
	ErrDeviceLost = gpu.ErrDeviceLost
)

var (
	errClosed   = errors.New("the renderer is closed")
	errNoWindow = errors.New("the renderer has no window")
)
