package fluid

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// Shape is a rectangle, grown by a radius. With no Size it is a disc, and with no height a line.
type Shape struct {
	Center, Size mgl32.Vec2
	Radius       float32
	// Degrees turns it counterclockwise.
	Degrees float32
}

// Line returns the shape of the points within a radius of a segment.
func Line(from, to mgl32.Vec2, radius float32) Shape {
	along := to.Sub(from)
	turn := math.Atan2(float64(along[1]), float64(along[0]))
	return Shape{Center: from.Add(to).Mul(0.5), Size: mgl32.Vec2{along.Len(), 0}, Radius: radius, Degrees: float32(turn * 180 / math.Pi)}
}

func checkShapes(shapes ...Shape) error {
	for _, s := range shapes {
		if !(s.Size[0] >= 0 && s.Size[1] >= 0 && s.Radius >= 0 && s.Center.Len()+s.Size.Len()+s.Radius+vecmath.Abs(s.Degrees) < 1e9) {
			return fmt.Errorf("fluid: the shape %+v is not finite, or has a negative size", s)
		}
	}
	return nil
}

// region is a Shape in cells.
type region struct {
	center, half     mgl32.Vec2
	radius, cos, sin float32
}

func (f *Fluid) region(s Shape) region {
	sin, cos := math.Sincos(float64(s.Degrees) * math.Pi / 180)
	return region{f.toCells(s.Center), s.Size.Mul(0.5 / f.cellSize), s.Radius / f.cellSize, float32(cos), float32(sin)}
}

// distance is negative inside. The normal points outward.
func (r *region) distance(x, y float32) (distance, nx, ny float32) {
	x, y = x-r.center[0], y-r.center[1]
	u, v := x*r.cos+y*r.sin, y*r.cos-x*r.sin
	du, dv := vecmath.Abs(u)-r.half[0], vecmath.Abs(v)-r.half[1]
	switch {
	case du > 1e-6 && dv > 1e-6:
		distance = vecmath.Sqrt(du*du + dv*dv)
		nx, ny = du/distance, dv/distance
	case du > dv:
		distance, nx = du, 1
	default:
		distance, ny = dv, 1
	}
	if u < 0 {
		nx = -nx
	}
	if v < 0 {
		ny = -ny
	}
	return distance - r.radius, nx*r.cos - ny*r.sin, nx*r.sin + ny*r.cos
}

func (r *region) holds(x, y float32) bool {
	distance, _, _ := r.distance(x, y)
	return distance <= 0
}

// cellsNear yields each cell of the box that may have a point within reach of a region.
func (f *Fluid) cellsNear(r *region, reach float32, yield func(cell int32)) {
	const halfDiagonal = 0.71
	width := vecmath.Abs(r.half[0]*r.cos) + vecmath.Abs(r.half[1]*r.sin) + r.radius + reach
	height := vecmath.Abs(r.half[0]*r.sin) + vecmath.Abs(r.half[1]*r.cos) + r.radius + reach
	for y := max(int(r.center[1]-height), 1); y < f.rows-1 && float32(y) <= r.center[1]+height; y++ {
		for x := max(int(r.center[0]-width), 1); x < f.columns-1 && float32(x) <= r.center[0]+width; x++ {
			if distance, _, _ := r.distance(float32(x)+0.5, float32(y)+0.5); distance <= reach+halfDiagonal {
				yield(int32(y*f.columns + x))
			}
		}
	}
}
