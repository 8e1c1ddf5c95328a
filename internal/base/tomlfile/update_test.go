package tomlfile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func decoded(t interface{ Fatal(...any) }, text string) Table {
	values, _, err := Decode(text)
	if err != nil {
		t.Fatal(text, err)
	}
	return values
}

// Each is a text, and what it must become when it is given the values of the latter.
var updates = [][2]string{
	{"", "base = \"a.glb\"\n\n[sun]\nlux = 2\n"},
	{"# Mine.\n\na   =  1_000  # Why.\nb = 'x'\nc = 2.0", "# Mine.\n\na   =  0.5  # Why.\nb = 'x'\nc = 2.0"},
	{"[sun]\n  lux = 1\n\n# Next.\n[fog]\n", "[sun]\n  lux = 1\n  shadow = false\n\n# Next.\n[fog]\n"},
	{"# Title.\n\n# Sun.\n[sun]\n", "# Title.\n\nview = \"a \\\"b\\\"\"\n\n# Sun.\n[sun]\n"},
	{"a = 1 # Gone.\n# Kept.\nb = 2\n", "# Kept.\nb = 2\n"},
	{"sun.lux = 1\nsun . 'shadow' = true\n", "sun.lux = 3\nsun . 'shadow' = true\nsun.color = [1, 0.5, 0]\n"},
	{"sun = { lux = 1, shadow = true } # Here.\n", "sun = { lux = 2, hour = 9 } # Here.\n"},
	{"sun = {lux=1,shadow=true}\n", "sun = {lux=1}\n"},
	{"d = [\n  1.0, # East.\n  2,\n  3\n]\n", "d = [\n  1.0, # East.\n  3,\n  -4\n]\n"},
	{"l = [\n  {name = 'a'}, # One, two.\n  # B.\n  {name = 'b'},\n]\n", "l = [\n  {name = 'a', x = 1}, # One, two.\n  {name = \"c\", y = 2},\n  # B.\n]\n"},
	{"l = [\n  {x = 1}\n]\n", "l = [\n  {x = 1},\n  {x = 2}\n]\n"},
	{"[[l]]\nx = 1\ny = 1\n\n[[l]] # Second.\nx = 2\ny = 2\n\n[z]\n", "\n[[l]] # Second.\nx = 2\ny = 3\n\n[z]\n"},
	{"[[l]]\nname = 'a'\n[l.m]\n\n# Z.\n[z]\n", "[[l]]\nname = 'a'\n[l.m]\n\n[[l]]\nname = \"b\"\nx = 1\n\n# Z.\n[z]\n"},
	{"[l] # Lone.\nname = 'a'\n", "[[l]] # Lone.\nname = 'a'\n\n[[l]]\nname = \"b\"\n"},
	{"a = 1\n\n[e.air]\nhaze = 2\n", "a = 1\n\n[e]\ncolor = 1\n"},
	{"[e]\nsky = true\n\n[z]\n", "[e]\n\n[e.air]\n\n[z]\n"},
	{"s = '''\n# Text.\n[t]'''\n[t]\nx = 1\n", "s = '''\n# Text.\n[t]'''\n[t]\nx = 1e-09\n"},
}

func TestUpdateChangesOnlyWhatDiffers(t *testing.T) {
	for _, u := range updates {
		for _, newline := range []string{"\n", "\r\n"} {
			was, want := strings.ReplaceAll(u[0], "\n", newline), strings.ReplaceAll(u[1], "\n", newline)
			if got, err := Update(was, decoded(t, want)); was+newline != "\r\n" && (err != nil || strings.TrimSpace(got) != strings.TrimSpace(want)) {
				t.Errorf("%q:\n got %q, %v\nwant %q", was, got, err, want)
			}
		}
	}
}

func anyValue(depth int) *rapid.Generator[any] {
	scalars := rapid.SampledFrom([]any{int64(1), 2.5, true, "a", "# \"],\n\x7f"})
	if depth == 0 {
		return scalars
	}
	table := anyTable(depth - 1).AsAny()
	return rapid.OneOf(scalars, table, rapid.SliceOfN(table, 0, 3).AsAny(), rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny())
}

func anyTable(depth int) *rapid.Generator[Table] {
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "name", "b]c"}), anyValue(depth), 0, 3)
}

