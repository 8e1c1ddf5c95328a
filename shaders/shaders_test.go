package shaders_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/keel/keel/shaders"
)

func ExampleIncludes() {
	names, _ := fs.Glob(shaders.Includes(), "keel/*")
	fmt.Println(names)
	// Output: [keel/color.glsl keel/constants.glsl keel/frame.glsl keel/gbuffer.glsl keel/surface.glsl]
}

// declared matches the names that a line at the top level of a file declares.
var declared = regexp.MustCompile(`(?m)^(?:#define|const \w+|\w+) (\w+)|uniform (\w+)|, ([A-Z_]+) = `)

func TestEachIncludeStandsAloneAndKeepsToItsPrefix(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, shaders.Includes()); err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(shaders.Includes(), "keel/*")
	for _, name := range names {
		glslc := exec.Command("glslc", "-Werror", "-fshader-stage=comp", "-I", folder, "-o", "shader.spv", "-")
		glslc.Dir, glslc.Stdin = folder, strings.NewReader(fmt.Sprintf("#version 450\n#include %q\n#include %[1]q\nvoid main() {}", name))
		if out, err := glslc.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
		source, _ := fs.ReadFile(shaders.Includes(), name)
		for _, match := range declared.FindAllStringSubmatch(string(source), -1) {
			if word := strings.Join(match[1:], ""); !strings.HasPrefix(strings.ToLower(word), "keel") {
				t.Errorf("%s declares %s, which a host's own name could clash with", name, word)
			}
		}
	}
}
