package gpu

import (
	"sync"
	"time"
)

// frameClock says which frame was the device's latest, and when it was submitted.
type frameClock struct {
	sync.Mutex
	frames int
	at     time.Time

	turn sync.Mutex // Held by whoever has the next gap.
}

// NoteFrame says that a frame has just been submitted.
func (d *core) NoteFrame() {
	d.frames.Lock()
	frame := d.frames.frames + 1
	d.frames.frames, d.frames.at = frame, time.Now()
	d.frames.Unlock()
	d.ageSpares(frame)
}

// LastFrame returns the number of the device's frames, and the time since the latest.
func (d *core) LastFrame() (frames int, ago time.Duration) {
	d.frames.Lock()
	defer d.frames.Unlock()
	return d.frames.frames, time.Since(d.frames.at)
}

// Background is Fork for work beside the frames, which gives way to them.
func (d *Device) Background() *Device {
	background := d.Fork()
	background.givesWay = true
	return background
}

// awaitFrameGap returns just after a frame has been submitted, or once none seems to be coming.
// A driver lets nothing be submitted while it maps or unmaps memory, which takes milliseconds.
func (d *core) awaitFrameGap() {
	const patience = 40 * time.Millisecond
	d.frames.turn.Lock()
	defer d.frames.turn.Unlock()
	before, ago := d.LastFrame()
	for now := before; now == before && ago < patience; now, ago = d.LastFrame() {
		time.Sleep(time.Millisecond / 4)
	}
}
