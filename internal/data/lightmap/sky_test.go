package lightmap

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestAModelThatTurnsSeesTheSkyTurnTheOtherWay(t *testing.T) {
	m := new(SkyMap)
	m[1][20], m[5][90] = mgl32.Vec3{9, 1, 1}, mgl32.Vec3{1, 1, 5}
	quarter := mgl32.Rotate3DY(mgl32.DegToRad(90)).Mul(3)
	if got, want := NewTurnedSky(m, mgl32.Vec3{}, 2, 45, quarter), NewSky(m, mgl32.Vec3{}, 2, -45); got != want {
		t.Errorf("%v of its light is misplaced", got.misplaced(&want))
	}
	upright, upsideDown := NewSky(m, mgl32.Vec3{}, 1, 0), NewTurnedSky(m, mgl32.Vec3{}, 1, 0, mgl32.Diag3(mgl32.Vec3{1, -1, 1}))
	if upsideDown.Shape[skyBands-2] != upright.Shape[1] {
		t.Error("upside down, the bands have not changed places")
	}
}
