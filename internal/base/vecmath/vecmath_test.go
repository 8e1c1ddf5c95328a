package vecmath

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

type vec3 = mgl32.Vec3

var nan = float32(math.NaN())

func equal[T comparable](t *testing.T, name string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestScalars(t *testing.T) {
	equal(t, "Finite", [4]bool{Finite(float32(math.MaxFloat32)), Finite(Inf), Finite(nan), Finite(math.Inf(-1))}, [4]bool{true})
	equal(t, "Saturate", [4]float32{Saturate(-1), Saturate(0.25), Saturate(Inf), Saturate(nan)}, [4]float32{0, 0.25, 1, 0})
	equal(t, "a falling Smoothstep", vec3{Smoothstep(4, 0, 5), Smoothstep(4, 0, 3), Smoothstep(4, 0, -1)}, vec3{0, 5.0 / 32, 1})
}

func TestVectorsWithoutADirection(t *testing.T) {
	up := vec3{0, 1, 0}
	for _, v := range []vec3{{}, {nan, 1, 0}, {Inf, 0, 0}} {
		equal(t, "UnitOr", UnitOr(v, up), up)
		equal(t, "Unit", Widen(&v).Unit(), Vec[float64]{})
	}
	equal(t, "UnitOr", UnitOr(vec3{0, 0, -4}, up), vec3{0, 0, -1})
	equal(t, "the Unit of a tiny vector", Widen(&vec3{0x1p-120}).Unit().Vec3(), vec3{1})
	equal(t, "AreaNormal", AreaNormal(Vec[float64]{1, 1, 1}, Vec[float64]{3, 1, 1}, Vec[float64]{1, 4, 1}), Vec[float64]{Z: 6})
}

// quarterTurn takes (x, y, z) to (10-2y, x, z).
var quarterTurn = Rows{{0, -2, 0, 10}, {1, 0, 0, 0}, {0, 0, 1, 0}}

func TestAffineTransforms(t *testing.T) {
	equal(t, "the inverse", RowsOf(Inverse(MatrixOf(&quarterTurn))), Rows{{0, 1, 0, 0}, {-0.5, 0, 0, 5}, {0, 0, 1, 0}})
	equal(t, "a tiny scale's inverse", Inverse(mgl32.Scale3D(0x1p-30, 0x1p-30, 0x1p-30)), mgl32.Scale3D(0x1p30, 0x1p30, 0x1p30))
	mirror := RowsOf(mgl32.Scale3D(1, -1, 1))
	equal(t, "Mirrors", [2]bool{Mirrors(&quarterTurn), Mirrors(&mirror)}, [2]bool{false, true})
}

func TestBoxes(t *testing.T) {
	b := EmptyAABB
	equal(t, "an empty box", b.OrZero(), AABB{})
	b.AddPoint(vec3{3, 2, 5})
	b.AddPoint(vec3{1, 4, 3})
	b.Add(&EmptyAABB)
	equal(t, "two points' box", b, AABB{vec3{1, 2, 3}, vec3{3, 4, 5}})
	equal(t, "Grown", Grown(b, vec3{1, 0, 2}), AABB{vec3{0, 2, 1}, vec3{4, 4, 7}})
	equal(t, "Transformed", Transformed(b, &quarterTurn), AABB{vec3{2, 1, 3}, vec3{6, 3, 5}})
	equal(t, "a zero box, transformed", Transformed(AABB{}, &quarterTurn), AABB{})
	equal(t, "a box at infinity", Transformed(b, &Rows{{1, 0, 0, Inf}}), AABB{})
}

func TestClampsTakeNaNToANumber(t *testing.T) {
	for _, c := range []struct{ x, toLow, toZero float32 }{{nan, 2, 0}, {-Inf, 2, 2}, {2.5, 2.5, 2.5}, {Inf, 3, 3}} {
		if low, zero := Clamp(c.x, 2, 3), ClampOrZero(c.x, 2, 3); low != c.toLow || zero != c.toZero {
			t.Errorf("%v became %v and %v, want %v and %v", c.x, low, zero, c.toLow, c.toZero)
		}
	}
}
