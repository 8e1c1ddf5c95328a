package keel_test

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// keel.sh skips those tests by name in every package, and runs them only in engine.
func TestNoTestSharesItsNameWithOneOfManyFrames(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^func (Test\w*)\(.*\n(\tslow\.Frames\(t\))?`)
	files, marked := map[string][]string{}, map[string]string{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		for _, m := range declaration.FindAllStringSubmatch(readText(t, path), -1) {
			if files[m[1]] = append(files[m[1]], path); m[2] != "" {
				marked[m[1]] = path
			}
		}
		return nil
	})
	if err != nil || len(marked) == 0 {
		t.Fatalf("%d tests begin with slow.Frames: %v", len(marked), err)
	}
	for name, path := range marked {
		if len(files[name]) > 1 || filepath.Dir(path) != "engine" {
			t.Errorf("%s begins with slow.Frames, so it must be in engine alone; it is in %v", name, files[name])
		}
	}
}
