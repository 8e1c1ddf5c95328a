package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/scene"
)

// Daylight would make its bake stale.
func TestAStageThatWasBakedByItsEmissivesGetsNoDaylight(t *testing.T) {
	model, err := os.ReadFile("testdata/files/triangle.gltf")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"sign.gltf": strings.Replace(string(model), `"materials": [{`, `"materials": [{"emissiveFactor": [1, 1, 1], `, 1),
		"sign.toml": "[[model]]\nfile = 'sign.gltf'\n[lighting]\nfile = 'out/lighting/sign.lighting'\n",
		"bare.toml": "[[model]]\nfile = 'sign.gltf'\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := (cook.Options{Helpers: []cook.Helper{lighting.Options{Density: 2, Samples: 1}.Helper()}}).Run(t.Context(), "sign.toml", "out"); err != nil {
		t.Fatal(err)
	}
	for stage, flags := range map[string]sceneFlags{"sign.toml": {}, "bare.toml": {lighting: filepath.Join("out", "lighting", "sign.lighting")}} {
		if s, err := flags.load([]string{stage}); err != nil || s.World.Environment != (scene.Environment{}) {
			t.Errorf("%s has daylight, or fails: %v", stage, err)
		}
	}
}
