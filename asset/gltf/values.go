package gltf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
)

// integer is a count, offset or code. JSON has one kind of number, so 1.0 and 1e0 are integers too.
type integer int

func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || value != math.Trunc(value) || value < 0 || value > min(math.MaxUint32, math.MaxInt) {
		return mismatch[int](text)
	}
	*n = integer(value)
	return nil
}

// ref is an index into one of the document's lists. Unlike an int, it knows when it is absent.
type ref struct {
	index int
	set   bool
}

func (r *ref) UnmarshalJSON(text []byte) error {
	r.set = string(text) != "null"
	return (*integer)(&r.index).UnmarshalJSON(text)
}

// find returns the entry of list that r names.
func find[T any](list []T, r ref, kind string) (*T, error) {
	if !r.set {
		return nil, fmt.Errorf("it names no %s", kind)
	}
	if r.index >= len(list) {
		return nil, fmt.Errorf("%s %d does not exist; there are %d", kind, r.index, len(list))
	}
	return &list[r.index], nil
}

type vector interface {
	mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4 | mgl32.Mat4
}

// tuple is an optional list of numbers of a fixed length, which encoding/json would pad or cut.
type tuple[V vector] struct {
	value V
	set   bool
}

func (t *tuple[V]) UnmarshalJSON(text []byte) error {
	var list []float32
	if err := json.Unmarshal(text, &list); err != nil || list != nil && len(list) != len(t.value) {
		return mismatch[V](text)
	}
	for i, number := range list {
		t.value[i] = number
	}
	t.set = list != nil
	return refuseNull[V](text)
}

func (t tuple[V]) or(fallback V) V {
	if t.set {
		return t.value
	}
	return fallback
}

// preciseTranslation is a translation or a matrix, with what float32 loses of a large translation.
type preciseTranslation[V mgl32.Vec3 | mgl32.Mat4] struct {
	tuple[V]
	remainder mgl64.Vec3
}

func (t *preciseTranslation[V]) UnmarshalJSON(text []byte) error {
	if err := t.tuple.UnmarshalJSON(text); err != nil {
		return err
	}
	var rounded mgl64.Vec3
	first := max(len(t.value)-4, 0)
	for axis := range rounded {
		rounded[axis] = float64(t.value[first+axis])
	}
	var exact []float64
	if t.remainder = (mgl64.Vec3{}); t.set && vecmath.IsFar(rounded) && json.Unmarshal(text, &exact) == nil {
		t.remainder = mgl64.Vec3(exact[first:]).Sub(rounded)
	}
	return nil
}

// numbers is a list of any length.
type numbers []float32

func (n *numbers) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, (*[]float32)(n)); err != nil {
		return err
	}
	return refuseNull[numbers](text)
}

// refuseNull looks through a list that encoding/json took for numbers, reading each null as 0.
// JavaScript writes NaN and infinity as null.
func refuseNull[Wanted any](list []byte) error {
	if at := bytes.Index(list, []byte("null")); at > 0 {
		return mismatch[Wanted](fmt.Appendf(nil, "null as item %d", bytes.Count(list[:at], []byte(","))))
	}
	return nil
}

// or returns an optional value, or its default.
func or[T any](value *T, fallback T) T {
	if value != nil {
		return *value
	}
	return fallback
}

// mismatch returns the one kind of error to which encoding/json adds the field's path.
func mismatch[Wanted any](text []byte) error {
	return &json.UnmarshalTypeError{Value: strings.Join(strings.Fields(string(text)), " "), Type: reflect.TypeFor[Wanted]()}
}

func allFinite[V vector](v V) bool {
	for i := range len(v) {
		if !vecmath.Finite(v[i]) {
			return false
		}
	}
	return true
}
