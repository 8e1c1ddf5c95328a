package hud

import (
	"image"
	"image/color"
	"image/draw"
	"iter"
	"sync"
	"unicode/utf8"

	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// The atlas is a grid of printable ASCII, with cells of GlyphWidth × GlyphHeight texels.
// The cell after '~' is solid.
const (
	GlyphWidth  = 8
	GlyphHeight = 16
	baseline    = 12

	firstGlyph, lastGlyph = ' ', '~'
	solidGlyph            = lastGlyph + 1
	atlasColumns          = 16
	atlasRows             = (solidGlyph-firstGlyph)/atlasColumns + 1
)

// Atlas returns the coverage that a [Vertex] refers to. It is the same on every call.
func Atlas() *image.Alpha {
	atlas := image.NewAlpha(image.Rect(0, 0, atlasColumns*GlyphWidth, atlasRows*GlyphHeight))
	for char := byte(firstGlyph); char <= lastGlyph; char++ {
		cell := glyphCell(char)
		dot := fixed.P(cell.Min.X, cell.Min.Y+baseline)
		if bounds, mask, origin, _, ok := inconsolata.Regular8x16.Glyph(dot, rune(char)); ok {
			draw.Draw(atlas.SubImage(cell).(*image.Alpha), bounds, mask, origin, draw.Src)
		}
	}
	draw.Draw(atlas, glyphCell(solidGlyph), image.NewUniform(color.Opaque), image.Point{}, draw.Src)
	return atlas
}

// Font returns the [Atlas] as a white texture. Every call returns the same image.
var Font = sync.OnceValue(func() *image.NRGBA {
	atlas := Atlas()
	font := image.NewNRGBA(atlas.Rect)
	for i, coverage := range atlas.Pix {
		copy(font.Pix[4*i:], []uint8{255, 255, 255, coverage})
	}
	return font
})

// Glyph returns a character's cell in the [Atlas]. That of the full block is solid, and what the
// font lacks is a question mark.
func Glyph(char rune) image.Rectangle {
	switch {
	case char == '█':
		char = solidGlyph
	case char < firstGlyph || char > lastGlyph:
		char = '?'
	}
	return glyphCell(byte(char))
}

// Glyphs lays out a line from its top-left corner, at zoom units to a texel. It yields the place of
// each character but a space, and its cell in the [Atlas].
func Glyphs(corner image.Point, zoom int, line string) iter.Seq2[image.Rectangle, image.Rectangle] {
	return func(yield func(place, cell image.Rectangle) bool) {
		place := image.Rect(0, 0, zoom*GlyphWidth, zoom*GlyphHeight).Add(corner)
		for _, char := range line {
			if char != ' ' && !yield(place, Glyph(char)) {
				return
			}
			place = place.Add(image.Pt(place.Dx(), 0))
		}
	}
}

// TextWidth returns that of a line, in texels.
func TextWidth(line string) int { return GlyphWidth * utf8.RuneCountInString(line) }

func glyphCell(char byte) image.Rectangle {
	i := int(char - firstGlyph)
	return image.Rect(0, 0, GlyphWidth, GlyphHeight).Add(image.Pt(i%atlasColumns*GlyphWidth, i/atlasColumns*GlyphHeight))
}
