package effects

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
)

var names = []string{"spray", "rain", "embers", "smoke"}

func TestCompiledCodeIsUpToDate(t *testing.T) {
	for _, name := range names {
		p, err := fx.NewPlayer(Load(name), fx.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if compiled, notice := p.Compiled(); !compiled {
			t.Errorf("%s is not compiled: %s", name, notice)
		}
	}
}

var particles = flag.Int("particles", 200_000, "how many the benchmark keeps alive")

// BenchmarkFrame steps the particles of each effect, and makes their sprites. The two players
// take turns, so that both meet the same machine, and each is judged by its median round of 8 frames.
func BenchmarkFrame(b *testing.B) {
	floor := func(yield func([3]mgl32.Vec3) bool) {
		yield([3]mgl32.Vec3{{-500, -30, -500}, {500, -30, -500}, {0, -30, 500}})
	}
	winds := map[string]fx.Wind{
		"calm": {},
		"gale": {Velocity: mgl32.Vec3{fx.Gale, 0, 0}, Gusts: 0.7, Shelter: fx.NewShelter(mgl32.Vec3{-60, 0, -60}, mgl32.Vec3{60, 0, 60}, floor)},
	}
	for _, name := range names {
		for _, weather := range []string{"calm", "gale"} {
			b.Run(name+"/"+weather, func(b *testing.B) {
				var players [2]*fx.Player
				for i := range players {
					e := Load(name)
					p, err := fx.NewPlayer(e, fx.Options{Generic: i == 0})
					if err != nil {
						b.Fatal(err)
					}
					players[i], p.Emitter.Rate = p, float32(*particles)*2/(e.Life.Min+e.Life.Max)
					p.RunTo(0, mgl32.Mat4{}, winds[weather])
				}
				var ms [2][]float64
				sprites := make([]fx.Sprite, 0, *particles*5/4)
				for first := 1; b.Loop(); first += 8 {
					for i, p := range players {
						start := now()
						for frame := first; frame < first+8; frame++ {
							p.RunTo(float64(frame)/60, mgl32.Mat4{}, winds[weather])
							sprites = p.Sprites(sprites[:0], 1)
						}
						ms[i] = append(ms[i], (now()-start).Seconds()*1000/8)
					}
				}
				median := func(i int) float64 { return slices.Sorted(slices.Values(ms[i]))[len(ms[i])/2] }
				b.ReportMetric(median(0), "generic-ms")
				b.ReportMetric(median(1), "compiled-ms")
				b.ReportMetric(median(0)/median(1), "gain")
				b.ReportMetric(float64(len(sprites)), "particles")
			})
		}
	}
}

// now is the process's CPU time where the system tells it, and otherwise the clock's.
var now = func() time.Duration { return time.Duration(time.Now().UnixNano()) }
