package exr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

var errCutOff = errors.New("the file is cut off")

type header struct {
	data, display image.Rectangle
	tiled         bool
	chunk         image.Point // The size of all but the last.
	method        method
	channels      []channel
	pixelSize     int // In bytes, of all channels.
	rgb           [3]*channel

	hasChromaticities bool
	toLinear          func(float32) float32 // Nil if the values are linear already.
	toBT709           *mgl32.Mat3           // Nil if the primaries are BT.709's already.
}

type channel struct {
	name string
	kind int
	// size is in bytes, and offset is the size of the channels before this one.
	size, offset int
}

const (
	kindInteger = iota
	kindHalf
	kindFloat
)

func readHeader(in *cursor, pixelLimit int) (*header, error) {
	const tiled, deep, multipart = 1 << 9, 1 << 11, 1 << 12
	magic, version := in.take(len(Magic)), in.int()
	attributes := map[string]*cursor{}
	for name := in.text(); name != ""; name = in.text() {
		in.text() // The type, which the name settles for all that are read here.
		attributes[name] = &cursor{rest: in.take(in.int())}
	}
	switch {
	case in.overrun:
		return nil, fmt.Errorf("%w in its header", errCutOff)
	case string(magic) != Magic || version&0xff != 2:
		return nil, errors.New("not an OpenEXR image of format 2")
	case version&(deep|multipart) != 0:
		return nil, errors.New("it is a deep or multi-part OpenEXR image; save it as one plain RGB image")
	}

	h := &header{tiled: version&tiled != 0}
	for _, a := range [...]struct {
		name     string
		required bool
		read     func(*cursor) error
	}{
		{"dataWindow", true, func(in *cursor) error { return readWindow(&h.data, in, pixelLimit) }},
		{"displayWindow", true, func(in *cursor) error { return readWindow(&h.display, in, pixelLimit) }},
		{"compression", true, h.readCompression},
		{"channels", true, h.readChannels},
		{"tiles", h.tiled, h.readTiles},
		{"chromaticities", false, h.readChromaticities},
		{"colorInteropID", false, h.readInteropID},
	} {
		value := attributes[a.name]
		if value == nil && a.required {
			return nil, fmt.Errorf("its header has no %s", a.name)
		} else if value == nil {
			continue
		}
		if err := a.read(value); value.overrun {
			return nil, fmt.Errorf("the %s in its header is cut off", a.name)
		} else if err != nil {
			return nil, err
		}
	}
	// The file's size vouches for the data window alone.
	if shown := h.display.Size(); shown.X*shown.Y > max(64*h.data.Dx()*h.data.Dy(), 1<<22) {
		return nil, fmt.Errorf("only %d×%d of its %d×%d pixels have data; crop the image", h.data.Dx(), h.data.Dy(), shown.X, shown.Y)
	}
	return h, nil
}

func readWindow(window *image.Rectangle, in *cursor, pixelLimit int) error {
	*window = image.Rectangle{image.Pt(in.int(), in.int()), image.Pt(in.int()+1, in.int()+1)}
	switch {
	case window.Empty():
		return errors.New("it has no pixels")
	case window.Dx() > pixelLimit/window.Dy():
		return fmt.Errorf("%d×%d pixels is too large; shrink the image", window.Dx(), window.Dy())
	}
	return nil
}

func (h *header) readCompression(in *cursor) error {
	code := in.take(1)[0]
	h.method = method{name: fmt.Sprint("type ", code)}
	if int(code) < len(methods) {
		h.method = methods[code]
	}
	if h.method.unpack == nil {
		return fmt.Errorf("it has %s compression, which Keel does not read; save it with ZIP or PIZ, as oiiotool does with --compression zip", h.method.name)
	}
	h.chunk = image.Pt(h.data.Dx(), h.method.scanlines)
	return nil
}

func (h *header) readTiles(in *cursor) error {
	if !h.tiled {
		return nil
	}
	if h.chunk = image.Pt(in.int(), in.int()); h.chunk.X < 1 || h.chunk.Y < 1 {
		return fmt.Errorf("its tiles are %d×%d pixels", h.chunk.X, h.chunk.Y)
	}
	return nil
}

func (h *header) readChannels(in *cursor) error {
	var names []string
	for name := in.text(); name != ""; name = in.text() {
		c := channel{name: name, kind: in.int(), size: 4, offset: h.pixelSize}
		in.take(4) // A hint for lossy compression.
		if sampling := image.Pt(in.int(), in.int()); sampling != image.Pt(1, 1) || name == "RY" || name == "BY" {
			return fmt.Errorf("channel %.40q is chroma or subsampled; save the image as RGB", name)
		}
		switch c.kind {
		case kindHalf:
			c.size = 2
		case kindInteger, kindFloat:
		default:
			return fmt.Errorf("channel %.40q has the unknown type %d", name, c.kind)
		}
		h.channels, h.pixelSize, names = append(h.channels, c), h.pixelSize+c.size, append(names, name)
	}
	for _, wanted := range [...][3]string{{"R", "G", "B"}, {"Y", "Y", "Y"}} {
		if h.rgb = [3]*channel{h.find(wanted[0]), h.find(wanted[1]), h.find(wanted[2])}; !slices.Contains(h.rgb[:], nil) {
			return nil
		}
	}
	return fmt.Errorf("it has neither R, G and B nor Y as half or float, only %.80q; save one layer as RGB", strings.Join(names, ", "))
}

func (h *header) find(name string) *channel {
	for i, c := range h.channels {
		if strings.EqualFold(c.name, name) && c.kind != kindInteger {
			return &h.channels[i]
		}
	}
	return nil
}

// cursor hands out bytes. Past its end it hands out a few zeros, so that one check serves many reads.
type cursor struct {
	rest    []byte
	overrun bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.overrun = nil, true
		return make([]byte, 8)
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) int() int { return int(int32(binary.LittleEndian.Uint32(c.take(4)))) }

// text reads up to a zero byte.
func (c *cursor) text() string {
	text, rest, ended := bytes.Cut(c.rest, []byte{0})
	if c.rest = rest; !ended {
		c.overrun = true
		return ""
	}
	return string(text)
}
