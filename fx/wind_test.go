package fx

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

type vec = mgl32.Vec3

// shelterOf surveys quads, each a corner and two sides, in 64 m square.
func shelterOf(quads ...[3]vec) *Shelter {
	var triangles [][3]vec
	for _, q := range quads {
		a, b, c := q[0], q[0].Add(q[1]), q[0].Add(q[2])
		triangles = append(triangles, [3]vec{a, b, c}, [3]vec{b, b.Add(q[2]), c})
	}
	return NewShelter(vec{-32, 0, -32}, vec{32, 0, 32}, slices.Values(triangles))
}

var floor = [3]vec{{-100, 0, -100}, {200, 0, 0}, {0, 0, 200}}

func TestGustsAverageToTheMean(t *testing.T) {
	for _, speed := range []float32{Breeze, Hurricane} {
		w := Wind{Velocity: vec{0.6, 0, -0.8}.Mul(speed), Gusts: 1}
		var sum vec
		least, most := float32(9), float32(0)
		const n = 20000
		for i := range n {
			v := w.At(vec{3, 1, 7}, float64(i)/10).Mul(1 / speed)
			along := v.Dot(vec{0.6, 0, -0.8})
			sum, least, most = sum.Add(v), min(least, along), max(most, along)
		}
		if mean := sum.Mul(1.0 / n); mean.Sub(vec{0.6, 0, -0.8}).Len() > 0.01 || least < 0.099 || least > 0.15 || most > 1.901 || most < 1.85 {
			t.Errorf("at %g m/s the mean is %v, and gusts run from %g to %g", speed, mean, least, most)
		}
	}
	if v := (Wind{Velocity: vec{1, 2, 3}}).At(vec{5, 6, 7}, 8); v != (vec{1, 2, 3}) {
		t.Errorf("a steady wind is %v", v)
	}
}

func TestWindIsSmoothAfterAYear(t *testing.T) {
	w, year := Wind{Velocity: vec{Gale, 0, 0}, Gusts: 1}, 365*86400.0
	for i := range 600 {
		at := year + float64(i)/60
		if change := w.At(vec{}, at+1.0/60).Sub(w.At(vec{}, at)).Len(); change == 0 || change > 0.04*Gale {
			t.Fatalf("in frame %d it changes by %g m/s", i, change)
		}
	}
}

func TestAWallSheltersFromEverySide(t *testing.T) {
	for degrees := 0.0; degrees < 360; degrees += 11 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		along, across := vec{float32(cos), 0, float32(sin)}, vec{float32(-sin), 0, float32(cos)}
		open := Wind{Velocity: along.Mul(Gale), Gusts: 0.5}
		w := open
		w.Shelter = shelterOf(floor, [3]vec{across.Mul(-5), across.Mul(10), {0, 3, 0}})
		for _, c := range []struct {
			where           string
			downwind, up    float32
			lowest, highest float32
		}{
			{"just behind", 0.6, 1.5, 0.1, 0.2}, {"behind", 3, 1.5, 0.1, 0.2}, {"in front", -1, 1.5, 0.999, 1.001},
			{"above", 2, 3.1, 0.999, 1.001}, {"far behind", 16, 0.1, 0.999, 1.001}, {"outside", 500, -1, 0.999, 1.001},
		} {
			p := along.Mul(c.downwind).Add(vec{0, c.up, 0})
			if share := w.At(p, 2).Len() / open.At(p, 2).Len(); share < c.lowest || share > c.highest {
				t.Errorf("at %g°, %s the wall is %g of the wind", degrees, c.where, share)
			}
		}
	}
}

func TestWindSurvivesBadNumbers(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	shelter := shelterOf(floor, [3]vec{{nan, 0, 0}, {1, 0, 0}, {0, 1, 0}}, [3]vec{{0, 0, 0}, {inf, 0, 0}, {0, 1, 0}}, [3]vec{{1e15, 0, 0}, {1, 0, 0}, {0, 1, 0}})
	for _, w := range []Wind{{Velocity: vec{nan, 0, 0}}, {Velocity: vec{inf, 0, 0}}, {Velocity: vec{1, 0, 0}, Gusts: nan}} {
		if w.Shelter = shelter; w.At(vec{0, -1, 0}, 1) != (vec{}) {
			t.Errorf("%v is not calm", w)
		}
	}
	for _, s := range []*Shelter{shelter, {}, NewShelter(vec{nan, 0, 0}, vec{}, nil)} {
		w := Wind{Velocity: vec{1, 0, 0}, Shelter: s}
		w.At(vec{nan, -1, inf}, 0)
		if v := w.At(vec{0, 1, 0}, 0).Add(w.At(vec{0, -1, 90}, 0)); v != (vec{2, 0, 0}) {
			t.Errorf("in the open, twice the wind is %v", v)
		}
	}
}

func BenchmarkWind(b *testing.B) {
	for name, walls := range map[string]int{"1 wall": 1, "10000 walls": 10000} {
		quads := [][3]vec{floor}
		for i := range walls {
			quads = append(quads, [3]vec{{float32(i%100)/2 - 25, 0, float32(i/100)/2 - 25}, {0, 0, 0.3}, {0, 3, 0}})
		}
		w := Wind{Velocity: vec{Gale, 0, 3}, Gusts: 1, Shelter: shelterOf(quads...)}
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				w.At(vec{float32(i%50 - 25), 1, float32(i%47 - 23)}, 1)
			}
		})
	}
}
