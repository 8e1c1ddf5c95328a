package engine

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// Capture is a frame on its way to the CPU. Its methods may be called from any goroutine, while
// the renderer goes on drawing.
type Capture struct {
	// Frame is the frame's number, as in [Stats].
	Frame int

	mutex  sync.Mutex
	from   *captures
	memory *captureBuffers // Nil once closed.
	bounds image.Rectangle
	done   uint64
}

// captureBuffers is the memory that a capture arrives in.
type captureBuffers struct {
	device  *gpu.Device
	buffers [spirv.EncodeLinear + 1]*gpu.Buffer // By encoding.
}

// captures are those of one renderer.
type captures struct {
	mutex sync.Mutex
	open  []*Capture
	spare []*captureBuffers
}

var errCaptureClosed = errors.New("the capture, or its renderer, is closed")

// Capture starts copying the last frame's outputs to the CPU, and returns without waiting for
// the frame. Close the capture, so that the next can use its memory.
func (r *Renderer) Capture() (*Capture, error) {
	defer r.trace.cpu.Since("Capture", time.Now(), r.stats.submitted)
	var sources [len(captureBuffers{}.buffers)]gpu.Source
	var failure error
	for encoding := range sources {
		if source, err := r.output(encoding); err == nil {
			sources[encoding] = source
		} else if failure == nil || r.config.Outputs>>encoding&1 != 0 {
			failure = err
		}
	}
	if sources == [len(sources)]gpu.Source{} {
		return nil, failure
	}
	c := r.captures.take(r.device)
	c.Frame, c.bounds = r.stats.submitted, r.bounds()
	downloads, err := c.memory.fit(sources[:])
	if err == nil {
		c.done, err = r.copier.Download(downloads...)
	}
	if err = cmp.Or(err, r.device.ValidationErrors()); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// fit leaves a buffer for each source, and for nothing else.
func (m *captureBuffers) fit(sources []gpu.Source) (downloads []gpu.Download, err error) {
	for i, from := range sources {
		size := 0
		if from.Image != nil {
			size = from.Width * from.Height * from.Format.Bytes()
		}
		if old := m.buffers[i]; old != nil && old.Bytes != size {
			m.device.Retire(old)
			m.buffers[i] = nil
		}
		if size == 0 {
			continue
		}
		if m.buffers[i] == nil {
			desc := gpu.BufferDesc{Name: "a capture", Bytes: size, Usage: gpu.CopyTarget, Location: gpu.Readback}
			if m.buffers[i], err = m.device.NewBuffer(desc, gpu.Memory{}); err != nil {
				return nil, err
			}
		}
		downloads = append(downloads, gpu.Download{From: from, To: m.buffers[i]})
	}
	return downloads, m.device.Send()
}

func (s *captures) take(device *gpu.Device) *Capture {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := &Capture{from: s}
	if last := len(s.spare) - 1; last >= 0 {
		c.memory, s.spare = s.spare[last], s.spare[:last]
	} else {
		c.memory = &captureBuffers{device: device.Fork()}
	}
	s.open = append(s.open, c)
	return c
}

// close closes the captures that are open, and frees all. Their copies must be over.
func (s *captures) close() (err error) {
	s.mutex.Lock()
	open := slices.Clone(s.open)
	s.mutex.Unlock()
	for _, c := range open {
		c.Close()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, m := range s.spare {
		for _, b := range m.buffers {
			b.Close()
		}
		err = cmp.Or(err, m.device.Close())
	}
	s.spare = nil
	return err
}

// Close gives the capture's memory back to the renderer, and does not wait. The images that it
// has returned stay valid. A second call does nothing, and closing the renderer closes it too.
func (c *Capture) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.memory == nil {
		return
	}
	s := c.from
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.open = slices.DeleteFunc(s.open, func(other *Capture) bool { return other == c })
	s.spare, c.memory = append(s.spare, c.memory), nil
}

// Ready reports whether the capture's images can be had without waiting. One is ready at the
// latest when Render has returned the statistics of a later frame.
func (c *Capture) Ready() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.memory == nil || c.memory.device.Reached(c.done)
}

// SDR is [Renderer.SDR] for the captured frame. It waits for that frame alone.
func (c *Capture) SDR() (*image.RGBA, error) { return sdrImage(c.read(spirv.EncodeSRGB)) }

// HDR10 is [Renderer.HDR10] for the captured frame. It waits for that frame alone.
func (c *Capture) HDR10() (*image.RGBA64, error) { return hdr10Image(c.read(spirv.EncodePQ)) }

// Linear is [Renderer.Linear] for the captured frame. It waits for that frame alone.
func (c *Capture) Linear() (*hdr.Image, error) { return linearImage(c.read(spirv.EncodeLinear)) }

func (c *Capture) read(encoding int) ([]byte, image.Rectangle, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case c.memory == nil:
		return nil, c.bounds, errCaptureClosed
	case c.memory.buffers[encoding] == nil:
		return nil, c.bounds, errors.New("that output is not in Config.Outputs")
	}
	if err := c.memory.device.WaitFor(c.done); err != nil {
		return nil, c.bounds, err
	}
	return bytes.Clone(c.memory.buffers[encoding].Mapped), c.bounds, nil
}
