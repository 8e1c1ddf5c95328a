package fx_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
)

func ExampleWind_At() {
	wall := func(yield func([3]mgl32.Vec3) bool) { yield([3]mgl32.Vec3{{0, 0, -9}, {0, 0, 9}, {0, 6, 0}}) }
	wind := fx.Wind{
		Velocity: mgl32.Vec3{fx.Gale, 0, 0},
		Shelter:  fx.NewShelter(mgl32.Vec3{-30, 0, -30}, mgl32.Vec3{30, 0, 30}, wall),
	}
	fmt.Printf("%.1f m/s before the wall, %.1f behind\n", wind.At(mgl32.Vec3{-2, 1, 0}, 0).Len(), wind.At(mgl32.Vec3{2, 1, 0}, 0).Len())
	// Output: 19.0 m/s before the wall, 2.3 behind
}

func ExamplePlayer() {
	sparks, err := fx.NewPlayer(&fx.Effect{
		Emitter: fx.Emitter{Rate: 120, Angle: 30, Speed: fx.Range{Min: 2, Max: 5}},
		Life:    fx.Range{Min: 2, Max: 3}, Gravity: fx.Constant(9.8), Opacity: fx.Bezier(1, 1, 1, 0),
	}, fx.Options{})
	if err != nil {
		panic(err)
	}
	sparks.RunTo(1, mgl32.Ident4(), fx.Wind{})
	sparks.Emitter.Rate = 600
	sparks.RunTo(1.5, mgl32.Ident4(), fx.Wind{})
	fmt.Println(len(sparks.Sprites(nil, 1)))
	// Output: 420
}
