package effects

import (
	"testing"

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

// BenchmarkFrame steps 200,000 particles of each effect, and makes their sprites.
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
			for _, player := range []string{"generic", "compiled"} {
				b.Run(name+"/"+weather+"/"+player, func(b *testing.B) {
					e := Load(name)
					p, err := fx.NewPlayer(e, fx.Options{Generic: player == "generic"})
					if err != nil {
						b.Fatal(err)
					}
					p.Emitter.Rate = 200_000 * 2 / (e.Life.Min + e.Life.Max)
					p.RunTo(0, mgl32.Mat4{}, winds[weather])
					sprites := p.Sprites(make([]fx.Sprite, 0, 250_000), 1)
					b.ReportAllocs()
					for frame := 1.0; b.Loop(); frame++ {
						p.RunTo(frame/60, mgl32.Mat4{}, winds[weather])
						sprites = p.Sprites(sprites[:0], 1)
					}
					b.ReportMetric(float64(len(sprites)), "particles")
				})
			}
		}
	}
}
