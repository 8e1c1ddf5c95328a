package shader

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/test/slow"
)

func filesOf(namesAndTexts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func loadBytes(data []byte) (*materialshader.Program, error) {
	s, err := Options{FS: fstest.MapFS{"a.kshader": {Data: data}}}.Load("a.kshader")
	return (*materialshader.Program)(s), err
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

const entry = "void keelSurface(KeelPoint p, inout KeelSurface s) "

func TestACookedFileOpensInThisVersionAndInOthers(t *testing.T) {
	slow.Test(t)
	in, out := t.TempDir(), t.TempDir()
	if err := os.CopyFS(in, filesOf(
		"fx/pulse.glsl", "\ufeff#version 450\r\n#include \"../lib/wave.glsl\"\r\n"+entry+"{ s = KeelSurface(p.normal, 1, p.normal, 1, 0, 0, 1, p.normal); s.emission = vec3(wave(p.time)); s.alpha = p.uv.x; }",
		"lib/wave.glsl", "// For a keelSurface.\n#include \"keel/color.glsl\"\nfloat wave(float t) { return sin(t); }",
	)); err != nil {
		t.Fatal(err)
	}
	report, err := cook.Options{Helpers: []cook.Helper{Helper()}}.Run(t.Context(), in, out)
	if err != nil || !slices.Equal(report.Written, []string{"fx/pulse.kshader"}) {
		t.Fatal(report, err)
	}
	data, _ := os.ReadFile(filepath.Join(out, "fx", "pulse.kshader"))
	file, err := decode(data)
	if err != nil || bytes.Contains(data, []byte(in)) {
		t.Fatalf("%v, or it holds the path of its folder", err)
	}
	older := cooked{file.source, "another", []string{"a module of another kind"}}.encode()
	again, err := loadBytes(older)
	if err != nil {
		t.Fatal(err)
	}

	t.Setenv("PATH", "")
	p, err := loadBytes(data)
	if err != nil {
		t.Fatal(err)
	}
	if *p != *again {
		t.Error("compiling the source that it holds gave another program")
	}
	if !p.Animated() || p.AnimatedAlpha() {
		t.Errorf("animated: %v, and its alpha: %v; only its emission is", p.Animated(), p.AnimatedAlpha())
	}
	_, err = loadBytes(older)
	if wantError(t, err, "a.kshader: it was cooked for another version of Keel; cook it again"); !errors.Is(err, ErrNoCompiler) {
		t.Errorf("%v is not ErrNoCompiler", err)
	}
}

func TestEveryDamageIsAnError(t *testing.T) {
	data := cooked{"source", fingerprint(), make([]string, len(materialshader.Variants))}.encode()
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 2
		for _, damaged := range [][]byte{data[:i], flipped} {
			_, err := loadBytes(damaged)
			wantError(t, err, "a.kshader: the file is ")
		}
	}
	for _, payload := range []string{"", "\x00\x00\x00\x00", "\xff\xff\xff\xffsource", "\x00\x00\x00\x00\x00\x00\x00\x00!"} {
		if _, err := loadBytes(format.Encode([]byte(payload))); !errors.Is(err, stream.ErrCorrupt) {
			t.Errorf("%q: got %v", payload, err)
		}
	}
}

func TestFaultsNameTheHostsFileAndLine(t *testing.T) {
	slow.Test(t)
	for source, want := range map[string]string{
		"/* One\ntwo */\n" + entry + "{ s.colour = vec3(1); }":                       "a.glsl:3: 'colour' : no such field",
		"#include \"lib/bad.glsl\"":                                                  "lib/bad.glsl:2: 'frame' : undeclared",
		"#include \"lib/good.glsl\"\n" + entry + "{ discard; }":                      "a.glsl:2: 'discard'",
		"\n#include \"gone.glsl\"":                                                   "a.glsl:2: cannot include gone.glsl",
		"\n\n" + entry + "{":                                                         "a.glsl:3: syntax error",
		"\nlayout(binding = 9) uniform sampler2D own;\n" + entry + "{}":              "a.glsl:2: a surface function may declare nothing",
		"#extension GL_KHR_shader_subgroup_basic : enable\n" + entry + "{}":          "a.glsl:1: a surface function may use no extension",
		"void keelSurface(inout KeelSurface s) {}":                                   "does not define void keelSurface(",
		"void keelVertex(inout KeelVertex v) {}":                                     "does not define void keelVertex(",
		"void keelVertex(KeelPoint p, inout KeelVertex v) {\nv.position.y += 1.0; }": "a.glsl:2: 'position' : no such field",
		"v\x00": "save it as UTF-8",
	} {
		_, err := Options{FS: filesOf("in/a.glsl", source, "in/lib/good.glsl", "\n\n\nfloat x;", "in/lib/bad.glsl", "\nfloat t = frame.time;")}.Load("in/a.glsl")
		wantError(t, err, want)
		wantError(t, err, "in/a.glsl: ")
	}
}

func TestAFileMayMoveVerticesAlone(t *testing.T) {
	slow.Test(t)
	s, err := Options{FS: filesOf("a.glsl", "#if 0\n"+entry+"{}\n#endif\nvoid keelVertex(KeelPoint p, inout KeelVertex v) { v.offset.y = p.time; }")}.Load("a.glsl")
	if err != nil {
		t.Fatal(err)
	}
	if p := (*materialshader.Program)(s); p.ForSurfaces() != nil || p.ForVertices() == nil || p.Animated() || !p.AnimatedVertices() {
		t.Error("it should have only a vertex function, which reads the time")
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{FS: filesOf("a.glsl", entry+"{}"), Reading: func(string) { cancel() }}
	if _, err := options.LoadContext(ctx, "a.glsl"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIsolateRenamesOnlyGlobals(t *testing.T) {
	// Each @ is a name that must be renamed.
	for _, marked := range []string{
		"const float @a = max(1.0, 2.0), @b[2] = float[2](@a, 1e3), @e3 = @a;",
		"float @x(in float y) { vec2 v = vec2(y); return v.x + @x(y); }",
		"const int @n = 2; struct @S { float n, m[@n]; } @s; float[2] @f(@S t) { return t.m; } highp float[2] @g;",
		"vec3 @normal; void keelSurface(KeelPoint p, inout KeelSurface s) { s . normal = @normal; }",
	} {
		got, err := isolate(strings.ReplaceAll(marked, "@", ""))
		if got = strings.ReplaceAll(got, hostPrefix, "@"); err != nil || got != marked {
			t.Errorf("got %s, %v; want %s", got, err, marked)
		}
	}
}
