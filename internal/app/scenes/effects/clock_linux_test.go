package effects

import (
	"time"

	"golang.org/x/sys/unix"
)

func init() {
	now = func() time.Duration {
		var t unix.Timespec
		_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t) // Linux always has this clock.
		return time.Duration(t.Nano())
	}
}
