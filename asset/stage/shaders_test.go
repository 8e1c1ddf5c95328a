package stage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func TestAMaterialTakesAShader(t *testing.T) {
	slow.Test(t)
	folder := t.TempDir()
	source, included := filepath.Join(folder, "a.glsl"), filepath.Join(folder, "b.glsl")
	if err := os.WriteFile(source, []byte("\n#include \"b.glsl\""), 0o666); err != nil {
		t.Fatal(err)
	}
	text := mane + "shader = '" + source + "'\nshader-parameters = [[1, 2.5], 3]\nshader-reach = 0.25\nalpha-mode = 'mask'"
	if err := (Options{}).newLoader("testdata/my.toml").load(text); err == nil || !strings.HasPrefix(err.Error(), "5: material: "+source+": a.glsl:2: cannot include b.glsl") {
		t.Errorf("without the included file: %v", err)
	}

	// A vertex function compiles in a tenth of the time that a surface's does.
	if err := os.WriteFile(included, []byte("void keelVertex(KeelPoint p, inout KeelVertex v) { v.offset = 0.25 * p.normal; }"), 0o666); err != nil {
		t.Fatal(err)
	}
	s := staged(t, text)
	if !slices.Contains(s.Files, source) || !slices.Contains(s.Files, included) {
		t.Errorf("the files are %v", s.Files)
	}
	shaded := 0
	for _, p := range named(s, "Body")[0].Mesh.Primitives {
		if m := p.Material; m.Shader != nil {
			if shaded++; m.Name != "Mane" || m.ShaderReach != 0.25 || m.AlphaMode != scene.AlphaMask || m.ShaderParameters != [4]mgl32.Vec4{{1, 2.5}, {3}} {
				t.Errorf("%s has alpha mode %d and parameters %v", m.Name, m.AlphaMode, m.ShaderParameters)
			}
		}
	}
	if shaded == 0 {
		t.Error("no material has the shader")
	}
}
