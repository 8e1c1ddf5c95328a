package engine

import (
	"cmp"
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/passes"
)

// Line is a segment in the world, for debugging. One of no length is a dot.
//
// It is anti-aliased and has round ends. Opaque surfaces and solid glass hide it, unless it is less than 1.5 of the
// scene's pixels behind them. Later lines go over earlier ones.
type Line struct {
	From, To mgl32.Vec3
	// Origin is the point that they are measured from, as in [scene.Camera].
	Origin mgl64.Vec3
	// Color is sRGB, and as bright as the UI, whatever the exposure.
	Color color.NRGBA
	// Width is in output pixels. Zero means 1.
	Width float32
	// OnTop shows it even behind the scene's surfaces.
	OnTop bool
}

// SetLines copies lines to be drawn in order over the image, and under the HUD and the UI, in
// every frame until the next call. With none, it removes them. If it fails, the old ones stay.
//
// It allocates only for more lines than ever before. The Linear output never has lines.
func (r *Renderer) SetLines(lines ...Line) error {
	if r.passes == nil {
		return errClosed
	}
	r.spareLines = r.spareLines[:0]
	for i, l := range lines {
		if !vecmath.Finite(l.From.Dot(l.From) + l.To.Dot(l.To) + float32(l.Origin.LenSqr())) {
			return fmt.Errorf("line %d, from %v to %v, is not finite", i, l.From, l.To)
		}
		if !(l.Width >= 0 && l.Width <= farthestPixel) {
			return fmt.Errorf("line %d is %v pixels wide; give a positive width, or 0 for 1", i, l.Width)
		}
		origin := vecmath.To32(l.Origin)
		rest := l.Origin.Sub(vecmath.To64(origin))
		packed := passes.Line{
			From: vecmath.Shifted(l.From, rest), To: vecmath.Shifted(l.To, rest), Origin: origin, Width: cmp.Or(l.Width, 1),
			Color: uint32(l.Color.R) | uint32(l.Color.G)<<8 | uint32(l.Color.B)<<16 | uint32(l.Color.A)<<24,
		}
		if l.OnTop {
			packed.Width = -packed.Width
		}
		r.spareLines = append(r.spareLines, packed)
	}
	r.passes.SwapLines(&r.spareLines)
	return nil
}
