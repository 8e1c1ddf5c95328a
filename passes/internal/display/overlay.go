package display

import (
	"image"
	"strconv"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/hud"
)

// overlayPrimitives collects what a preview draws over the picture. Its unit is a texel of the font, which
// covers Zoom × Zoom pixels. It lays text out as a [hud.Canvas] does, but makes no triangles: the
// display's shader draws the primitives, since some are in nits or are read from the scopes.
type overlayPrimitives struct {
	Inspection
	width, height int
}

// Colours are sRGB, written 0xAABBGGRR.
const (
	panelColor = 0xe814100e
	textColor  = 0xfff2ece8
	gridColor  = 0x40ffffff
	traceColor = 0xffb0f080
	whiteColor = 0xffffc080 // Marks paper white.
)

const (
	margin, padding = 8, 6
	lineHeight      = GlyphHeight
)

func (o *overlayPrimitives) reset(width, height int) {
	zoom := hud.Zoom(width, height)
	o.PrimitiveCount, o.Zoom, o.width, o.height = 0, int32(zoom), width/zoom, height/zoom
}

func (o *overlayPrimitives) add(r image.Rectangle, primitive OverlayPrimitive) {
	if o.PrimitiveCount < MaxPrimitives && !r.Empty() {
		primitive.Bounds = [4]int32{int32(r.Min.X) * o.Zoom, int32(r.Min.Y) * o.Zoom, int32(r.Max.X) * o.Zoom, int32(r.Max.Y) * o.Zoom}
		o.Primitives[o.PrimitiveCount] = primitive
		o.PrimitiveCount++
	}
}

func (o *overlayPrimitives) fill(r image.Rectangle, color uint32) {
	o.add(r, OverlayPrimitive{Kind: PrimitiveFill, Color: color})
}

// text draws a line of ASCII from its top-left corner.
func (o *overlayPrimitives) text(x, y int, text string, color uint32) {
	for text != "" {
		primitive := OverlayPrimitive{Kind: PrimitiveText, Color: color}
		part := text[:copy(gpu.Bytes(primitive.Text[:]), text)]
		o.add(box(x, y, hud.TextWidth(part), lineHeight), primitive)
		x, text = x+hud.TextWidth(part), text[len(part):]
	}
}

// figure draws a whole number between two texts, centred on x.
func (o *overlayPrimitives) figure(x, y int, before string, value float32, after string, color uint32) {
	var buffer [32]byte
	text := string(append(strconv.AppendInt(append(buffer[:0], before...), int64(value+0.5), 10), after...))
	o.text(x-hud.TextWidth(text)/2, y, text, color)
}

// panel draws a dark ground for contents of some size in the bottom right of an area, and
// returns where they go. That is empty, and nothing is drawn, if they would hide most of the area.
func (o *overlayPrimitives) panel(area image.Rectangle, width, height int) image.Rectangle {
	r := box(area.Max.X-padding-width, area.Max.Y-padding-height, width, height)
	if !r.Inset(-padding).In(area) || 2*height > area.Dy() {
		return image.Rectangle{}
	}
	o.fill(r.Inset(-padding), panelColor)
	return r
}

func box(x, y, width, height int) image.Rectangle {
	return image.Rectangle{image.Pt(x, y), image.Pt(x+width, y+height)}
}

func middle(r image.Rectangle) int { return (r.Min.X + r.Max.X) / 2 }
