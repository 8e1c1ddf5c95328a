package mip

import (
	"math"
	"sync"

	"github.com/keel/keel/hdr"
)

// codec converts colour channels between 8-bit codes and 16-bit linear values.
type codec struct {
	linear [1 << 8]uint16
	code   [1 << 16]byte
}

var (
	linearCodec = sync.OnceValue(func() *codec { return newCodec(func(v float64) float64 { return v }) })
	srgbCodec   = sync.OnceValue(func() *codec { return newCodec(hdr.DecodeSRGB) })
)

func newCodec(decode func(float64) float64) *codec {
	c := new(codec)
	v := 0
	for code := range c.linear {
		c.linear[code] = uint16(math.Round(opaque * decode(float64(code)/255)))
		for next := opaque * decode((float64(code)+0.5)/255); v < len(c.code) && float64(v) < next; v++ {
			c.code[v] = byte(code)
		}
	}
	return c
}

// decoded converts l's rows as they are asked for, since a whole 16-bit copy would not
// stay in the cache.
func (c *codec) decoded(l Level) source {
	rows := make([]texel, maxTaps*l.Width)
	return source{l.Width, l.Height, func(y int) []texel {
		row := rows[y%maxTaps*l.Width:][:l.Width]
		pix := l.Pix[4*y*l.Width:]
		for x := range row {
			p := (*[4]byte)(pix[4*x : 4*x+4])
			row[x] = texel{c.linear[p[0]], c.linear[p[1]], c.linear[p[2]], 257 * uint16(p[3])}
		}
		return row
	}}
}

func (c *codec) encode(p plane) Level {
	pix := make([]byte, 4*len(p.texels))
	for i, t := range p.texels {
		out := (*[4]byte)(pix[4*i : 4*i+4])
		out[0], out[1], out[2], out[3] = c.code[t.r], c.code[t.g], c.code[t.b], byte((uint32(t.a)+128)/257)
	}
	return Level{p.width, p.height, pix}
}
