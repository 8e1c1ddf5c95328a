package stage

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/keel/keel/scene"
)

func TestCaches(t *testing.T) {
	file, err := os.ReadFile("../geocache/testdata/slide.kcache")
	if err != nil {
		t.Fatal(err)
	}
	load := func(text string) (*scene.Scene, error) {
		return Options{FS: fstest.MapFS{"s.toml": {Data: []byte(text)}, "a.kcache": {Data: file}, "cut.kcache": {Data: file[:99]}}}.Load("s.toml")
	}
	s, err := load("[[cache]]\nfile = 'a.kcache'\nposition = [1, 2, 3]\nstart = 4\nspeed = 0.5\nloop = true\n[[cache]]\nfile = 'a.kcache'\nname = 'twin'\n" +
		"[[material]]\nname = 'brick'\nroughness = 0.75")
	if err != nil {
		t.Fatal(err)
	}
	n := named(s, "a.kcache")[0]
	if n.CacheTiming != (scene.CacheTiming{StartSeconds: 4, Speed: 0.5, Loop: true}) || n.Transform[14] != 3 || n.Mesh != named(s, "twin")[0].Mesh ||
		n.Mesh.Primitives[0].Material.Roughness != 0.75 || len(s.Warnings) > 0 || len(s.Files) != 2 {
		t.Errorf("the node is %+v, with warnings %q and files %q", n, s.Warnings, s.Files)
	}
	for text, want := range map[string]string{
		"[[cache]]":                               "s.toml:1: cache: file is missing",
		"[[cache]]\nfile = 'cut.kcache'":          "s.toml:2: cache: cut.kcache: the file is cut short",
		"[[cache]]\nfile = 'a.kcache'\nspeed = 0": "s.toml:3: cache: speed is 0",
	} {
		if _, err := load(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v; want %s", text, err, want)
		}
	}
}
