//go:build !windows

package precise

import "time"

// Now returns the time. It does not allocate.
func Now() time.Time { return time.Now() }
