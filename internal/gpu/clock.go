package gpu

import "time"

// clock relates the device's timestamps to the CPU's time, with no extension and no work of its
// own. Work cannot start before it was submitted, nor end after it was seen to be over, and each
// reading moves the relation by the least that keeps both true. That also follows drift.
type clock struct {
	tick uint64
	time time.Time // That of tick.
}

// place returns the time of a tick that came between earliest and latest.
func (c *clock) place(tick uint64, earliest, latest time.Time, bits uint32, nsPerTick float64) time.Time {
	at := earliest
	if !c.time.IsZero() {
		at = c.time.Add(time.Duration(float64(ticksBetween(c.tick, tick, bits)) * nsPerTick))
	}
	if at.After(latest) {
		at = latest
	}
	if at.Before(earliest) {
		at = earliest
	}
	c.tick, c.time = tick, at
	return at
}

// Started returns the CPU's time at the earliest of the timestamps that Times has just returned.
func (r *Recorder) Started() time.Time {
	d, first, last := r.device, 0.0, 0.0
	for _, ms := range r.times[:r.stamped.Load()] {
		first, last = min(first, ms), max(last, ms)
	}
	early, late := time.Duration(first*1e6), time.Duration(last*1e6)
	d.tables.Lock()
	defer d.tables.Unlock()
	return d.clock.place(r.firstTick, r.submitted.Add(-early), time.Now().Add(-late), d.clockBits, float64(d.properties.Limits.TimestampPeriod)).Add(early)
}

// SetClock times a submission with nothing before it and nothing in it, which leaves the relation
// little room. It waits for the device.
func (d *Device) SetClock() error {
	r, err := d.NewRecorder(1)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := d.WaitIdle(); err != nil {
		return err
	}
	if _, err = r.Time(func(c *Commands) { c.Timestamp() }); err == nil {
		r.Started()
	}
	return err
}

// Time runs some commands on the graphics queue, waits for them, and returns their [Recorder.Times].
func (r *Recorder) Time(record func(*Commands)) ([]float64, error) {
	c, err := r.restart(Graphics)
	if err != nil {
		return nil, err
	}
	record(c)
	if _, err := r.Submit(c, 0); err != nil {
		return nil, err
	}
	if err := r.Wait(); err != nil {
		return nil, err
	}
	return r.Times()
}
