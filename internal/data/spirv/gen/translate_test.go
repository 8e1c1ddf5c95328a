package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func translateText(t *testing.T, declarations string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "layout.go")
	if err := os.WriteFile(path, []byte("package spirv\n\nimport \"mgl32\"\n"+declarations), 0o666); err != nil {
		t.Fatal(err)
	}
	return translate(path)
}

func TestTranslation(t *testing.T) {
	got, err := translateText(t, `
// Limits.
const (
	MaxUILights = 2 // At once.
)

// Lamp shines.
type Lamp struct {
	Position mgl32.Vec3
	AORadius float32 // In metres.
}

// Room has lamps.
type Room struct {
	Lamps       [MaxUILights]Lamp
	ToWorld     [3]mgl32.Vec4
	Size        [2]int32
	Count, _    uint32
	Weights     [4]float32
}
`)
	const want = `// Code generated from internal/data/spirv; DO NOT EDIT.
#ifndef LAYOUT_GLSL
#define LAYOUT_GLSL

// Limits.
const int MAX_UI_LIGHTS = 2; // At once.

// Lamp shines.
struct Lamp {
    vec3 position;
    float aoRadius; // In metres.
};

// Room has lamps.
struct Room {
    Lamp lamps[2];
    mat3x4 toWorld;
    ivec2 size;
    uint count, unused92;
    float weights[4];
};

#endif
`
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestStructsThatGLSLWouldPadAreRefused(t *testing.T) {
	for fields, want := range map[string]string{
		"A float32; B mgl32.Vec2":            "Odd: B is at byte 4, and GLSL aligns it to 8",
		"A, B mgl32.Vec3":                    "Odd: B is at byte 12, and GLSL aligns it to 16",
		"A mgl32.Vec2; B mgl32.Mat4":         "Odd: B is at byte 8, and GLSL aligns it to 16",
		"A mgl32.Vec4; B uint32":             "Odd: it has 20 bytes, and GLSL pads it to a multiple of 16",
		"A [4]mgl32.Vec3":                    "Odd: GLSL has no [4]mgl32.Vec3",
		"A bool":                             "Odd: GLSL has no bool",
		"A [Unknown]float32":                 "Odd: GLSL has no [Unknown]float32",
		"A mgl32.Vec4; B []float32; C int32": "Odd: GLSL has no []float32",
	} {
		if _, err := translateText(t, "// Odd is.\ntype Odd struct {"+fields+"}"); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func TestCommittedGLSLMatchesTheGoStructs(t *testing.T) {
	want, err := translate(layouts("..")...)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join("..", sources, "layout.glsl"))
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Errorf("run go generate ./internal/data/spirv: %v\n%s", err, diff)
	}
}

func TestVariableNames(t *testing.T) {
	for file, want := range map[string]string{"bloom_down.comp": "BloomDown", "ui.frag": "UIFrag", "gbuffer.vert": "GBufferVert", "ssao.comp": "SSAO"} {
		if got := variableName(file); got != want {
			t.Errorf("%s is %s, want %s", file, got, want)
		}
	}
}
