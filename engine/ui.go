package engine

import (
	"fmt"
	"image"
	"math"

	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/hud"
)

// UIVertex is a corner of a triangle of the host's UI.
type UIVertex struct {
	// X and Y are in output pixels, from the top left.
	X, Y float32
	// U and V are in texels of the built-in font, whose coverage multiplies the alpha. See [UIGlyph].
	U, V float32
	// Color is sRGB with straight alpha. In HDR, its white is as bright as the setting UINits.
	Color [4]uint8
}

// UIBatch is a run of triangles, which are blended in order.
type UIBatch struct {
	// Vertices holds three for each triangle, wound either way.
	Vertices []UIVertex
}

// UIGlyph returns the texels of a character of the built-in font, which is monospaced and holds
// printable ASCII. The full block, '█', is solid, for plain shapes.
func UIGlyph(char rune) image.Rectangle { return hud.Glyph(char) }

// SetUI copies triangles to be drawn over the image and the HUD, at the output's size, in every
// frame until the next call. There is room for 16,384. If it fails, the old ones stay.
//
// The first call waits for the device and starts the image afresh; later ones allocate nothing.
// The Linear output never has a UI.
func (r *Renderer) SetUI(batches ...UIBatch) error {
	if err := checkUI(batches); err != nil {
		return err
	}
	if r.ui == nil {
		r.ui = make([]hud.Vertex, 0, drawing.MaxUIVertices)
		if err := r.configure(r.asked); err != nil {
			r.ui = nil
			return err
		}
	}
	r.ui = r.ui[:0]
	for _, b := range batches {
		for _, v := range b.Vertices {
			r.ui = append(r.ui, hud.Vertex(v))
		}
	}
	return nil
}

func checkUI(batches []UIBatch) error {
	total := 0
	for i, b := range batches {
		if total += len(b.Vertices); len(b.Vertices)%3 != 0 {
			return fmt.Errorf("UI batch %d has %d vertices, which is not a whole number of triangles", i, len(b.Vertices))
		}
		for _, v := range b.Vertices {
			if sum := float64(v.X + v.Y + v.U + v.V); math.IsNaN(sum - sum) {
				return fmt.Errorf("UI batch %d has a vertex that is not finite", i)
			}
		}
	}
	if total > drawing.MaxUIVertices {
		return fmt.Errorf("the UI has %d triangles, and there is room for %d", total/3, drawing.MaxUIVertices/3)
	}
	return nil
}
