package stage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/base/tomlfile"
)

// anyNumber leaves it to the effect to check its own ranges.
var anyNumber = span{-1e9, 1e9}

// LoadEffect reads a particle effect's file, whose keys docs/reference/stage.md lists. Unless the file
// names the effect, it is named after the file. Of the options, only FS matters.
func (o Options) LoadEffect(path string) (*fx.Effect, error) {
	text, err := o.readText(context.Background(), path)
	if err != nil {
		return nil, err
	}
	e, err := readEffect(text, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return e, nil
}

func readEffect(text, name string) (*fx.Effect, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	t := root.section("effect")
	if t == nil {
		return nil, root.errorAt("effect", errors.New("the file needs one [effect], with its keys below"))
	}
	e := &fx.Effect{
		Name: cmp.Or(t.text("name"), name), Compile: t.flag("compile", false),
		Local: t.choice("space", "world", "local") == "local", Prewarm: t.flag("prewarm", false),
		Life: t.between("life", span{0.02, 60}), Gravity: t.curve("gravity"), Drag: t.curve("drag"),
		Turbulence: t.number("turbulence", span{0, 1000}, 0), NoWind: !t.flag("wind", true), Collide: t.flag("collide", false),
		Size: t.curve("size"), Scale: t.between("scale", span{0.001, 1000}), Streak: t.curve("streak"), Opacity: t.curve("opacity"),
		Look: fx.Look{Glow: t.number("glow", brightness, 0), Additive: t.flag("additive", false), Softness: t.number("softness", span{0, 1000}, 0)},
	}
	copy(e.Color[:], t.curves("color", 3))
	t.onlyIf(t.has("drag"), "drag, by which the air takes hold", "turbulence")
	if emitter := t.section("emitter"); emitter == nil {
		t.fail("emitter", "it needs an [effect.emitter]")
	} else if readEmitter(emitter, &e.Emitter); !emitter.has("rate") && !emitter.has("burst") {
		emitter.fail("", "it needs rate or burst")
	}
	if light := t.section("light"); light != nil {
		light.require("candela")
		e.Light = fx.Light{Candela: light.number("candela", brightness, 0), Range: light.number("range", length, 0), Every: light.count("every", 1, 0)}
	}
	if err := root.firstError(); err != nil {
		return nil, err
	}
	if wrong, ok := errors.AsType[*fx.FieldError](e.Validate()); ok {
		at := t.place
		for key := range strings.SplitSeq(wrong.Key, ".") {
			at = at.Key(key)
		}
		return nil, &lineError{at.Line, fmt.Errorf("effect: %w", wrong)}
	}
	return e, nil
}

// readEmitter changes what the section gives.
func readEmitter(t *table, e *fx.Emitter) {
	if shape := t.choice("shape", "point", "line", "area"); shape != "" {
		e.Shape = map[string]fx.Shape{"line": fx.Line, "area": fx.Area}[shape]
	}
	t.onlyIf(e.Shape != fx.Point, `shape = "line" or "area"`, "size")
	if value, given := t.get("size"); given {
		if n := numbersOf(value, span{0, 1e5}); len(n) == 1 || len(n) == 2 && e.Shape == fx.Area {
			e.Size = mgl32.Vec2{n[0], n[len(n)-1]}
		} else {
			t.refuse("size", "a length from 0 to 100000, or for an area a list of 2")
		}
	} else if e.Shape != fx.Point && e.Size == (mgl32.Vec2{}) {
		t.require("size")
	}
	e.Rate, e.Burst = t.number("rate", span{0, 1e8}, e.Rate), t.count("burst", 0, e.Burst)
	e.Angle, e.Drift = t.number("angle", span{0, 180}, e.Angle), t.flag("drift", e.Drift)
	if t.has("speed") {
		e.Speed = t.between("speed", span{-1e4, 1e4})
	}
}

// numbersOf returns a number, or a list of them, or else nil.
func numbersOf(value any, within span) (numbers []float32) {
	for _, item := range tomlfile.List(value) {
		n, ok := within.accept(item)
		if !ok {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// count is a number of particles.
func (t *table) count(key string, least float64, fallback int) int {
	n := float64(t.number(key, span{least, fx.MaxParticles}, float32(fallback)))
	if n != math.Floor(n) {
		t.refuse(key, "a whole number")
	}
	return int(n)
}

func (t *table) between(key string, within span) fx.Range {
	value, given := t.get(key)
	if n := numbersOf(value, within); len(n) == 1 || len(n) == 2 && n[0] <= n[1] {
		return fx.Range{Min: n[0], Max: n[len(n)-1]}
	}
	if given {
		t.refuse(key, fmt.Sprint("a number ", within, ", or a list of the least and the most"))
	}
	return fx.Range{}
}

func (t *table) curve(key string) fx.Curve { return t.curves(key, 1)[0] }

// curves reads a constant, a list for straight lines, or a table of linear or bezier, and at.
// Each value has one number for each channel.
func (t *table) curves(key string, channels int) []fx.Curve {
	curves := make([]fx.Curve, channels)
	value, given := t.get(key)
	var shape fx.Curve
	if _, isTable := value.(map[string]any); isTable {
		t = t.section(key)
		if at, has := t.get("at"); has {
			if shape.At = numbersOf(at, fraction); shape.At == nil {
				t.refuse("at", "a list of times from 0 to 1")
			}
		}
		key = t.oneOf("linear", "bezier")
		value, given = t.values[key]
		shape.Bezier = key == "bezier"
	}
	if !given {
		return curves
	}
	items, _ := value.([]any)
	if len(items) == 0 || len(numbersOf(value, anyNumber)) == channels {
		items = []any{value}
	}
	for _, item := range items {
		n := numbersOf(item, anyNumber)
		if len(n) != channels {
			one := map[int]string{1: "a number", 3: "[red, green, blue]"}[channels]
			t.refuse(key, one+", a list of those, or a curve such as {bezier = [...]}")
			return make([]fx.Curve, channels)
		}
		for i := range curves {
			curves[i] = fx.Curve{Values: append(curves[i].Values, n[i]), Bezier: shape.Bezier, At: shape.At}
		}
	}
	return curves
}
