// Package mip builds the mip chains of 8-bit textures.
package mip

import (
	"image"
	"slices"
)

// Options says what a texture's channels mean. The zero value averages each as plain data.
type Options struct {
	// SRGB marks the colour as sRGB-encoded, so that it is averaged in linear light.
	SRGB bool
	// AlphaWeighted marks alpha as opacity, so that the colour of transparent texels
	// stays out of the mips.
	AlphaWeighted bool
	// AlphaCutoff is the threshold of an alpha test. Each mip's alpha is scaled so that
	// the same share of it passes as of the image, when read bilinearly. Zero means no test.
	AlphaCutoff float32
	// Normals marks a tangent-space normal map, to which the options above do not apply. A mip's
	// colour is the direction of the mean of the unit normals under it. Its alpha is the detail
	// lost: √v, up to 1, where v = max(0, (1-l)/l - 0.00004) for a mean of length l.
	// The full-size level is a copy with an alpha of 0.
	Normals bool
	// MaxSize drops the levels whose larger side exceeds it. Zero means no limit.
	MaxSize int
}

// Level is one image of a chain.
type Level struct {
	Width, Height int
	// Pix holds RGBA8 texels, not premultiplied, with no padding between rows.
	Pix []byte
}

// Chain returns m and its mips down to 1×1, at the sizes that Vulkan expects, or nil if m
// is empty. The full-size level may share m's memory. Chain does not
// change m, and is safe for concurrent use.
func Chain(m *image.NRGBA, o Options) []Level {
	if m.Rect.Empty() {
		return nil
	}
	var levels []Level
	if o.Normals {
		levels = normalChain(tight(m))
	} else {
		levels = colorChain(tight(m), o)
	}
	return slices.DeleteFunc(levels, func(l Level) bool {
		return o.MaxSize > 0 && max(l.Width, l.Height) > o.MaxSize
	})
}

func colorChain(top Level, o Options) []Level {
	code := linearCodec()
	if o.SRGB {
		code = srgbCodec()
	}

	// Each mip comes from the 16-bit one above it, so that rounding never adds up.
	var mips []plane
	for above := code.decoded(top); above.width > 1 || above.height > 1; {
		next := halve(above, o.AlphaWeighted)
		mips = append(mips, next)
		above = next.source()
	}
	if o.AlphaWeighted {
		fillTransparent(mips)
	}
	tested, share := o.AlphaCutoff > 0 && o.AlphaCutoff <= 1, 0.0
	if tested {
		share = coverage(top.Width, top.Height, o.AlphaCutoff, func(index int) byte { return top.Pix[4*index+3] })
	}

	levels := []Level{top}
	for _, p := range mips {
		level := code.encode(p)
		if tested {
			keepCoverage(level, p, o.AlphaCutoff, share)
		}
		levels = append(levels, level)
	}
	return levels
}

func tight(m *image.NRGBA) Level {
	width, height := m.Rect.Dx(), m.Rect.Dy()
	pitch := 4 * width
	if m.Stride == pitch {
		return Level{width, height, slices.Clip(m.Pix[:pitch*height])}
	}
	pix := make([]byte, 0, pitch*height)
	for y := range height {
		pix = append(pix, m.Pix[y*m.Stride:][:pitch]...)
	}
	return Level{width, height, pix}
}
