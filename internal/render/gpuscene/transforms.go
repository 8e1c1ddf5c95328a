package gpuscene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// rows is an affine transform, as shaders take it.
type rows = [3]mgl32.Vec4

func rowsOf(m mgl32.Mat4) rows {
	return rows{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}
}

func matrixOf(r *rows) mgl32.Mat4 { return mgl32.Mat4FromRows(r[0], r[1], r[2], mgl32.Vec4{3: 1}) }

// mirrors reports whether a transform turns triangles inside out.
func mirrors(r *rows) bool {
	a, b, c := &r[0], &r[1], &r[2]
	return c[0]*(a[1]*b[2]-a[2]*b[1])+c[1]*(a[2]*b[0]-a[0]*b[2])+c[2]*(a[0]*b[1]-a[1]*b[0]) < 0
}

// inverse inverts an affine transform, however small its scale.
func inverse(m mgl32.Mat4) mgl32.Mat4 {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	linear := mgl32.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(1 / x.Dot(y.Cross(z)))
	inverse := linear.Mat4()
	inverse.SetCol(3, linear.Mul3x1(m.Col(3).Vec3()).Mul(-1).Vec4(1))
	return inverse
}

// hull is a box that is quicker to grow than a [scene.Box].
type hull struct{ low, high mgl32.Vec3 }

const huge = math.MaxFloat32

var noHull = hull{mgl32.Vec3{huge, huge, huge}, mgl32.Vec3{-huge, -huge, -huge}}

// add takes in a box as a transform places it, unless that is not finite.
func (h *hull) add(b *scene.Box, r *rows) {
	x, y, z := (b.Min[0]+b.Max[0])/2, (b.Min[1]+b.Max[1])/2, (b.Min[2]+b.Max[2])/2
	dx, dy, dz := b.Max[0]-x, b.Max[1]-y, b.Max[2]-z
	u, v, w := &r[0], &r[1], &r[2]
	cx, ex := u[0]*x+u[1]*y+u[2]*z+u[3], abs(u[0])*dx+abs(u[1])*dy+abs(u[2])*dz
	cy, ey := v[0]*x+v[1]*y+v[2]*z+v[3], abs(v[0])*dx+abs(v[1])*dy+abs(v[2])*dz
	cz, ez := w[0]*x+w[1]*y+w[2]*z+w[3], abs(w[0])*dx+abs(w[1])*dy+abs(w[2])*dz
	if (cx+ex+cy+ey+cz+ez)*0 != 0 || dx+dy+dz == 0 && b.Empty() {
		return
	}
	h.widen(0, cx-ex, cx+ex)
	h.widen(1, cy-ey, cy+ey)
	h.widen(2, cz-ez, cz+ez)
}

// widen avoids min and max, whose care for NaN makes them slow.
func (h *hull) widen(axis int, low, high float32) {
	if low < h.low[axis] {
		h.low[axis] = low
	}
	if high > h.high[axis] {
		h.high[axis] = high
	}
}

func (h *hull) box() scene.Box {
	if h.low[0] > h.high[0] {
		return scene.Box{}
	}
	return scene.Box{Min: h.low, Max: h.high}
}

// placed is [scene.Box.Transformed] by rows.
func placed(b scene.Box, r *rows) scene.Box {
	h := noHull
	h.add(&b, r)
	return h.box()
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func centerAndExtent(b scene.Box) (center, extent mgl32.Vec3) {
	return b.Center(), b.Max.Sub(b.Min).Mul(0.5)
}

// speck keeps the box of a point at the origin from counting as empty.
var speck = mgl32.Vec3{1e-6, 1e-6, 1e-6}

func grown(b scene.Box, by mgl32.Vec3) scene.Box {
	return scene.Box{Min: b.Min.Sub(by), Max: b.Max.Add(by)}
}

// InverseRows returns what undoes a transform, as shaders take it.
func InverseRows(m mgl32.Mat4) [3]mgl32.Vec4 { return rowsOf(inverse(m)) }
