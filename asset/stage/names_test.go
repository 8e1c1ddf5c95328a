package stage

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

// repeated writes a format once for each number below count.
func repeated(count int, format, separator string) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(entries, separator)
}

// crowd is a model with as many materials and clips.
func crowd(count int) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],
		"accessors":[{"type":"VEC3","componentType":5126,"count":1}],"materials":[%s],"animations":[%s],"meshes":[{"primitives":[%s]}]}`,
		repeated(count, `{"name":"n%d"}`, ","), repeated(count, `{"name":"n%d"}`, ","),
		repeated(count, `{"mode":0,"attributes":{"POSITION":0},"material":%d}`, ","))}
}

// Four times the entries should take four times as long.
func BenchmarkNames(b *testing.B) {
	const shot = "[[sequence.shot]]\nseconds = 1\nkeys = [{at = 0, eye = [0, 0, 1], target = [0, 0, 0]}]\n"
	for _, c := range []struct{ name, start, entry string }{
		{"materials", "model.file = 'crowd.gltf'\n", "[[material]]\nname = 'n%d'\nroughness = 0.5"},
		{"clips", "", "[[model]]\nfile = 'crowd.gltf'\nanimation = 'n%d'"},
		{"cameras", "", "[[camera]]\nname = 'n%d'\neye = [0, 0, 1]\ntarget = [0, 0, 0]\n[[sequence.shot]]\nseconds = 1\ncamera = 'n%[1]d'"},
		{"lights", shot, "[[light]]\nname = 'n%d'\ntype = 'point'\nposition = [0, 0, 0]\ncandela = 1\n[[sequence.light]]\nname = 'n%[1]d'\nkeys = [{at = 0, intensity = 1}]"},
		{"emitters", shot, "[[emitter]]\nname = 'n%d'\neffect = 'puff.toml'\n[[sequence.emitter]]\nname = 'n%[1]d'\nkeys = [{at = 0, rate = 1}]"},
		{"events", "", shot + "[[sequence.event]]\nname = 'n%d'\nat = 0"},
		{"files", "", "[[model]]\nfile = 'n%d.gltf'"},
	} {
		for _, count := range []int{1250, 5000} {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				files := fstest.MapFS{
					"stage.toml": {Data: []byte(c.start + repeated(count, c.entry, "\n"))}, "crowd.gltf": crowd(count),
					"puff.toml": {Data: []byte("[effect]\nlife = 1\nemitter.rate = 1")},
				}
				for i := range count {
					files[fmt.Sprintf("n%d.gltf", i)] = &fstest.MapFile{Data: []byte(`{"asset":{"version":"2.0"}}`)}
				}
				for b.Loop() {
					if _, err := (Options{FS: files}).Load("stage.toml"); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
