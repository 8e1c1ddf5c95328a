package main

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	module := os.DirFS("../..")
	files, err := generate(module)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, err := fs.ReadFile(module, path); err != nil || strings.ReplaceAll(string(got), "\r", "") != string(want) {
			t.Errorf("%s is stale or missing; run go generate ./settings", path)
		}
	}
}

func toggle(key string) string { return "[" + key + "]\nhelp = 'Help.'\ndefault = 'on'\n" }

func TestSettingsFollowTheirOrderAndThenTheirFile(t *testing.T) {
	all, err := readAll(fstest.MapFS{
		"a/settings.toml":          {Data: []byte(toggle("unplaced"))},
		"b/settings.toml":          {Data: []byte(toggle("z") + "order = 10\n" + toggle("y") + toggle("x") + "order = 30\n")},
		"c/settings.toml":          {Data: []byte(toggle("flashlight-GI") + "order = 20\n")},
		"c/testdata/settings.toml": {Data: []byte("bloom = false")},
	})
	var got []string
	for _, s := range all {
		got = append(got, s.Name+" "+s.Field)
	}
	if want := []string{"z Z", "y Y", "flashlight-gi FlashlightGI", "x X", "unplaced Unplaced"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnErrorNamesTheFile(t *testing.T) {
	const mist = "[mist]\nhelp = 'Help.'\n"
	for _, c := range [][2]string{
		{toggle("FOG"), "fog is already declared in fog/settings.toml"},
		{toggle("mist") + toggle("mist"), "mist"},
		{toggle("thin_mist"), "hyphens"},
		{toggle("mist") + "costs = 1", "unknown key mist.costs"},
		{toggle("mist") + "presets = { arcade = 'off' }", "arcade"},
		{toggle("mist") + "presets = { classic = 0 }", "mist: 0 is not accepted; it takes on or off"},
		{toggle("mist") + "cost = ['off']", "cost two"},
		{toggle("mist") + "replan = 'when-zero'", "replan takes"},
		{toggle("mist") + "type = 'int'", "either takes, or value"},
		{toggle("mist") + "takes = 'yes or no'", `takes cannot be "yes or no"`},
		{"[mist]\ndefault = 'on'", "help must be"},
		{mist, "either default or levels"},
		{mist + "default = true", "true is not accepted"},
		{mist + "default = 2\ntakes = '0 to 1'", "2 is not accepted; it takes 0 to 1"},
		{mist + "default = nan\ntakes = '0 to 1'", "NaN is not accepted"},
		{mist + "default = 0\ntakes = 'on, off, or 0 to 1'", "on is needed"},
		{mist + "default = 1.5\ntakes = 'a whole number from 0 to 8'", "1.5 is not accepted"},
		{mist + "levels = [1, 2, 3, 4]\ntakes = 'a power of two from 1 to 8'", "3 is not accepted"},
	} {
		_, err := generate(fstest.MapFS{"fog/settings.toml": {Data: []byte(toggle("fog"))}, "mist/settings.toml": {Data: []byte(c[0])}})
		if err == nil || !strings.HasPrefix(err.Error(), "mist/settings.toml: ") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %s", c[0], err, c[1])
		}
	}
}
