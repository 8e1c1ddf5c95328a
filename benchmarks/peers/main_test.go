package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func write(t *testing.T, text string, mode os.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), mode); err != nil {
		t.Fatal(err)
	}
	return path
}

func peers(arguments ...string) (string, error) {
	var out bytes.Buffer
	c := command()
	c.SetOut(&out)
	c.SetArgs(arguments)
	err := c.Execute()
	return out.String(), err
}

func TestARunGivesEveryStageAndTheRivalsTime(t *testing.T) {
	slow.Test(t)
	harness := write(t, "#!/bin/sh\ncase \"$*\" in *'w=32 h=18 frames=2 warm=1 objects=10000'*data=here) echo RESULT wall_ms=12.5;; esac\n", 0o700)
	out, err := peers("--case", "cubes-10k", "--size", "32x18", "--frames", "2", "--warm", "1", "--set", "shadow-size=128",
		"--filament", harness, "--filament-arg", "data=here")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`cubes-10k-32x18 +Keel +[0-9.]+ ms.*shadows cached.*Filament 12.500 ms`, `shadow maps .*floor`, `G-buffer .*gbuffer `, `TAA `} {
		if !regexp.MustCompile(want).MatchString(out) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestMoreLampsThanTheFileHasFillTheSameSpace(t *testing.T) {
	world := &scene.Scene{}
	if err := addLamps(world, write(t, "1 2 3 1 0 0 4\r\n\r\n5 6 7 0 1 0 4\r\n", 0o600), 50, false); err != nil {
		t.Fatal(err)
	}
	var places [][3]float32
	for id, n := range world.Nodes() {
		at := world.World(id).Col(3).Vec3()
		if places = append(places, at); n.Light.Range != 4 || at[0] != 1 && at[0] != 5 || at[2] != 3 && at[2] != 7 {
			t.Errorf("a lamp is at %v, with a range of %v", at, n.Light.Range)
		}
	}
	if len(places) != 50 || places[1] != [3]float32{5, 6, 7} || !slices.Contains(places, [3]float32{1, 6, 3}) {
		t.Errorf("the lamps are at %v", places)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, arguments := range map[string][]string{`no case "hall"`: {"--case", "hall"}, `"big" is not like`: {"--size", "big"}, "at least 1": {"--frames", "0"}} {
		if _, err := peers(arguments...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", arguments, err)
		}
	}
	if _, err := readLamps(write(t, "1 2 3 1 1 1 3\n1 2\n", 0o600)); err == nil || !strings.Contains(err.Error(), "file:2") {
		t.Errorf("a short line gives %v", err)
	}
}
