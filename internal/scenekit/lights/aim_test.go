package lights

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestTheSunsCourse(t *testing.T) {
	equinox := SunPath{Latitude: 50, Day: 365.0/4 - 10}
	for _, c := range []struct {
		path SunPath
		hour float64
		want Bearing
	}{
		{equinox, 6, Bearing{90, 0}}, {equinox, 12, Bearing{180, 40}}, {equinox, 18, Bearing{270, 0}},
		{Midsummer, 12, Bearing{180, 68.44}}, {SunPath{Latitude: -45, Day: 172, North: 30}, 12, Bearing{30, 21.56}},
	} {
		if got := c.path.At(c.hour); got.Vector().Sub(c.want.Vector()).Len() > 1e-3 {
			t.Errorf("%+v at %v: got %+v, want %+v", c.path, c.hour, got, c.want)
		}
	}
	want := Bearing{20, 31}
	if path, hour := Midsummer.Through(want); hour < 12 || path.At(hour).Vector().Sub(want.Vector()).Len() > 1e-6 {
		t.Errorf("%+v at %v misses %+v", path, hour, want)
	}
}

func TestAimOfUndoesAimed(t *testing.T) {
	for _, want := range []mgl32.Vec3{{0, -1, 0}, {0.6, 0, 0.8}} {
		got, roll := AimOf(Aimed(want, -40).Mul4(mgl32.Scale3D(2, 3, 4)))
		if got.Sub(want).Len() > 1e-6 || math.Abs(float64(roll+40)) > 1e-3 {
			t.Errorf("got %v and %v, want %v and -40", got, roll, want)
		}
	}
}
