package keel_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/apitest"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/shaders"
)

// compiled is the module as the compiler sees it.
var compiled struct {
	types.Importer
	public map[string]*types.Package // By their paths within the module.
}

// publicPackages returns those that a user can import.
func publicPackages(t *testing.T) map[string]*types.Package {
	if compiled.public != nil {
		return compiled.public
	}
	eachFile(t, func(string, string, []string) {}) // Go caches a test's result by the files that it opens.
	packages, public := list(t, "-export"), map[string]*types.Package{}
	compiled.Importer = importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(packages[path].Export) })
	for path, p := range packages {
		if name, ok := strings.CutPrefix(path, module); ok && !isInternal(path) && p.Name != "main" {
			var err error
			if public[name], err = compiled.Import(path); err != nil {
				t.Fatal(err)
			}
		}
	}
	compiled.public = public
	return public
}

func TestPromisesInGo(t *testing.T) {
	var lines, unbuilt []string
	packages := publicPackages(t)
	for name, pkg := range packages {
		if name != "passes" { // It is for engine, and takes internal types.
			lines = append(lines, apitest.Package(name, pkg)...)
		}
	}
	if w := packages["window"]; w == nil || w.Scope().Len() == 0 {
		unbuilt = []string{"window: "} // As with -tags nowindow.
	}
	apitest.Check(t, "api/go.txt", lines, unbuilt...)
}

func TestPromisesOfSettings(t *testing.T) {
	var lines []string
	choices := regexp.MustCompile(`, or |, | or `)
	for _, s := range settings.All() {
		for _, choice := range choices.Split(s.Range, -1) {
			if strings.Contains(choice, " to ") {
				choice = "a number" // Its range may widen.
			}
			lines = append(lines, s.Name+" takes "+choice)
		}
	}
	apitest.Check(t, "api/settings.txt", lines)
}

var (
	glslComment  = regexp.MustCompile(`//.*`)
	glslFunction = regexp.MustCompile(`(?m)^(\w+ keel\w+)\(([^)]*)\)`)
	glslConstant = regexp.MustCompile(`KEEL_\w+ = [^,;]+|#define KEEL_\w+ +\S.*`)
	glslStruct   = regexp.MustCompile(`struct (Keel\w+) \{([^}]*)\}`)
	glslArgument = regexp.MustCompile(` \w+(,|$)`)
)

func TestPromisesInGLSL(t *testing.T) {
	var lines []string
	names, _ := fs.Glob(shaders.Includes(), "keel/*.glsl")
	for _, name := range names {
		data, err := fs.ReadFile(shaders.Includes(), name)
		if err != nil {
			t.Fatal(err)
		}
		add := func(format string, args ...any) {
			lines = append(lines, name+": "+strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
		}
		source := glslComment.ReplaceAllString(string(data), "")
		for _, m := range glslFunction.FindAllStringSubmatch(source, -1) {
			add("%s(%s)", m[1], glslArgument.ReplaceAllString(m[2], "$1"))
		}
		for _, constant := range glslConstant.FindAllString(source, -1) {
			add("%s", constant)
		}
		for _, m := range glslStruct.FindAllStringSubmatch(source, -1) {
			members := strings.Split(m[2], ";")
			for i, member := range members[:len(members)-1] {
				add("struct %s, member %02d: %s", m[1], i, member) // Compiled shaders depend on the order.
			}
		}
	}
	apitest.Check(t, "api/glsl.txt", lines)
}
