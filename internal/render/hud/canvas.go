package hud

import (
	"image"
	"strconv"
)

// Vertex is a corner of a triangle. Triangles are blended in order, and wind one way.
type Vertex struct {
	// X and Y are in output pixels, from the top left.
	X, Y float32
	// U and V are in texels of the [Atlas], to be read with the nearest filter.
	U, V float32
	// Color is sRGB with straight alpha, which the atlas's coverage multiplies.
	Color [4]uint8
}

// MaxVertices is the most that [HUD.Triangles] returns.
const MaxVertices = 6 * 2400

type rgba = [4]uint8

// A canvas collects quads. Its unit is a texel of the font, which covers zoom × zoom pixels.
type canvas struct {
	vertices []Vertex
	zoom     int
	clip     image.Rectangle // In pixels.
}

func (c *canvas) fill(r image.Rectangle, color rgba) {
	c.quad(r, glyphCell(solidGlyph).Min.Add(image.Pt(glyphWidth/2, glyphHeight/2)), 0, color)
}

// text draws from a top-left corner, and returns the x at which it ends.
func (c *canvas) text(x, y int, text string, color rgba) int {
	for _, char := range text {
		if char != ' ' {
			c.quad(image.Rect(x, y, x+glyphWidth, y+glyphHeight), Glyph(char).Min, 1, color)
		}
		x += glyphWidth
	}
	return x
}

// number draws a value that ends at right, and returns the x at which it starts.
// It gives up decimals to stay within five characters.
func (c *canvas) number(right, y int, value float32, decimals int, color rgba) int {
	var buffer [8]byte
	digits := strconv.AppendFloat(buffer[:0], float64(min(value, 99999)), 'f', decimals, 32)
	for ; len(digits) > 5 && decimals > 0; decimals-- {
		digits = strconv.AppendFloat(buffer[:0], float64(min(value, 99999)), 'f', decimals-1, 32)
	}
	left := right - len(digits)*glyphWidth
	c.text(left, y, string(digits), color)
	return left
}

// count is number for a whole one of any length.
func (c *canvas) count(right, y, value int, color rgba) int {
	var buffer [10]byte
	digits := strconv.AppendInt(buffer[:0], int64(min(max(value, 0), 1e9)), 10)
	left := right - len(digits)*glyphWidth
	c.text(left, y, string(digits), color)
	return left
}

// quad draws r from the atlas at origin, stepping the given number of texels for each unit.
func (c *canvas) quad(r image.Rectangle, origin image.Point, step float32, color rgba) {
	whole := c.pixels(r)
	shown := whole.Intersect(c.clip)
	if shown.Empty() || len(c.vertices)+6 > MaxVertices {
		return
	}
	step /= float32(c.zoom)
	corner := func(x, y int) Vertex {
		return Vertex{
			X: float32(x), Y: float32(y), Color: color,
			U: float32(origin.X) + step*float32(x-whole.Min.X),
			V: float32(origin.Y) + step*float32(y-whole.Min.Y),
		}
	}
	topLeft, topRight := corner(shown.Min.X, shown.Min.Y), corner(shown.Max.X, shown.Min.Y)
	bottomLeft, bottomRight := corner(shown.Min.X, shown.Max.Y), corner(shown.Max.X, shown.Max.Y)
	c.vertices = append(c.vertices, topLeft, bottomLeft, topRight, topRight, bottomLeft, bottomRight)
}

func (c *canvas) pixels(r image.Rectangle) image.Rectangle {
	return image.Rectangle{r.Min.Mul(c.zoom), r.Max.Mul(c.zoom)}
}
