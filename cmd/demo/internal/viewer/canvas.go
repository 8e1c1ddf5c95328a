package viewer

import (
	"image"
	"image/color"
	"strings"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/render/hud"
)

type rgba = color.NRGBA

var (
	panelColor    = color.NRGBA{18, 20, 25, 240}
	selectedColor = color.NRGBA{42, 66, 101, 255}
	ruleColor     = color.NRGBA{52, 58, 70, 255}
	textColor     = color.NRGBA{232, 235, 240, 255}
	labelColor    = color.NRGBA{152, 161, 176, 255}
	faintColor    = color.NRGBA{98, 106, 120, 255}
	headingColor  = color.NRGBA{104, 170, 250, 255}
	keyColor      = color.NRGBA{240, 200, 110, 255}
	costColor     = color.NRGBA{78, 184, 134, 255}
	problemColor  = color.NRGBA{244, 82, 82, 255}
)

// The layout is in texels of the font.
const (
	charWidth, lineHeight = 8, 16
	margin, padding       = 8, 12
)

// canvas turns boxes and text into triangles.
type canvas struct {
	list engine.UIList
	zoom int // Pixels for each texel.
	size image.Point
}

func (c *canvas) reset(width, height int) {
	c.list.Reset()
	c.zoom = hud.Zoom(width, height)
	c.size = image.Pt(width, height).Div(c.zoom)
}

func (c *canvas) fill(r image.Rectangle, tint rgba) {
	c.list.Fill(image.Rectangle{r.Min.Mul(c.zoom), r.Max.Mul(c.zoom)}, tint)
}

// text draws from a top-left corner, and returns the x at which it ends.
func (c *canvas) text(x, y int, text string, tint rgba) int {
	return c.list.Text(image.Pt(x, y).Mul(c.zoom), c.zoom, text, tint).Max.X / c.zoom
}

// textRight draws text that ends at x.
func (c *canvas) textRight(x, y int, text string, tint rgba) {
	c.text(x-textWidth(text), y, text, tint)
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
