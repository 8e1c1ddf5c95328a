package gpu

import (
	"errors"
	"fmt"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// The kinds of failure that a program can act on.
var (
	ErrNoDevice    = errors.New("no usable Vulkan device")
	ErrUnsupported = errors.New("unsupported")
	ErrOutOfMemory = errors.New("out of memory")
	ErrDeviceLost  = errors.New("the device is lost")
)

// check turns a failure into an error that names what was being made or done.
func check(result vk.Result, what string) error {
	if result >= 0 {
		return nil
	}
	var kind error
	switch result {
	case vk.ErrorOutOfDeviceMemory, vk.ErrorOutOfHostMemory, vk.ErrorMemoryMapFailed, vk.ErrorTooManyObjects:
		kind = ErrOutOfMemory
	case vk.ErrorExtensionNotPresent, vk.ErrorFeatureNotPresent, vk.ErrorFormatNotSupported, vk.ErrorLayerNotPresent:
		kind = ErrUnsupported
	case vk.ErrorDeviceLost:
		kind = ErrDeviceLost
	default:
		return fmt.Errorf("%s: %w", what, result)
	}
	return fmt.Errorf("%s: %w (%w)", what, kind, result)
}

// checkSending is check for a step that work cannot do without. What the device holds is then not
// what Keel believes, which is as bad as losing it.
func checkSending(result vk.Result, what string) error {
	err := check(result, what)
	if err != nil && result != vk.ErrorDeviceLost {
		return fmt.Errorf("%w, so %w", err, ErrDeviceLost)
	}
	return err
}

// Unsupported formats an error that is [ErrUnsupported], without saying so.
func Unsupported(format string, args ...any) error { return unsupported{fmt.Errorf(format, args...)} }

type unsupported struct{ error }

func (u unsupported) Unwrap() []error { return []error{ErrUnsupported, u.error} }
