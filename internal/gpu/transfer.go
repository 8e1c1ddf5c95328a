package gpu

import (
	"cmp"
	"slices"
)

// uploads gathers the transfers outside a frame into command buffers, which take turns.
type uploads struct {
	recorders [frameTurns]*Recorder
	turn      int
	open      *Commands
}

// With frameTurns, two frames in flight can each send four times and never wait. Work that may wait has fewer.
const frameTurns, otherTurns = 8, 3

// sendBytes bounds the staging memory that loading a scene takes.
const sendBytes = minStagingBytes / 2

// Setup records commands that run on the graphics queue after all that was submitted before the
// next Send, and before all that is submitted to that queue later.
func (d *Device) Setup(record func(*Commands)) error {
	if full, err := d.uploads.record(d, Graphics, record); !full {
		return err
	}
	return d.Send()
}

// record adds to the open commands, and reports whether it is time to submit them.
func (u *uploads) record(d *Device, q Queue, record func(*Commands)) (full bool, err error) {
	c, err := u.commands(d, q)
	if err != nil {
		return false, err
	}
	if record(c); c.err != nil { // Only that command is missing, and those of others must still be sent.
		err, c.err = c.err, nil
		return false, err
	}
	return len(c.recorder.staging) > 1 || c.recorder.staged >= sendBytes, nil
}

func (u *uploads) commands(d *Device, q Queue) (c *Commands, err error) {
	if u.open != nil {
		return u.open, nil
	}
	if u.turn = (u.turn + 1) % frameTurns; d.givesWay || q == transferQueue {
		u.turn %= otherTurns
	}
	if u.recorders[u.turn] == nil {
		if u.recorders[u.turn], err = d.NewRecorder(0); err != nil {
			return nil, err
		}
	}
	if c, err = u.recorders[u.turn].restart(q); err != nil {
		return nil, err
	}
	c.Fence()
	u.open = c
	return c, nil
}

// Send submits what Setup recorded, and does not wait for it. It does wait for the transfer queue
// to finish this handle's uploads. It also closes the retired things that the device has finished with.
func (d *Device) Send() error {
	err := d.finishTransfers()
	if c := d.uploads.open; c != nil {
		d.uploads.open = nil
		c.Barriers(Barrier{Before: Everything, After: Everything.Or(hostReads)})
		_, failure := c.recorder.Submit(c, d.latest()[Compute])
		err = cmp.Or(err, failure)
	}
	d.collect()
	return err
}

// Flush is Send, and then waits until both queues and the CPU can see the results.
func (d *Device) Flush() error {
	d.stalls++
	err := d.Send()
	if r := d.uploads.recorders[d.uploads.turn]; r != nil {
		return cmp.Or(err, r.Wait())
	}
	return err
}

// Warm makes the command buffers and the staging memory that Setup and uploads would make when first used.
func (d *Device) Warm() error {
	reserve := func(c *Commands) { c.err = c.recorder.Reserve() }
	for range d.uploads.recorders {
		if err := cmp.Or(d.Setup(reserve), d.transfer(reserve), d.Send()); err != nil {
			return err
		}
	}
	return nil
}

// Prime does what may be slow in the next Setup and Send, so that a caller can hold a lock over those:
// it waits for this handle's uploads and for a command buffer, and makes its staging memory.
func (d *Device) Prime() error {
	return cmp.Or(d.finishTransfers(), d.Setup(func(c *Commands) { c.err = c.recorder.Reserve() }))
}

// Write sets up a copy of data into a buffer.
func (d *Device) Write(b *Buffer, offset int, data []byte) error {
	for piece := range slices.Chunk(data, sendBytes) {
		if err := d.Setup(func(c *Commands) { c.Write(b, offset, piece) }); err != nil {
			return err
		}
		offset += len(piece)
	}
	return nil
}

// NewBufferWith returns a buffer on the device that holds data after the next Send.
func (d *Device) NewBufferWith(name string, usage Usage, data []byte) (*Buffer, error) {
	b, err := d.NewBuffer(BufferDesc{Name: name, Bytes: len(data), Usage: usage | CopyTarget, Shared: true}, Memory{})
	if err != nil {
		return nil, err
	}
	if err := d.Write(b, 0, data); err != nil {
		d.Retire(b)
		return nil, err
	}
	return b, nil
}
