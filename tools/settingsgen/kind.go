package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A kind is a type of value in package settings.
type kind struct {
	goType string
	value  string // A format for Go. Its arguments are the field's getter, the range, and what on means.
	words  []any  // What a declaration may give beside numbers.
}

const (
	strength   = "on, off, or MIN to MAX"
	powerOfTwo = "a power of two from MIN to MAX"
	color      = "an RGB colour from MIN to MAX"
)

// kinds are keyed by the wording of settings.Info.Range.
var kinds = map[string]kind{
	"on or off":                      {"bool", "toggle(%[1]s)", []any{"on", "off"}},
	"low, medium, high or ultra":     {"Quality", "quality(%[1]s)", []any{"low", "medium", "high", "ultra"}},
	"MIN to MAX":                     {"float32", "number{%[2]s, %[1]s}", nil},
	"auto, or MIN to MAX":            {"float32", "zeroIsAuto{number{%[2]s, %[1]s}}", []any{"auto"}},
	strength:                         {"float32", "strength{number{%[2]s, %[1]s}, %[3]q}", nil},
	"a whole number from MIN to MAX": {"int", "count{%[2]s, %[1]s}", nil},
	powerOfTwo:                       {"int", "powerOfTwo{count{%[2]s, %[1]s}}", nil},
	color:                            {"[3]float32", "rgb{%[2]s, %[1]s}", nil},
}

var span = regexp.MustCompile(`(-?\d+(?:\.\d+)?) to (-?\d+(?:\.\d+)?)$`)

// resolveKind fills in what follows from Takes, and returns the test of a declared value.
func (s *setting) resolveKind() (accepts func(any) bool, err error) {
	s.Takes = cmp.Or(s.Takes, "on or off")
	wording := span.ReplaceAllString(s.Takes, "MIN to MAX")
	k, known := kinds[wording]
	if !known {
		return nil, fmt.Errorf("takes cannot be %q; go doc ./tools/settingsgen lists its forms", s.Takes)
	}
	if (wording == strength) != (s.On != nil) {
		return nil, errors.New("on is needed where takes is " + strength + ", and nowhere else")
	}
	if wording == powerOfTwo {
		s.Doc += " It is a power of two."
	}
	ends := span.FindString(s.Takes)
	getter := fmt.Sprintf("func(s *Settings) *%s { return &s.%s }", k.goType, s.Field)
	s.Type, s.Value = k.goType, fmt.Sprintf(k.value, getter, span.ReplaceAllString(ends, "$1, $2"), text(s.On))

	var least, most float64
	_, noRange := fmt.Sscanf(ends, "%g to %g", &least, &most)
	isScalar := func(v any) bool {
		x, err := strconv.ParseFloat(text(v), 64)
		if n := int(x); k.goType == "int" && float64(n) != x || wording == powerOfTwo && n&(n-1) != 0 {
			return false
		}
		return slices.Contains(k.words, v) || noRange == nil && err == nil && least <= x && x <= most
	}
	if wording != color {
		return isScalar, nil
	}
	return func(v any) bool {
		channels := strings.Split(text(v), ",")
		return len(channels) == 3 && isScalar(channels[0]) && isScalar(channels[1]) && isScalar(channels[2])
	}, nil
}

// text spells a declared value as settings.Settings.Get would, and a missing one as "".
func text(v any) string {
	if x, ok := v.(float64); ok {
		return strconv.FormatFloat(x, 'f', -1, 32)
	} else if v == nil {
		return ""
	}
	return fmt.Sprint(v)
}
