package stage

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
)

// fluidKinds are in the order of fluid.Kind.
var fluidKinds = []string{"water", "lava", "rock", "ice", "steam"}

// readFluid comes after the models, which it may collide with.
func (l *loader) readFluid(t *table) {
	t.require("size")
	node := t.turnedNode(mgl32.Vec3{1, 1, 1})
	o := fluid.Options{
		Size: t.vec2("size", length), Spacing: t.number("spacing", span{0.01, 10}, 0),
		SteamSeconds: t.number("steam-seconds", span{0, 1e6}, 0), Glow: t.number("glow", span{1e-4, 1e9}, 0),
	}
	collides, walls := t.flag("collide", true), readEach(t.sections("wall"), readFluidShape)
	o.Springs, o.Drains = readEach(t.sections("spring"), readFluidBody), readEach(t.sections("drain"), readFluidShape)
	sections := t.sections("body")
	bodies := readEach(sections, readFluidBody)
	l.later(func() error {
		id := l.scene.Add(node)
		if collides {
			walls = append(walls, l.scene.Section(id)...)
		}
		f, err := l.scene.AddFluid(id, o)
		if err == nil {
			err = f.SetWalls(walls...)
		}
		if err != nil {
			return &lineError{t.place.Line, err}
		}
		for i, b := range bodies {
			if _, err := f.Add(b); err != nil {
				return &lineError{sections[i].place.Key("celsius").Line, err}
			}
		}
		return nil
	})
}

func readEach[T any](sections []*table, read func(*table) T) (all []T) {
	for _, t := range sections {
		all = append(all, read(t))
	}
	return all
}

func readFluidShape(t *table) fluid.Shape {
	if t.require("center"); !t.has("size") && !t.has("radius") {
		t.fail("", "it needs size or radius")
	}
	return fluid.Shape{
		Center: t.vec2("center", coordinate), Size: t.vec2("size", span{0, 1e7}),
		Radius: t.number("radius", span{0, 1e7}, 0), Degrees: t.number("rotation", degrees, 0),
	}
}

func readFluidBody(t *table) fluid.Body {
	t.require("kind")
	kind := fluid.Kind(max(slices.Index(fluidKinds, t.choice("kind", fluidKinds...)), 0))
	t.onlyIf(kind != fluid.Rock && kind != fluid.Ice, "a kind that flows", "velocity")
	return fluid.Body{Kind: kind, Shape: readFluidShape(t), Velocity: t.vec2("velocity", span{-1000, 1000}), Celsius: t.number("celsius", span{-273, 3000}, 0)}
}
