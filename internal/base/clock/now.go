//go:build !windows

package clock

import "time"

// Now returns the time. It does not allocate.
func Now() time.Time { return time.Now() }
