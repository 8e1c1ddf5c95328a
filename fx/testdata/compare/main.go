// Command compare plays each effect in a JSON file with its compiled code, and without.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
)

func main() {
	log.SetOutput(os.Stdout)
	var effects []fx.Effect
	if data, err := os.ReadFile(os.Args[1]); err != nil || json.Unmarshal(data, &effects) != nil {
		log.Fatal("cannot read the effects")
	}
	slope := [][3]mgl32.Vec3{{{-50, -9, -50}, {50, 7, -50}, {0, -1, 50}}}
	wind := fx.Wind{Velocity: mgl32.Vec3{-6, 0, 2}, Gusts: 0.8, Shelter: fx.NewShelter(mgl32.Vec3{-9, 0, -9}, mgl32.Vec3{9, 0, 9}, slices.Values(slope))}
	for i := range effects {
		compiled, _ := fx.NewPlayer(&effects[i], fx.Options{})
		generic, _ := fx.NewPlayer(&effects[i], fx.Options{Generic: true})
		is, _ := compiled.Compiled()
		if also, _ := generic.Compiled(); !is || also {
			log.Fatalf("effect %d: compiled is %v, and generic is %v", i, is, also)
		}
		seen := 0
		for seconds := float32(0); seconds < 2; seconds += 0.043 {
			at := mgl32.Translate3D(seconds, 1, 0).Mul4(mgl32.HomogRotate3DZ(seconds)).Mul4(mgl32.Scale3D(1.5, 1.5, 1.5))
			compiled.RunTo(float64(seconds), at, wind)
			generic.RunTo(float64(seconds), at, wind)
			got, want := compiled.Sprites(nil, 1), generic.Sprites(nil, 1)
			if seen += len(want); !slices.Equal(got, want) || !slices.Equal(compiled.Lights(nil), generic.Lights(nil)) {
				log.Fatalf("effect %d differs at %g s: %+v", i, seconds, effects[i])
			}
		}
		if seen < 100 {
			log.Fatalf("effect %d shows only %d sprites", i, seen)
		}
	}
	fmt.Println(len(effects), "effects match")
}
