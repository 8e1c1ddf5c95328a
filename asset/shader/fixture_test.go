package shader

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
)

// The file is as `cook shader` of commit 3c4a07a wrote it, modules and all. Never write it again.
func TestAReleasedFileOpensAfterKeelsShadersChange(t *testing.T) {
	slow.Test(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	packed, err := os.Open("testdata/pulse-whole.kshader.gz")
	must(err)
	defer func() { _ = packed.Close() }()
	unpacked, err := gzip.NewReader(packed)
	must(err)
	data, err := io.ReadAll(unpacked)
	must(err)

	const glsl = entry + "{ s.emission = vec3(0.5 + 0.5 * sin(p.time)); }\n"
	file, err := decode(data)
	must(err)
	if file.source != "#line 1 \"pulse.glsl\"\n"+glsl || file.fingerprint != "ca84a991126b367c1fef722e2ae41d4dd7912187d83186b58272d0a392416bce" || len(file.modules) != 6 {
		t.Fatalf("it holds %q, %q and %d modules", file.source, file.fingerprint, len(file.modules))
	}
	for i, module := range file.modules {
		if !strings.HasPrefix(module, "\x03\x02\x23\x07") || len(module)%4 != 0 {
			t.Errorf("module %d is not SPIR-V", i)
		}
	}

	// This has the same source and no modules, which are half a megabyte.
	bare, err := os.ReadFile("testdata/pulse.kshader")
	must(err)
	sample, err := loadBytes(bare)
	if must(err); !sample.Animated() || sample.AnimatedAlpha() {
		t.Errorf("animated: %v, and its alpha: %v; only its emission is", sample.Animated(), sample.AnimatedAlpha())
	}
	present := fingerprint
	defer func() { fingerprint = present }()
	fingerprint = func() string { return "of later shaders" }
	migrated, err := loadBytes(data)
	must(err)
	if *migrated != *sample {
		t.Error("it is not the program that its GLSL gives")
	}
	t.Setenv("PATH", "")
	if _, err := loadBytes(data); !errors.Is(err, ErrNoCompiler) {
		t.Errorf("with no glslc, got %v", err)
	}
}
