package lighting

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/stage"
)

func TestAStageTakesItsBakeUntilItChanges(t *testing.T) {
	folder := t.TempDir()
	file, model := filepath.Join(folder, "steps.toml"), filepath.ToSlash(must(filepath.Abs("../layered/testdata/step.gltf")))
	write := func(still, movable string) {
		text := "[sun]\ndirection = [0, -1, 0]\n[lighting]\nfile = 'cooked/lighting/steps.lighting'\n" +
			"[[model]]\nfile = '" + model + "'\n" + still + "\n[[model]]\nmovable = true\nfile = '" + model + "'\n" + movable
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("", "")
	if _, err := stage.Load(file); err == nil || !strings.Contains(err.Error(), "steps.toml:4: lighting:") || !strings.Contains(err.Error(), "cook lighting") {
		t.Errorf("before the cook: %v", err)
	}
	must(cook.Options{Helpers: []cook.Helper{quick.Helper()}}.Run(t.Context(), folder, filepath.Join(folder, "cooked")))

	write("", "position = [5, 0, 0]")
	if world := must(stage.Load(file)); len(lightingOf(world).Places) != 3 || !strings.Contains(strings.Join(world.Files, " "), "steps.lighting") {
		t.Errorf("it has %d lightmaps, from %q", len(lightingOf(world).Places), world.Files)
	}
	write("position = [5, 0, 0]", "")
	if _, err := stage.Load(file); !errors.Is(err, ErrStale) || !strings.Contains(err.Error(), "steps.lighting: ") {
		t.Errorf("with a model moved: %v", err)
	}
	if world := must(stage.Options{Unbaked: true}.Load(file)); world.Bake != nil {
		t.Error("it is baked though it was not to be")
	}
}
