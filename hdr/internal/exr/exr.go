// Package exr reads the colours of OpenEXR images. A file need not be trusted.
package exr

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"
)

// Magic is how every file starts.
const Magic = "\x76\x2f\x31\x01"

// maxGrowth is deflate's best, which no other method here passes.
const maxGrowth = 1032

// Decode returns a file's display window as linear BT.709 red, green and blue, top row first. What the
// data window leaves out is black. Negative values and NaN become 0, and infinities finite.
// Of its workers, one is the caller's goroutine, which tells proceed the share that is done,
// and stops them all if that returns an error.
func Decode(file []byte, pixelLimit, workers int, proceed func(done float64) error) (size image.Point, pix []float32, err error) {
	in := &cursor{rest: file}
	h, err := readHeader(in, pixelLimit)
	if err != nil {
		return size, nil, err
	}
	chunks, err := h.findChunks(in, file)
	if err != nil {
		return size, nil, err
	}
	size = h.display.Size()
	pix = make([]float32, 3*size.X*size.Y)

	errs := make([]error, len(chunks))
	var next atomic.Int64
	work := func(proceed func(done float64) error) error {
		u := unpacker{header: h}
		for i := next.Add(1) - 1; i < int64(len(chunks)); i = next.Add(1) - 1 {
			if err := proceed(float64(i) / float64(len(chunks))); err != nil {
				next.Store(int64(len(chunks)))
				return err
			}
			rows, err := u.unpack(chunks[i])
			if err != nil {
				errs[i] = h.locate(chunks[i].area, err)
				next.Store(int64(len(chunks)))
				break
			}
			h.paint(pix, chunks[i].area, rows)
		}
		return nil
	}
	var others sync.WaitGroup
	for range min(workers, len(chunks)) - 1 {
		others.Go(func() { _ = work(func(float64) error { return nil }) })
	}
	err = work(proceed)
	others.Wait()
	return size, pix, cmp.Or(err, cmp.Or(errs...))
}

// A chunk is a tile, or a band of scanlines.
type chunk struct {
	area image.Rectangle
	data []byte
}

// findChunks reads the table of offsets, and proves that the file can hold the pixels it claims.
// The table runs top to bottom whatever the line order, and starts with the largest mip level.
func (h *header) findChunks(table *cursor, file []byte) ([]chunk, error) {
	across, down := (h.data.Dx()-1)/h.chunk.X+1, (h.data.Dy()-1)/h.chunk.Y+1
	if across*down > len(table.rest)/8 {
		return nil, errCutOff
	}
	chunks, unclaimed := make([]chunk, across*down), len(file)
	for i := range chunks {
		column, row := i%across, i/across
		corner := h.data.Min.Add(image.Pt(column*h.chunk.X, row*h.chunk.Y))
		c := &chunks[i]
		c.area = image.Rectangle{corner, corner.Add(h.chunk)}.Intersect(h.data)

		in := cursor{rest: file[min(binary.LittleEndian.Uint64(table.take(8)), uint64(len(file))):]}
		var named bool
		if h.tiled {
			named = [...]int{in.int(), in.int(), in.int(), in.int()} == [...]int{column, row, 0, 0}
		} else {
			named = in.int() == corner.Y
		}
		c.data = in.take(in.int())
		unclaimed -= len(c.data)
		switch raw := h.rawSize(c.area); {
		case in.overrun:
			return nil, h.locate(c.area, errCutOff)
		case !named || unclaimed < 0:
			return nil, h.locate(c.area, errors.New("the table of offsets points elsewhere"))
		case len(c.data) > raw || len(c.data)*maxGrowth < raw:
			return nil, h.locate(c.area, fmt.Errorf("%d bytes cannot unpack to %d", len(c.data), raw))
		}
	}
	return chunks, nil
}

func (h *header) rawSize(area image.Rectangle) int { return area.Dx() * area.Dy() * h.pixelSize }

func (h *header) locate(area image.Rectangle, err error) error {
	if h.tiled {
		return fmt.Errorf("tile at %v: %w", area.Min, err)
	}
	return fmt.Errorf("scanline %d: %w", area.Min.Y, err)
}

// paint copies the visible part of a chunk. Each of its rows holds one channel after another.
func (h *header) paint(pix []float32, area image.Rectangle, rows []byte) {
	visible := area.Intersect(h.display)
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		row := rows[(y-area.Min.Y)*area.Dx()*h.pixelSize:]
		out := pix[3*((y-h.display.Min.Y)*h.display.Dx()+visible.Min.X-h.display.Min.X):]
		for x := visible.Min.X; x < visible.Max.X; x, out = x+1, out[3:] {
			var color mgl32.Vec3
			for i, c := range h.rgb {
				color[i] = c.value(row[c.offset*area.Dx()+(x-area.Min.X)*c.size:])
				if h.toLinear != nil {
					color[i] = h.toLinear(color[i])
				}
			}
			if h.toBT709 != nil {
				color = h.toBT709.Mul3x1(color)
			}
			for i, v := range color {
				if v > 0 {
					out[i] = min(v, math.MaxFloat32)
				}
			}
		}
	}
}

// value reads one sample. In a half, infinity is a sun that overflowed, so it stays the brightest.
func (c *channel) value(data []byte) float32 {
	const largestHalf = 65504
	if c.kind == kindHalf {
		return min(float16.Frombits(binary.LittleEndian.Uint16(data)).Float32(), largestHalf)
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(data))
}
