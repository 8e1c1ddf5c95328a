package hdr

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/vecmath"
)

var xyzToBT709 = mgl64.Mat3FromRows(mgl64.Vec3{3.240970, -1.537383, -.498611}, mgl64.Vec3{-.969244, 1.875968, .041555}, mgl64.Vec3{.055630, -.203977, 1.056972})

type radianceHeader struct {
	xyz      bool
	exposure float64
	// across steps from one scanline to the next, and along within one.
	across, along axis
}

// axis is half of a resolution line, such as "-Y 512".
type axis struct {
	vertical bool
	reversed bool // Right to left, or bottom to top.
	length   int
}

func decodeRadiance(data []byte, pixelLimit int, proceed func(done float64) error) (*Image, error) {
	h, data, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	width, height := h.along.length, h.across.length
	if h.along.vertical {
		width, height = height, width
	}
	if max(width, height) > limits.PanoramaSide || width > pixelLimit/height {
		return nil, fmt.Errorf("%d×%d pixels is too large; shrink the image", width, height)
	}
	// A dry run proves that the file holds the pixels that its header claims.
	if err := readScanlines(data, h.across.length, h.along.length, func(int, []rgbe) {}); err != nil {
		return nil, err
	}

	var units [256]float64 // What a mantissa of 1 is worth, by exponent.
	for e := 1; e < len(units); e++ {
		units[e] = math.Ldexp(1, e-136) / h.exposure
	}
	m := NewImage(width, height)
	var stopped error
	err = readScanlines(data, h.across.length, h.along.length, func(i int, line []rgbe) {
		if stopped = proceed(float64(i) / float64(h.across.length)); stopped != nil {
			return
		}
		start := h.across.offset(i, width)
		for j, p := range line {
			unit := units[p[3]]
			color := [3]float64{(float64(p[0]) + 0.5) * unit, (float64(p[1]) + 0.5) * unit, (float64(p[2]) + 0.5) * unit}
			if h.xyz {
				color = xyzToBT709.Mul3x1(color)
			}
			out := m.Pix[3*(start+h.along.offset(j, width)):]
			for c, v := range color {
				out[c] = float32(vecmath.Clamp(v, 0, math.MaxFloat32))
			}
		}
	})
	return m, cmp.Or(stopped, err)
}

// offset is how far i steps along the axis move through an image, in pixels.
func (a axis) offset(i, width int) int {
	if a.reversed {
		i = a.length - 1 - i
	}
	if a.vertical {
		return i * width
	}
	return i
}

// parseHeader reads up to the end of the resolution line, and returns what follows.
func parseHeader(data []byte) (h radianceHeader, rest []byte, err error) {
	h.exposure = 1
	for ended := false; ; {
		raw, rest, found := bytes.Cut(data, []byte("\n"))
		if !found {
			return h, nil, errors.New("the file is cut off in its header")
		}
		data = rest
		line := strings.TrimSpace(string(raw))
		switch {
		case line == "":
			ended = true
		case ended:
			return h, rest, h.parseResolution(line)
		default:
			if err := h.parseVariable(line); err != nil {
				return h, nil, err
			}
		}
	}
}

func (h *radianceHeader) parseVariable(line string) error {
	name, value, _ := strings.Cut(line, "=")
	value = strings.TrimSpace(value)
	switch strings.TrimSpace(name) {
	case "FORMAT":
		h.xyz = value == "32-bit_rle_xyze"
		if !h.xyz && value != "32-bit_rle_rgbe" {
			return fmt.Errorf("FORMAT is %.40q, not 32-bit_rle_rgbe or 32-bit_rle_xyze", value)
		}
	case "EXPOSURE":
		// Some editors write 0 to mean that they applied none.
		if v, err := strconv.ParseFloat(value, 64); err == nil && h.exposure*v > 0 && !math.IsInf(h.exposure*v, 0) {
			h.exposure *= v
		}
	}
	return nil
}

func (h *radianceHeader) parseResolution(line string) error {
	if words := strings.Fields(line); len(words) == 4 {
		h.across, h.along = parseAxis(words[0], words[1]), parseAxis(words[2], words[3])
	}
	if h.across.length < 1 || h.along.length < 1 || h.across.vertical == h.along.vertical {
		return fmt.Errorf(`the resolution is %.40q, not of the form "-Y 512 +X 1024"`, line)
	}
	return nil
}

// parseAxis returns an axis of no length if the words are not one.
func parseAxis(name, length string) axis {
	n, err := strconv.Atoi(length)
	if err != nil {
		return axis{}
	}
	switch name {
	case "+X", "-X":
		return axis{reversed: name == "-X", length: n}
	case "-Y", "+Y":
		return axis{vertical: true, reversed: name == "+Y", length: n}
	}
	return axis{}
}
