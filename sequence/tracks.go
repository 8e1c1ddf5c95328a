package sequence

import (
	"cmp"
	"reflect"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// apply leaves a light that holds still unchanged, so that its shadow map stays cached.
func (t *LightTrack) apply(world *scene.Scene, at time.Duration) {
	n, exists := world.Node(t.Node)
	light := n.Light
	if len(t.Intensity) > 0 {
		light.Intensity = sample(t.Intensity, at, vecmath.Lerp)
	}
	if len(t.Color) > 0 {
		const black = 1e-12 // To a scene, zero would mean white.
		light.Color = cmp.Or(sample(t.Color, at, vecmath.Lerp3), mgl32.Vec3{black, black, black})
	}
	if exists && light != n.Light {
		n.Light = light
		_ = world.Set(t.Node, n) // It exists.
	}
}

// An assignment is a setting's value, parsed once: text cannot be read without allocating.
type assignment struct {
	values   reflect.Value // A Settings.
	fields   []int         // Those of it that the setting writes.
	isNumber bool
}

// parseAssignment finds the fields that a setting writes, by setting it in two Settings that
// differ in every field.
func parseAssignment(name, text string) (assignment, error) {
	var one, other settings.Settings
	a, b := reflect.ValueOf(&one).Elem(), reflect.ValueOf(&other).Elem()
	for i := range b.NumField() {
		switch field := b.Field(i); {
		case field.CanFloat():
			field.SetFloat(1)
		case field.CanInt():
			field.SetInt(1)
		case field.CanUint():
			field.SetUint(1)
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		case field.Kind() == reflect.Array:
			field.Index(0).SetFloat(1)
		}
	}
	if err := one.Set(name, text); err != nil {
		return assignment{}, err
	}
	_ = other.Set(name, text)
	shown, _ := one.Get(name)
	_, notANumber := strconv.ParseFloat(shown, 32)
	parsed := assignment{values: a, isNumber: notANumber == nil}
	for i := range a.NumField() {
		if a.Field(i).Equal(b.Field(i)) {
			parsed.fields = append(parsed.fields, i)
		}
	}
	return parsed, nil
}

type settingKeys []Key[assignment]

func (keys settingKeys) apply(to reflect.Value, at time.Duration) {
	from, next, share := locate(keys, at)
	a, b := &keys[from].Value, &keys[next].Value
	for _, i := range a.fields {
		if field := to.Field(i); field.CanFloat() && a.isNumber && b.isNumber {
			lerpField(field, a.values.Field(i), b.values.Field(i), share)
		} else if field.Kind() == reflect.Array { // A colour.
			for c := range field.Len() {
				lerpField(field.Index(c), a.values.Field(i).Index(c), b.values.Field(i).Index(c), share)
			}
		} else {
			field.Set(a.values.Field(i))
		}
	}
}

func lerpField(to, a, b reflect.Value, share float32) {
	to.SetFloat(float64(vecmath.Lerp(float32(a.Float()), float32(b.Float()), share)))
}
