package shader

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"strings"
	"testing"

	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/test/assettest"
)

func FuzzCooked(f *testing.F) {
	module, _ := binary.Append(make([]byte, 20), binary.LittleEndian, []uint32{2<<16 | 17, 1, 4<<16 | 71, 9, 1, spirv.TimeMark})
	payload, err := format.Decode("", cooked{"source", "print", []string{string(module), ""}}.encode())
	if err != nil {
		f.Fatal(err)
	}
	f.Add(payload)
	f.Fuzz(func(t *testing.T, payload []byte) {
		file := format.Encode(payload)
		c, err := decode(file)
		if assettest.Refused(t, err) {
			return
		}
		if !bytes.Equal(c.encode(), file) {
			t.Fatalf("%q was read as %q", payload, c)
		}
		for _, code := range c.modules {
			if p := materialshader.New("a", materialshader.Modules{code}); p.AnimatedAlpha() {
				t.Fatal("the time reaches the alpha of a shader that has no shadows")
			}
			new(materialshader.Variant).Fits(code)
		}
	})
}

// FuzzSource takes GLSL through the steps that are not the compiler's.
func FuzzSource(f *testing.F) {
	f.Add("#version 450\n#include \"b.glsl\" // Noise.\nvoid keelSurface(KeelPoint p, inout KeelSurface s) { s.normal = n; }",
		"/* a\n */ #include \"a.glsl\"\nconst int k = 2; struct S { float n, m[k]; } s; vec3 n;")
	f.Add("#extension GL_EXT_x : enable\n", "layout(binding = 0) uniform U { int a; };")
	f.Fuzz(func(t *testing.T, first, second string) {
		files := filesOf("a.glsl", first, "b.glsl", second)
		source, err := gather("a.glsl", func(name string) ([]byte, error) { return fs.ReadFile(files, name) })
		if assettest.Refused(t, err) {
			return
		}
		renamed, err := isolate(source)
		if !assettest.Refused(t, err) && !strings.Contains(source, hostPrefix) && strings.ReplaceAll(renamed, hostPrefix, "") != source {
			t.Fatalf("%q became %q", source, renamed)
		}
	})
}
