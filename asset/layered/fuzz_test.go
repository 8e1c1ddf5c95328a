package layered

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/test/assettest"
)

func FuzzMaterial(f *testing.F) {
	f.Add(strings.TrimPrefix(eightLayers, "size = 32"))
	f.Add("model = 'step.gltf'\nradius = 0.1\nao_distance = 1\nunwrap = 'always'\nsave_maps = true\n" +
		"[[material.layer]]\nbase_color_map = 'ramp.png'\ntile = 2\nmask = [{map = 'ao'}, {map = 'cavity', from = 0.5, to = 0.6}]")
	f.Fuzz(func(t *testing.T, table string) {
		if assettest.LeavesFolder(table) || strings.Contains(strings.ToLower(table), "size") || strings.Contains(strings.ToLower(table), "rays") {
			return
		}
		out, _, err := run(t, workshop(t), "name = 'm'\nsize = 16\nrays = 1\n"+table)
		if assettest.Refused(t, err) {
			return
		}
		if _, err := gltf.Load(filepath.Join(out, "m.gltf")); err != nil {
			t.Fatal(err)
		}
	})
}
