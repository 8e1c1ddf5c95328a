package hud

import (
	"image"
	"image/draw"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// The atlas is a grid with cells of GlyphWidth × GlyphHeight texels. Printable ASCII comes first, in
// its order, which shaders rely on. A solid cell and a box follow, and then all other characters.
const (
	GlyphWidth  = 8
	GlyphHeight = 16
	baseline    = 12

	firstGlyph, lastASCII = ' ', '~'
	solidCell             = int(lastASCII-firstGlyph) + 1
	missingCell           = solidCell + 1
	lastGlyph             = '♯' // The fonts have only two ligatures beyond it.
	atlasColumns          = 32
)

// glyphs returns the atlas, and the cells of the characters beyond ASCII.
var glyphs = sync.OnceValues(func() (*image.Alpha, map[rune]int) {
	// Inconsolata's bitmaps are the sharper. Go Mono, whose advance is 0.6 em, adds Greek, Cyrillic and symbols.
	outlines, _ := opentype.Parse(gomono.TTF)
	fallback, _ := opentype.NewFace(outlines, &opentype.FaceOptions{Size: GlyphWidth / 0.6, DPI: 72})
	atlas := image.NewAlpha(image.Rect(0, 0, atlasColumns*GlyphWidth, GlyphHeight))
	cell := func(i int) *image.Alpha {
		for !cellBounds(i).In(atlas.Rect) {
			atlas.Pix = append(atlas.Pix, make([]uint8, atlas.Stride*GlyphHeight)...)
			atlas.Rect.Max.Y += GlyphHeight
		}
		return atlas.SubImage(cellBounds(i)).(*image.Alpha)
	}
	for char := firstGlyph; char <= lastASCII; char++ {
		drawGlyph(cell(int(char-firstGlyph)), inconsolata.Regular8x16, char)
	}
	draw.Draw(cell(solidCell), cellBounds(solidCell), image.Opaque, image.Point{}, draw.Src)
	box := image.Rect(1, 2, GlyphWidth-1, baseline).Add(cellBounds(missingCell).Min)
	draw.Draw(cell(missingCell), box, image.Opaque, image.Point{}, draw.Src)
	draw.Draw(atlas, box.Inset(1), image.Transparent, image.Point{}, draw.Src)

	cells, next := map[rune]int{'█': solidCell}, missingCell+1
	for char := lastASCII + 1; char <= lastGlyph; char++ {
		if unicode.IsGraphic(char) && cells[char] == 0 && (drawGlyph(cell(next), inconsolata.Regular8x16, char) || drawGlyph(cell(next), fallback, char)) {
			cells[char], next = next, next+1
		}
	}
	return atlas, cells
})

// drawGlyph reports whether the face has the character.
func drawGlyph(cell *image.Alpha, face font.Face, char rune) bool {
	if _, ok := face.GlyphAdvance(char); !ok {
		return false
	}
	bounds, mask, origin, _, _ := face.Glyph(fixed.P(cell.Rect.Min.X, cell.Rect.Min.Y+baseline), char)
	const headroom = 4
	tall := image.NewAlpha(image.Rect(cell.Rect.Min.X, cell.Rect.Min.Y-headroom, cell.Rect.Max.X, cell.Rect.Max.Y))
	draw.Draw(tall, bounds, mask, origin, draw.Src)
	for char > lastASCII && slices.Max(tall.Pix[:headroom*GlyphWidth]) >= 64 {
		shorten(tall.Pix[:(headroom+baseline)*GlyphWidth], (headroom+baseline/3)*GlyphWidth)
	}
	draw.Draw(cell, cell.Rect, tall, cell.Rect.Min, draw.Src)
	return true
}

// shorten makes room for a capital's accent. Of the rows that start at first or later, it takes
// out the one that is most like the next, and moves down those above it.
func shorten(texels []uint8, first int) {
	best, least := first, math.MaxInt
	for row := first; row+2*GlyphWidth <= len(texels); row += GlyphWidth {
		difference := 0
		for i := row; i < row+GlyphWidth; i++ {
			difference += int(max(texels[i], texels[i+GlyphWidth]) - min(texels[i], texels[i+GlyphWidth]))
		}
		if difference < least {
			best, least = row, difference
		}
	}
	copy(texels[GlyphWidth:], texels[:best])
	clear(texels[:GlyphWidth])
}

// Atlas returns the coverage that a [Vertex] refers to. Every call returns the same image.
func Atlas() *image.Alpha {
	atlas, _ := glyphs()
	return atlas
}

// Font returns the [Atlas] as a white texture. Every call returns the same image.
var Font = sync.OnceValue(func() *image.NRGBA {
	atlas := Atlas()
	white := image.NewNRGBA(atlas.Rect)
	for i, coverage := range atlas.Pix {
		copy(white.Pix[4*i:], []uint8{255, 255, 255, coverage})
	}
	return white
})

// Glyph returns a character's cell in the [Atlas]. That of the full block is solid, and what the
// font lacks is an empty box.
func Glyph(char rune) image.Rectangle {
	if char >= firstGlyph && char <= lastASCII {
		return cellBounds(int(char - firstGlyph))
	}
	if _, cells := glyphs(); cells[char] != 0 {
		return cellBounds(cells[char])
	}
	return cellBounds(missingCell)
}

// Glyphs lays out a line from its top-left corner, at zoom units to a texel. It yields the place of
// each character but a space, and its cell in the [Atlas].
func Glyphs(corner image.Point, zoom int, line string) iter.Seq2[image.Rectangle, image.Rectangle] {
	return func(yield func(place, cell image.Rectangle) bool) {
		place := image.Rect(0, 0, zoom*GlyphWidth, zoom*GlyphHeight).Add(corner)
		for _, char := range composed(line) {
			if char != ' ' && !yield(place, Glyph(char)) {
				return
			}
			place = place.Add(image.Pt(place.Dx(), 0))
		}
	}
}

// TextWidth returns that of a line, in texels.
func TextWidth(line string) int { return GlyphWidth * utf8.RuneCountInString(composed(line)) }

// composed joins letters and their combining accents, as in the names of files from macOS.
func composed(line string) string {
	for _, char := range line {
		if char > lastASCII && unicode.Is(unicode.Mn, char) {
			return norm.NFC.String(strings.Clone(line)) // The clone lets every other line stay on the stack.
		}
	}
	return line
}

func cellBounds(i int) image.Rectangle {
	return image.Rect(0, 0, GlyphWidth, GlyphHeight).Add(image.Pt(i%atlasColumns*GlyphWidth, i/atlasColumns*GlyphHeight))
}
