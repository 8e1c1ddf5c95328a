package vk

import "sync/atomic"

var fault atomic.Pointer[func(command string) Result]

// Inject is for tests. Until undo, every command in the process that can fail first asks hook, by
// its name without "vk". Any answer but Success is its result, and the driver is not called.
func Inject(hook func(command string) Result) (undo func()) {
	fault.Store(&hook)
	return func() { fault.Store(nil) }
}

func injected(command string) Result {
	if hook := fault.Load(); hook != nil {
		return (*hook)(command)
	}
	return Success
}
