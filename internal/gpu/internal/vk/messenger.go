package vk

/*
#include <stdint.h>
extern uint32_t keelDebugMessage(uint32_t severity, uint32_t types, void *data, void *user);
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// Listener receives the messages of a debug messenger, on any thread.
type Listener struct {
	handle *cgo.Handle // In C memory, since Vulkan keeps the pointer.
	memory Arena
}

// NewListener returns a Listener that passes each message to report.
func NewListener(report func(message string)) *Listener {
	l := &Listener{}
	l.handle = Plain(&l.memory, cgo.NewHandle(report))
	return l
}

// CreateInfo describes a messenger that sends the listener warnings and errors of validation.
func (l *Listener) CreateInfo() DebugUtilsMessengerCreateInfoEXT {
	return DebugUtilsMessengerCreateInfoEXT{
		MessageSeverity: DebugUtilsMessageSeverityWarningBitEXT | DebugUtilsMessageSeverityErrorBitEXT,
		MessageType:     DebugUtilsMessageTypeValidationBitEXT | DebugUtilsMessageTypePerformanceBitEXT,
		PfnUserCallback: C.keelDebugMessage,
		PUserData:       unsafe.Pointer(l.handle),
	}
}

// Close releases the listener, once its messengers are destroyed.
func (l *Listener) Close() {
	l.handle.Delete()
	l.memory.Free()
}

//export keelDebugMessage
func keelDebugMessage(severity, types C.uint32_t, data, user unsafe.Pointer) C.uint32_t { //nolint:revive // cgo needs a name for each.
	message := (*DebugUtilsMessengerCallbackDataEXT)(data).PMessage
	(*cgo.Handle)(user).Value().(func(string))(C.GoString((*C.char)(unsafe.Pointer(message))))
	return 0
}
