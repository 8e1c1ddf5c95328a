// Package clock tells the time finely enough to measure part of a frame. On Windows, [time.Now]
// moves only at the system's tick, which may be 15.6 ms. Compare its times only with each other.
package clock

import "time"

// Since is [time.Since] for a time that [Now] gave.
func Since(start time.Time) time.Duration { return Now().Sub(start) }
