package studio

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/internal/base/tomlfile"
)

// table is a stage's values, or those of one of its sections.
type table = tomlfile.Table

func clone[T any](value T) T {
	var copied any = value
	switch v := copied.(type) {
	case table:
		t := make(table, len(v))
		for key, item := range v {
			t[key] = clone(item)
		}
		copied = t
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = clone(item)
		}
		copied = list
	}
	result, _ := copied.(T)
	return result
}

// locator finds a section among a stage's values. If it is missing, that makes it, or returns nil.
type locator func(values table, create bool) table

// at locates the table under some keys.
func at(keys ...string) locator {
	return func(values table, create bool) table {
		for _, key := range keys {
			if values[key] == nil && create {
				values[key] = table{}
			}
			values, _ = values[key].(table)
		}
		return values
	}
}

// sectionOf locates the one that has the last word on a light, a camera, an object or a material.
func sectionOf(s stage.Section) locator {
	return func(values table, create bool) table {
		list := sections(values, s.Key)
		if isOwn(s) {
			return list[s.Index]
		}
		for _, t := range slices.Backward(list) {
			occurrence, _ := tomlfile.Number(t["occurrence"])
			if t["name"] != s.Name || occurrence != 0 && int(occurrence) != cmp.Or(s.Occurrence, 1) {
				continue
			}
			if occurrence != 0 || s.Occurrence == 0 {
				return t
			}
			break // It is about all of that name, so this one needs a section after it.
		}
		if !create {
			return nil
		}
		t := table{"name": s.Name}
		if s.Occurrence > 0 {
			t["occurrence"] = float64(s.Occurrence)
		}
		setSections(values, s.Key, append(list, t))
		return t
	}
}

func isOwn(s stage.Section) bool { return s.Key != "node" && s.Key != "material" }

// sections returns the tables under a key. As in a stage, a lone one is a list of one.
func sections(values table, key string) (list []table) {
	for _, item := range tomlfile.List(values[key]) {
		t, _ := item.(table)
		list = append(list, t)
	}
	return list
}

func setSections(values table, key string, list []table) {
	if _, lone := values[key].(table); lone && len(list) == 1 {
		values[key] = list[0]
		return
	}
	var items []any
	for _, t := range list {
		items = append(items, t)
	}
	if values[key] = items; items == nil {
		delete(values, key)
	}
}

// dropEmpty removes the sections that no longer say anything, unless the saved file has them so.
func dropEmpty(values, saved table) {
	for _, key := range []string{"node", "material"} {
		list := sections(values, key)
		if kept := slices.DeleteFunc(slices.Clone(list), func(t table) bool {
			return (len(t) == 1 || len(t) == 2 && t["occurrence"] != nil) && !slices.ContainsFunc(sections(saved, key), func(was table) bool { return tomlfile.Equal(was, t) })
		}); len(kept) < len(list) {
			setSections(values, key, kept)
		}
	}
	for _, key := range []string{"settings", "fog"} {
		if tomlfile.Equal(values[key], table{}) && !tomlfile.Equal(saved[key], table{}) {
			delete(values, key)
		}
	}
}

func remove(t table, keys ...string) {
	for _, key := range keys {
		delete(t, key)
	}
}

// rounded keeps numbers short in the file.
func rounded[T float32 | float64](x T, decimals int) float64 {
	return math.Round(float64(x)*math.Pow10(decimals)) / math.Pow10(decimals)
}

// significant is rounded to a number of digits.
func significant[T float32 | float64](x T, digits int) float64 {
	if x == 0 {
		return 0
	}
	return rounded(x, max(digits-1-int(math.Floor(math.Log10(math.Abs(float64(x))))), 0))
}

func list[T float32 | float64](numbers []T, decimals int) (items []any) {
	for _, x := range numbers {
		items = append(items, rounded(x, decimals))
	}
	return items
}

func rgb(c mgl32.Vec3) []any { return list(c[:], 4) }

// vectorOf takes what is not a number as zero, and leaves it to the stage to refuse.
func vectorOf(value any) (v mgl64.Vec3) {
	for i, item := range tomlfile.List(value) {
		v[i%len(v)] = numberOf(item)
	}
	return v
}

func numberOf(value any) float64 {
	n, _ := tomlfile.Number(value)
	return n
}
