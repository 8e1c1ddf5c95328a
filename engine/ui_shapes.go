package engine

import (
	"image"
	"image/color"
	"strings"

	"github.com/keel/keel/internal/render/hud"
)

// Reset empties the list, and keeps its memory.
func (l *UIList) Reset() {
	clear(l.Commands) // Lets go of their textures.
	*l = UIList{l.Vertices[:0], l.Indices[:0], l.Indices16[:0], l.Commands[:0]}
}

// Fill adds a rectangle of one colour.
func (l *UIList) Fill(r image.Rectangle, c color.NRGBA) { l.glyph(r, hud.Glyph('█').Inset(2), c) }

// Image adds a rectangle that shows the whole of a texture, multiplied by a tint.
func (l *UIList) Image(r image.Rectangle, texture *image.NRGBA, tint color.NRGBA) {
	l.quad(UICommand{Texture: texture}, r, [4]float32{0, 0, 1, 1}, tint)
}

// Text adds text in the built-in font, and returns its bounds. Its top left is at corner, and each
// character is 8 × 16 pixels times zoom. A line feed starts a new line. The font holds Europe's
// Latin, Greek and Cyrillic letters and common symbols; any other character is drawn as an empty box.
func (l *UIList) Text(corner image.Point, zoom int, text string, c color.NRGBA) image.Rectangle {
	at := corner
	for line := range strings.Lines(text) {
		for place, cell := range hud.Glyphs(at, max(zoom, 1), strings.TrimSuffix(line, "\n")) {
			l.glyph(place, cell, c)
		}
		at.Y += TextSize(zoom, line).Y
	}
	return image.Rectangle{corner, corner.Add(TextSize(zoom, text))}
}

// CenteredText is [UIList.Text] with the middle of each line under a point, which is on the text's top edge.
func (l *UIList) CenteredText(top image.Point, zoom int, text string, c color.NRGBA) image.Rectangle {
	y := top.Y
	for line := range strings.Lines(text) {
		y = l.Text(image.Pt(top.X-TextSize(zoom, line).X/2, y), zoom, line, c).Max.Y
	}
	half := TextSize(zoom, text).X / 2
	return image.Rect(top.X-half, top.Y, top.X+half, y)
}

// TextSize returns the pixels that [UIList.Text] would take: the width of the longest line, and
// the height of them all. A line feed at the end adds no line.
func TextSize(zoom int, text string) (size image.Point) {
	for line := range strings.Lines(text) {
		size = image.Pt(max(size.X, hud.TextWidth(strings.TrimSuffix(line, "\n"))), size.Y+hud.GlyphHeight)
	}
	return size.Mul(max(zoom, 1))
}

func (l *UIList) glyph(r, texels image.Rectangle, c color.NRGBA) {
	font := hud.Font()
	width, height := float32(font.Rect.Dx()), float32(font.Rect.Dy())
	uv := [4]float32{float32(texels.Min.X) / width, float32(texels.Min.Y) / height, float32(texels.Max.X) / width, float32(texels.Max.Y) / height}
	l.quad(UICommand{Texture: font, Nearest: true}, r, uv, c)
}

// quad adds two triangles, to the last command if that has the same style. They use Indices.
func (l *UIList) quad(style UICommand, r image.Rectangle, uv [4]float32, c color.NRGBA) {
	style.Clip = image.Rect(0, 0, farthestPixel, farthestPixel)
	style.FirstIndex = len(l.Indices)
	if n := len(l.Commands); n == 0 || l.Commands[n-1].continuation() != style {
		l.Commands = append(l.Commands, style)
	}
	l.Commands[len(l.Commands)-1].IndexCount += 6

	first := uint32(len(l.Vertices))
	left, top, right, bottom := float32(r.Min.X), float32(r.Min.Y), float32(r.Max.X), float32(r.Max.Y)
	l.Indices = append(l.Indices, first, first+1, first+2, first+2, first+1, first+3)
	l.Vertices = append(l.Vertices,
		UIVertex{left, top, uv[0], uv[1], c}, UIVertex{left, bottom, uv[0], uv[3], c},
		UIVertex{right, top, uv[2], uv[1], c}, UIVertex{right, bottom, uv[2], uv[3], c})
}

// continuation returns an empty command like c, which starts where c ends.
func (c UICommand) continuation() UICommand {
	c.FirstIndex, c.IndexCount = c.FirstIndex+c.IndexCount, 0
	return c
}
