package vecmath

import (
	"math/bits"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
)

// AABB is an axis-aligned box. A scene.Box converts to one, and so does a pointer to it.
type AABB struct{ Min, Max mgl32.Vec3 }

// Box is AABB or scene.Box.
type Box interface{ ~struct{ Min, Max mgl32.Vec3 } }

// EmptyAABB is inside out, so that it grows to the first thing added.
var EmptyAABB = AABB{mgl32.Vec3{Inf, Inf, Inf}, mgl32.Vec3{-Inf, -Inf, -Inf}}

// Center returns the middle of the box.
func (b AABB) Center() mgl32.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Size returns the lengths of the box's sides.
func (b AABB) Size() mgl32.Vec3 { return b.Max.Sub(b.Min) }

// OrZero takes an empty box to zero, which is scene.Box's form of one.
func (b *AABB) OrZero() AABB {
	if b.Min[0] > b.Max[0] {
		return AABB{}
	}
	return AABB{b.Min, b.Max}
}

// AddPoint takes in a point. NaN spreads to the box.
func (b *AABB) AddPoint(p mgl32.Vec3) { b.grow(&p, &p) }

// Add takes in a box. NaN spreads to b.
func (b *AABB) Add(other *AABB) { b.grow(&other.Min, &other.Max) }

func (b *AABB) grow(low, high *mgl32.Vec3) {
	for axis := range 3 {
		b.Min[axis], b.Max[axis] = min(b.Min[axis], low[axis]), max(b.Max[axis], high[axis])
	}
}

// AddTransformed takes in a box as a transform places it, unless it is zero or that is not finite.
func (b *AABB) AddTransformed(local *AABB, r *Rows) { addEach(b, local, r, 1) }

// RowsStride is the bytes from one of the transforms of AddEach to the next.
const RowsStride = 64

// AddEach is AddTransformed for up to 64 transforms in one array, which are picked by the bits of a mask.
func (b *AABB) AddEach(local *AABB, first *Rows, mask uint64) {
	if mask != 0 {
		addEach(b, local, first, mask)
	}
}

func addEachInGo(b, local *AABB, first *Rows, mask uint64) {
	for ; mask != 0; mask &= mask - 1 {
		addTransformedInGo(b, local, (*Rows)(unsafe.Add(unsafe.Pointer(first), RowsStride*bits.TrailingZeros64(mask))))
	}
}

func addTransformedInGo(b, local *AABB, r *Rows) {
	x, y, z := (local.Min[0]+local.Max[0])/2, (local.Min[1]+local.Max[1])/2, (local.Min[2]+local.Max[2])/2
	dx, dy, dz := local.Max[0]-x, local.Max[1]-y, local.Max[2]-z
	u, v, w := &r[0], &r[1], &r[2]
	cx, ex := u[0]*x+u[1]*y+u[2]*z+u[3], Abs(u[0])*dx+Abs(u[1])*dy+Abs(u[2])*dz
	cy, ey := v[0]*x+v[1]*y+v[2]*z+v[3], Abs(v[0])*dx+Abs(v[1])*dy+Abs(v[2])*dz
	cz, ez := w[0]*x+w[1]*y+w[2]*z+w[3], Abs(w[0])*dx+Abs(w[1])*dy+Abs(w[2])*dz
	if !Finite(cx+ex+cy+ey+cz+ez) || dx+dy+dz == 0 && *local == (AABB{}) {
		return
	}
	b.widen(0, cx-ex, cx+ex)
	b.widen(1, cy-ey, cy+ey)
	b.widen(2, cz-ez, cz+ez)
}

// widen avoids min and max, whose care for NaN makes them slow.
func (b *AABB) widen(axis int, low, high float32) {
	if low < b.Min[axis] {
		b.Min[axis] = low
	}
	if high > b.Max[axis] {
		b.Max[axis] = high
	}
}

// Transformed returns the box around b as r places it, or zero if b is zero or that is not finite.
func Transformed[B Box](b B, r *Rows) B {
	// Corners are copied one by one: a whole box would stall on the stores just made to it.
	placed := EmptyAABB
	placed.AddTransformed(&AABB{AABB(b).Min, AABB(b).Max}, r)
	if placed.Min[0] > placed.Max[0] {
		return B{}
	}
	return B{placed.Min, placed.Max}
}

// Grown moves each side of a box outwards.
func Grown[B Box](b B, by mgl32.Vec3) B { return B{AABB(b).Min.Sub(by), AABB(b).Max.Add(by)} }

// CenterAndExtent returns a box's middle, and half its size.
func CenterAndExtent[B Box](b B) (center, extent mgl32.Vec3) {
	return AABB(b).Center(), AABB(b).Size().Mul(0.5)
}
