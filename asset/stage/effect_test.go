package stage

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/test/assettest"
)

func loadEffect(text string) (*fx.Effect, error) {
	return Options{FS: fstest.MapFS{"a/sparks.toml": {Data: []byte(text)}}}.LoadEffect("a/sparks.toml")
}

const everyEffectKey = `[effect]
compile = true
space = "local"
prewarm = true
life = [1, 2]
gravity = 9
drag = [1, 2, 3]
turbulence = 4
wind = false
collide = true
size = {bezier = [0, 1, 2, 3]}
scale = 2
streak = {at = [0, 0.25, 1], linear = [0, 1, 0]}
color = [[1, 0.5, 0], [0, 0, 1]]
opacity = 0.5
glow = 5
additive = true
softness = 6
emitter = {shape = "area", size = [7, 8], rate = 9, burst = 10, angle = 11, speed = [-1, 12], drift = true}
light = {candela = 13, range = 14, every = 15}`

func TestEffectFile(t *testing.T) {
	got, err := loadEffect(everyEffectKey)
	want := &fx.Effect{
		Name: "sparks", Compile: true, Local: true, Prewarm: true, Life: fx.Range{Min: 1, Max: 2}, Gravity: fx.Constant(9), Drag: fx.Linear(1, 2, 3),
		Turbulence: 4, NoWind: true, Collide: true, Size: fx.Bezier(0, 1, 2, 3), Scale: fx.Range{Min: 2, Max: 2},
		Streak: fx.Curve{Values: []float32{0, 1, 0}, At: []float32{0, 0.25, 1}},
		Color:  [3]fx.Curve{fx.Linear(1, 0), fx.Linear(0.5, 0), fx.Linear(0, 1)}, Opacity: fx.Constant(0.5),
		Look: fx.Look{Glow: 5, Additive: true, Softness: 6}, Light: fx.Light{Candela: 13, Range: 14, Every: 15},
		Emitter: fx.Emitter{Shape: fx.Area, Size: [2]float32{7, 8}, Rate: 9, Burst: 10, Angle: 11, Speed: fx.Range{Min: -1, Max: 12}, Drift: true},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestEffectErrors(t *testing.T) {
	const start = "[effect]\nemitter.rate = 1\n"
	for text, want := range map[string]string{
		"":                                    "1: the file needs one [effect]",
		"[[effect]]":                          "1: the file needs one [effect]",
		"\n[effect]":                          "2: effect: it needs an [effect.emitter]",
		"[effect]\n[effect.emitter]":          "2: effect.emitter: it needs rate or burst",
		start + "colour = 1":                  `3: effect: there is no key "colour"; did you mean "color"?`,
		start + "color = [1, 0]":              "3: effect: color is [1, 0]; it takes [red, green, blue], a list of those, or a curve",
		start + "color = [255, 0, 0]":         "3: effect: color has 255; it takes numbers from 0 to 1",
		start + "size = []":                   "3: effect: size is []; it takes a number",
		start + "size = nan":                  "3: effect: size is NaN",
		start + "size = {bezeir = [1]}":       `3: effect.size: there is no key "bezeir"; did you mean "bezier"?`,
		start + "size = {at = [0, 1]}":        "3: effect.size: it needs linear or bezier",
		start + "size = {bezier = [1, 2]}":    "3: effect: size has 2 values; a Bézier curve takes 4",
		start + "size = {at = 2, linear = 1}": "3: effect.size: at is 2; it takes a list of times",
		start + "life = [2, 1]":               "3: effect: life is [2, 1]; it takes a number from 0.02 to 60, or a list of the least and the most",
		start + "turbulence = 1":              "3: effect: turbulence needs drag",
		start + "emitter.size = 1":            `3: effect.emitter: size needs shape = "line" or "area"`,
		start + "emitter.shape = 'line'":      "2: effect.emitter: size is missing",
		start + "emitter.burst = 1.5":         "3: effect.emitter: burst is 1.5; it takes a whole number",
		start + "[effect.light]":              "3: effect.light: candela is missing",
		"[effect]\n\nemitter.rate = 2e6":      "3: effect: emitter.rate would keep up to 2000000 particles alive",
	} {
		if _, err := loadEffect(text); err == nil || !strings.HasPrefix(err.Error(), "a/sparks.toml:"+want) {
			t.Errorf("%q gives %v; want %s", text, err, want)
		}
	}
}

// FuzzEffect checks that whatever loads can be played.
func FuzzEffect(f *testing.F) {
	f.Add(everyEffectKey)
	f.Add("[effect]\nlife = 1\n[effect.emitter]\nburst = 3\nshape = 'line'\nsize = 2")
	f.Fuzz(func(t *testing.T, text string) {
		e, err := loadEffect(text)
		if assettest.Refused(t, err) {
			return
		}
		e.Emitter.Rate, e.Emitter.Burst, e.Prewarm = min(e.Emitter.Rate, 100), min(e.Emitter.Burst, 10), false
		p, err := fx.NewPlayer(e, fx.Options{})
		if err != nil {
			t.Fatal(err)
		}
		p.RunTo(0.1, mgl32.Ident4(), fx.Wind{})
		if drawn := fmt.Sprint(p.Sprites(nil, 1)); strings.Contains(drawn, "NaN") {
			t.Fatalf("the sprites are %s", drawn)
		}
	})
}