// styled writes a table in a mix of all of TOML's forms, with comments.
func styled(t *rapid.T, path, prefix []string, table Table) (entries, sections string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, full := table[key], slices.Concat(path, under(prefix, key))
		inner, _ := value.(Table)
		switch style := rapid.IntRange(0, 2).Draw(t, "style"); {
		case style == 0 && len(inner) > 0:
			e, s := styled(t, path, under(prefix, key), inner)
			entries, sections = entries+e, sections+s
		case style == 1 && isSection(value):
			for _, item := range List(value) {
				e, s := styled(t, full, nil, item.(Table))
				header := "[" + formatKey(full) + "]"
				if inner == nil {
					header = "[" + header + "]"
				}
				sections += "# Kept.\n" + header + "\n" + e + s
			}
		default:
			entries += formatKey(under(prefix, key)) + " = " + styledValue(t, value) + " # After.\n# Kept.\n"
		}
	}
	return entries, sections
}

func styledValue(t *rapid.T, value any) string {
	list, ok := value.([]any)
	if !ok || len(list) == 0 {
		return formatValue(value)
	}
	var items []string
	for _, item := range list {
		items = append(items, styledValue(t, item))
	}
	pick := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "layout") }
	return pick("[", "[\n", "[ # a, b\n ") + strings.Join(items, pick(",", ",\n", " # ]\n, ")) + pick("]", ",]", " # c\n]", ",\n# d\n]")
}

func TestUpdateReachesAnyValuesFromAnyLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries, sections := styled(t, nil, nil, anyTable(3).Draw(t, "was"))
		was, want := entries+sections, anyTable(3).Draw(t, "want")
		got, err := Update(was, want)
		if err != nil || !Equal(decoded(t, got), want) || strings.Count(got, "# Kept.\n") != strings.Count(was, "# Kept.\n") {
			t.Fatalf("%s\nto %s gave %v:\n%s", was, formatValue(want), err, got)
		}
	})
}

func TestMerge(t *testing.T) {
	const lamps = "l = [{name = 'a', x = 1}, {name = 'b', x = 1}]"
	for _, c := range []struct{ base, winner, loser, want, conflicts string }{
		{"s = {a = 1, b = 1}", "s = {a = 2, b = 1}", "s = {a = 1, c = 3}", "s = {a = 2, c = 3}", "[]"},
		{"s = {a = 1}", "s = {a = 2}", "s = {a = 3}", "s = {a = 2}", "[s a]"},
		{"", "s = {a = 2}", "s = {b = [1]}", "s = {a = 2, b = [1]}", "[]"},
		{"s = {a = 1}", "s = {a = 2}", "", "s = {a = 2}", "[s]"},
		{"", "l = [{name = 'a', x = 1}]", "l = [{name = 'b'}, {name = 'a', y = 2}]", "l = [{name = 'b'}, {name = 'a', x = 1, y = 2}]", "[]"},
		{lamps, "l = [{name = 'a', x = 1}, {name = 'b', x = 2}]", "l = [{name = 'b', x = 1, y = 1}]", "l = [{name = 'b', x = 2, y = 1}]", "[]"},
		{lamps, "l = [{name = 'a', x = 2}, {name = 'b', x = 1}]", "l = [{name = 'b', x = 1}]", "l = [{name = 'b', x = 1}, {name = 'a', x = 2}]", `[l "a"]`},
		{"l = [{x = 1, y = 1}]", "l = [{x = 1, y = 2}]", "l = [{x = 5}, {x = 1, y = 1}]", "l = [{x = 5}, {x = 1, y = 2}]", "[]"},
	} {
		got, conflicts := Merge(decoded(t, c.base), decoded(t, c.winner), decoded(t, c.loser))
		if !Equal(got, decoded(t, c.want)) || fmt.Sprint(conflicts) != c.conflicts {
			t.Errorf("%+v: got %s with %v", c, formatValue(got), conflicts)
		}
	}
}

func TestSaveKeepsTheEncodingAndAnEditMadeElsewhere(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.toml")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for name, store := range map[string]func(string) string{
		"a mark":  func(s string) string { return "\ufeff" + s },
		"bare CR": func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			return s
		},
	} {
		write(store("# Café\na = 1\n"))
		f, err := Open(path)
		if err == nil {
			f, err = f.Save(Table{"a": 2.0, "b": "é"})
		}
		if got, _ := os.ReadFile(path); err != nil || string(got) != store("# Café\na = 2\nb = \"é\"\n") {
			t.Fatalf("%s: got %q, %v", name, got, err)
		}
		write("a = 7")
		_, err = f.Save(Table{"a": 3.0})
		if got, _ := os.ReadFile(path); !errors.Is(err, ErrChanged) || string(got) != "a = 7" {
			t.Errorf("%s: after another's edit, got %q, %v", name, got, err)
		}
	}
}
