package viewer

import (
	"image"
	"strings"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/hud"
)

type rgba = [4]uint8

var (
	panelColor    = rgba{18, 20, 25, 240}
	selectedColor = rgba{42, 66, 101, 255}
	ruleColor     = rgba{52, 58, 70, 255}
	textColor     = rgba{232, 235, 240, 255}
	labelColor    = rgba{152, 161, 176, 255}
	faintColor    = rgba{98, 106, 120, 255}
	headingColor  = rgba{104, 170, 250, 255}
	keyColor      = rgba{240, 200, 110, 255}
	costColor     = rgba{78, 184, 134, 255}
	problemColor  = rgba{244, 82, 82, 255}
)

// The layout is in texels of the font.
const (
	charWidth, lineHeight = 8, 16
	margin, padding       = 8, 12
)

// canvas turns boxes and text into triangles.
type canvas struct {
	vertices []engine.UIVertex
	zoom     int // Pixels for each texel.
	size     image.Point
}

func (c *canvas) reset(width, height int) {
	c.vertices, c.zoom = c.vertices[:0], hud.Zoom(width, height)
	c.size = image.Pt(width, height).Div(c.zoom)
}

func (c *canvas) fill(r image.Rectangle, tint rgba) { c.quad(r, engine.UIGlyph('█').Inset(2), tint) }

// text draws from a top-left corner, and returns the x at which it ends.
func (c *canvas) text(x, y int, text string, tint rgba) int {
	for _, char := range text {
		if char != ' ' {
			c.quad(image.Rect(x, y, x+charWidth, y+lineHeight), engine.UIGlyph(char), tint)
		}
		x += charWidth
	}
	return x
}

// textRight draws text that ends at x.
func (c *canvas) textRight(x, y int, text string, tint rgba) {
	c.text(x-textWidth(text), y, text, tint)
}

func (c *canvas) quad(r, texels image.Rectangle, tint rgba) {
	if !r.Overlaps(image.Rectangle{Max: c.size}) {
		return
	}
	corner := func(x, y, u, v int) engine.UIVertex {
		return engine.UIVertex{X: float32(x * c.zoom), Y: float32(y * c.zoom), U: float32(u), V: float32(v), Color: tint}
	}
	topLeft, topRight := corner(r.Min.X, r.Min.Y, texels.Min.X, texels.Min.Y), corner(r.Max.X, r.Min.Y, texels.Max.X, texels.Min.Y)
	bottomLeft, bottomRight := corner(r.Min.X, r.Max.Y, texels.Min.X, texels.Max.Y), corner(r.Max.X, r.Max.Y, texels.Max.X, texels.Max.Y)
	c.vertices = append(c.vertices, topLeft, bottomLeft, topRight, topRight, bottomLeft, bottomRight)
}

func textWidth(text string) int { return charWidth * len([]rune(text)) }

// wrap breaks text into at most the given number of lines, between words where it can.
func wrap(text string, columns, most int) (lines []string) {
	columns = max(columns, 1)
	rest := []rune(strings.Join(strings.Fields(text), " "))
	for len(rest) > 0 && len(lines) < most {
		end := min(len(rest), columns)
		for i := end; end < len(rest) && i > 0; i-- {
			if rest[i] == ' ' {
				end = i
				break
			}
		}
		lines, rest = append(lines, string(rest[:end])), []rune(strings.TrimSpace(string(rest[end:])))
	}
	return lines
}
