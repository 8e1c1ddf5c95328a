package clock

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel         = syscall.NewLazyDLL("kernel32.dll")
	counter        = kernel.NewProc("QueryPerformanceCounter").Addr()
	ticksPerSecond = query(kernel.NewProc("QueryPerformanceFrequency").Addr())

	origin, firstTick = time.Now(), query(counter)
)

func query(function uintptr) (value int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&value))) // Neither can fail.
	return value
}

// Now returns the time. It does not allocate.
func Now() time.Time {
	ticks := query(counter) - firstTick
	seconds, rest := ticks/ticksPerSecond, ticks%ticksPerSecond // All at once would overflow.
	return origin.Add(time.Duration(seconds*1e9 + rest*1e9/ticksPerSecond))
}
