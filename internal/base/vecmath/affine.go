package vecmath

import "github.com/go-gl/mathgl/mgl32"

// Rows is an affine transform, as shaders take it.
type Rows = [3]mgl32.Vec4

// RowsOf drops a matrix's last row.
func RowsOf(m mgl32.Mat4) Rows {
	return Rows{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}
}

// SetRows is [RowsOf] with no copies.
func SetRows(r *Rows, m *mgl32.Mat4) {
	r[0][0], r[0][1], r[0][2], r[0][3] = m[0], m[4], m[8], m[12]
	r[1][0], r[1][1], r[1][2], r[1][3] = m[1], m[5], m[9], m[13]
	r[2][0], r[2][1], r[2][2], r[2][3] = m[2], m[6], m[10], m[14]
}

// MatrixOf is the reverse of [RowsOf].
func MatrixOf(r *Rows) mgl32.Mat4 { return mgl32.Mat4FromRows(r[0], r[1], r[2], mgl32.Vec4{3: 1}) }

// Mirrors reports whether a transform turns triangles inside out.
func Mirrors(r *Rows) bool {
	a, b, c := &r[0], &r[1], &r[2]
	return c[0]*(a[1]*b[2]-a[2]*b[1])+c[1]*(a[2]*b[0]-a[0]*b[2])+c[2]*(a[0]*b[1]-a[1]*b[0]) < 0
}

// Inverse inverts an affine transform, however small its scale.
func Inverse(m mgl32.Mat4) mgl32.Mat4 {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	linear := mgl32.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(1 / x.Dot(y.Cross(z)))
	inverse := linear.Mat4()
	inverse.SetCol(3, linear.Mul3x1(m.Col(3).Vec3()).Mul(-1).Vec4(1))
	return inverse
}

// InverseRows returns those of the transform that undoes another.
func InverseRows(m mgl32.Mat4) Rows { return RowsOf(Inverse(m)) }
