package hud

import (
	"image"
	"image/color"
	"strconv"
)

// Vertex is a corner of a triangle. Triangles are blended in order, and wind one way.
type Vertex struct {
	// X and Y are in output pixels, from the top left.
	X, Y float32
	// U and V are in texels of the [Atlas], to be read with the nearest filter.
	U, V float32
	// Color is sRGB with straight alpha, which the atlas's coverage multiplies.
	Color color.NRGBA
}

// A Canvas turns rectangles and text into triangles, clipped to an output. Its unit is a texel of
// the font, which covers as many pixels each way as [Zoom] says.
type Canvas struct {
	Vertices []Vertex
	zoom     int
	clip     image.Rectangle // In pixels.
}

// Zoom returns how many pixels a texel of the font should span on an output of the given size.
func Zoom(width, height int) int { return max(1, (min(width, height)+270)/1080) }

// Reset empties the canvas for an output of the given size, and returns that in its own units.
func (c *Canvas) Reset(width, height int) image.Point {
	*c = Canvas{c.Vertices[:0], Zoom(width, height), image.Rect(0, 0, max(width, 0), max(height, 0))}
	return c.clip.Max.Div(c.zoom)
}

// Fill draws a rectangle of one colour.
func (c *Canvas) Fill(r image.Rectangle, tint color.NRGBA) {
	c.quad(r, cellBounds(solidCell).Min.Add(image.Pt(GlyphWidth/2, GlyphHeight/2)), 0, tint)
}

// Text draws a line from its top-left corner, and returns the x at which it ends.
func (c *Canvas) Text(x, y int, text string, tint color.NRGBA) int {
	for cell, texels := range Glyphs(image.Pt(x, y), 1, text) {
		c.quad(cell, texels.Min, 1, tint)
	}
	return x + TextWidth(text)
}

// TextRight draws a line that ends at x, and returns the x at which it starts.
func (c *Canvas) TextRight(x, y int, text string, tint color.NRGBA) int {
	x -= TextWidth(text)
	c.Text(x, y, text, tint)
	return x
}

// number is TextRight for a value. It gives up decimals to stay within five characters.
func (c *Canvas) number(right, y int, value float32, decimals int, tint color.NRGBA) int {
	var buffer [8]byte
	digits := strconv.AppendFloat(buffer[:0], float64(min(value, 99999)), 'f', decimals, 32)
	if len(digits) > 5 && decimals > 0 {
		return c.number(right, y, value, decimals-1, tint)
	}
	return c.TextRight(right, y, string(digits), tint)
}

// count is number for a whole one of any length.
func (c *Canvas) count(right, y, value int, tint color.NRGBA) int {
	var buffer [10]byte
	return c.TextRight(right, y, string(strconv.AppendInt(buffer[:0], int64(min(max(value, 0), 1e9)), 10)), tint)
}

// quad draws r from the atlas at origin, stepping the given number of texels for each unit.
func (c *Canvas) quad(r image.Rectangle, origin image.Point, step float32, tint color.NRGBA) {
	whole := c.pixels(r)
	shown := whole.Intersect(c.clip)
	if shown.Empty() {
		return
	}
	step /= float32(c.zoom)
	corner := func(x, y int) Vertex {
		return Vertex{
			X: float32(x), Y: float32(y), Color: tint,
			U: float32(origin.X) + step*float32(x-whole.Min.X),
			V: float32(origin.Y) + step*float32(y-whole.Min.Y),
		}
	}
	topLeft, topRight := corner(shown.Min.X, shown.Min.Y), corner(shown.Max.X, shown.Min.Y)
	bottomLeft, bottomRight := corner(shown.Min.X, shown.Max.Y), corner(shown.Max.X, shown.Max.Y)
	c.Vertices = append(c.Vertices, topLeft, bottomLeft, topRight, topRight, bottomLeft, bottomRight)
}

func (c *Canvas) pixels(r image.Rectangle) image.Rectangle {
	return image.Rectangle{r.Min.Mul(c.zoom), r.Max.Mul(c.zoom)}
}
