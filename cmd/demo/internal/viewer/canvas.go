package viewer

import (
	"image"
	"image/color"
	"strings"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/render/hud"
)

type rgba = color.NRGBA

var (
	panelColor    = color.NRGBA{18, 20, 25, 240}
	selectedColor = color.NRGBA{42, 66, 101, 255}
	fieldColor    = color.NRGBA{33, 37, 46, 255}
	sliderColor   = color.NRGBA{58, 84, 124, 255}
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
	charWidth, lineHeight = hud.GlyphWidth, hud.GlyphHeight
	margin, padding       = 8, 12
)

// triangles returns what has been painted, as a renderer takes it.
func (o *overlay) triangles() engine.UIList {
	font, l := hud.Font(), &o.list
	l.Reset()
	for i, v := range o.Vertices {
		v.U, v.V = v.U/float32(font.Rect.Dx()), v.V/float32(font.Rect.Dy())
		l.Vertices, l.Indices = append(l.Vertices, engine.UIVertex(v)), append(l.Indices, uint32(i))
	}
	l.Commands = append(l.Commands, engine.UICommand{Clip: image.Rect(0, 0, limits.OutputSide, limits.OutputSide), Texture: font, Nearest: true, IndexCount: len(l.Indices)})
	return *l
}

// shortened cuts ASCII text to some columns, and marks the cut.
func shortened(text string, columns int) string {
	if len(text) <= columns {
		return text
	}
	return text[:max(columns-1, 0)] + "~"
}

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
