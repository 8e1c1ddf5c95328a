package shadow

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// corners are those of a box, or of a slice of a view. Bit 0, 1 or 2 of the index says which end of that axis.
type corners [8]mgl32.Vec3

func cornersOf(b scene.Box) (c corners) {
	ends := [2]mgl32.Vec3{b.Min, b.Max}
	for i := range c {
		c[i] = mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}
	}
	return c
}

// footprint is the part of a shadow map that is drawn, in the map's own texels.
type footprint struct {
	window image.Rectangle
	// sides cut corners off the window. A texel is inside where x×side[0] + y×side[1] + side[2] is not negative.
	sides [4]mgl32.Vec3
}

// windowStep is what windows are whole multiples of.
const windowStep = 16

// footprintOf returns what covers a solid in an orthographic map, with a border of so many texels.
// The window is never empty: a solid that misses the map gets the nearest corner of it.
func footprintOf(solid corners, worldToClip mgl32.Mat4, size, border float32) (f footprint) {
	var points [len(solid)]mgl32.Vec2
	low, high := mgl32.Vec2{size, size}, mgl32.Vec2{}
	for i, corner := range solid {
		clip := worldToClip.Mul4x1(corner.Vec4(1))
		for axis := range points[i] {
			at := (clip[axis] + 1) / 2 * size
			points[i][axis], low[axis], high[axis] = at, min(low[axis], at-border), max(high[axis], at+border)
		}
	}
	step := func(x float32, round func(float64) float64) int { return stepOf(mgl32.Clamp(x, 0, size), round) }
	window := image.Rect(step(low[0], math.Floor), step(low[1], math.Floor), step(high[0], math.Ceil), step(high[1], math.Ceil))
	f.window = within(window, image.Rect(0, 0, int(size), int(size)))

	// Of the edges on the outline, those that cut the most off the window become its sides.
	var cuts [len(f.sides)]float32
	for from, a := range points {
		for axis := 1; axis < len(points); axis *= 2 {
			along := points[from^axis].Sub(a)
			cut, least := mgl32.Abs(along[0]*along[1]), 0
			for i := range cuts {
				if cuts[i] < cuts[least] {
					least = i
				}
			}
			if cut > cuts[least] {
				if side, ok := sideThrough(a, along, &points); ok {
					side[2] += border
					f.sides[least], cuts[least] = side, cut
				}
			}
		}
	}
	return f
}

// sideThrough returns the line along an edge, if all the points are to its left.
func sideThrough(a, along mgl32.Vec2, points *[8]mgl32.Vec2) (side mgl32.Vec3, ok bool) {
	const rounding = 0.25 // Of a texel.
	normal := mgl32.Vec2{-along[1], along[0]}.Normalize()
	for _, p := range points {
		if !(normal.Dot(p.Sub(a)) >= -rounding) {
			return side, false
		}
	}
	return normal.Vec3(rounding - normal.Dot(a)), true
}

// within returns the part of a window that is in another, or else the step of that which is nearest.
func within(window, bounds image.Rectangle) image.Rectangle {
	x := min(max(window.Min.X, bounds.Min.X), bounds.Max.X-windowStep)
	y := min(max(window.Min.Y, bounds.Min.Y), bounds.Max.Y-windowStep)
	return image.Rect(x, y, max(min(window.Max.X, bounds.Max.X), x+windowStep), max(min(window.Max.Y, bounds.Max.Y), y+windowStep))
}

// clearBands is the most rectangles that appendBands gives.
const clearBands = 16

// appendBands appends rectangles that cover the footprint, moved by an offset. A clear costs by the texel.
func (f *footprint) appendBands(bands []image.Rectangle, offset image.Point) []image.Rectangle {
	if f.sides == [4]mgl32.Vec3{} {
		return append(bands, f.window.Add(offset))
	}
	rows := (f.window.Dy()/windowStep + clearBands - 1) / clearBands * windowStep
	for top := f.window.Min.Y; top < f.window.Max.Y; top += rows {
		bottom := min(top+rows, f.window.Max.Y)
		left, right := float32(f.window.Min.X), float32(f.window.Max.X)
		for _, side := range f.sides {
			switch most := max(side[1]*float32(top), side[1]*float32(bottom)) + side[2]; {
			case side[0] > 0:
				left = max(left, -most/side[0])
			case side[0] < 0:
				right = min(right, -most/side[0])
			}
		}
		if left < right {
			bands = append(bands, image.Rect(stepOf(left, math.Floor), top, stepOf(right, math.Ceil), bottom).Add(offset))
		}
	}
	return bands
}

func stepOf(x float32, round func(float64) float64) int {
	return windowStep * int(round(float64(x/windowStep)))
}

// crop returns what takes a whole map's clip space to the window's, and the sides as planes in that.
func (f *footprint) crop(size float32) (toWindow mgl32.Mat4, sides [4]mgl32.Vec4) {
	half := mgl32.Vec2{float32(f.window.Dx()), float32(f.window.Dy())}.Mul(0.5)
	middle := half.Add(mgl32.Vec2{float32(f.window.Min.X), float32(f.window.Min.Y)})
	toWindow = mgl32.Ident4()
	for axis := range half {
		toWindow[5*axis], toWindow[12+axis] = size/2/half[axis], (size/2-middle[axis])/half[axis]
	}
	for i, side := range f.sides {
		sides[i] = mgl32.Vec4{3: size} // Far inside.
		if side != (mgl32.Vec3{}) {
			sides[i] = mgl32.Vec4{side[0] * half[0], side[1] * half[1], 0, side.Dot(middle.Vec3(1))}
		}
	}
	return toWindow, sides
}
