package keel_test

import (
	"bytes"
	"encoding/json"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
)

const module = "github.com/keel/keel/"

// tiers are Keel's folders, from the bottom up.
var tiers = [][]string{
	{"internal/base"},
	{"hdr", "gbuffer", "scaling", "shaders", "internal/data"},
	{"scene", "settings", "fx", "sequence", "significance", "shape", "video", "internal/scenekit"},
	{"asset", "internal/gpu"},
	{"internal/render"},
	{"passes"},
	{"engine"},
	{"internal/app", "window", "benchmarks", "cmd", "examples", "tools"},
	{"internal/test"}, // So only tests import it.
}

// under reports whether a package is one of some folders, or in one.
func under(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

func tierOf(pkg string) int {
	return slices.IndexFunc(tiers, func(folders []string) bool { return under(pkg, folders...) })
}

// featureOf returns the feature of the frame that a package is, or "".
func featureOf(pkg string) string {
	if name, ok := strings.CutPrefix(pkg, "passes/internal/"); ok {
		return name
	}
	return ""
}

func isInternal(name string) bool { return slices.Contains(strings.Split(name, "/"), "internal") }

// eachFile gives the package and imports of every Go file, whatever its build tags.
func eachFile(t *testing.T, visit func(path, pkg string, imports []string)) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if entry.IsDir() || filepath.Ext(path) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		var imports []string
		for _, spec := range file.Imports {
			if name, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ok {
				imports = append(imports, name)
			}
		}
		visit(path, filepath.ToSlash(filepath.Dir(path)), imports)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestPackagesImportOnlyFromBelow(t *testing.T) {
	eachFile(t, func(path, pkg string, imports []string) {
		if strings.HasSuffix(path, "_test.go") {
			return
		}
		if tierOf(pkg) < 0 {
			t.Errorf("%s is in no tier", path)
		}
		for _, name := range imports {
			for why, broken := range map[string]bool{
				"is in a higher tier":              tierOf(name) > tierOf(pkg),
				"is neither base nor its own":      under(pkg, "internal/gpu") && !under(name, "internal/gpu", "internal/base"),
				"reads files, and it only draws":   under(pkg, "internal/render", "passes") && under(name, "asset"),
				"is another feature":               featureOf(pkg) != "" && featureOf(name) != "",
				"is not for a program of a user's": under(pkg, "examples") && isInternal(name),
			} {
				if broken {
					t.Errorf("%s imports %s, which %s", path, name, why)
				}
			}
		}
	})
}

func TestOnlyTheQuirksAskWhetherTheDeviceIsACPU(t *testing.T) {
	asks, found := regexp.MustCompile(`[!=]= "cpu"|isCPU\(\)`), []string(nil)
	eachFile(t, func(path, pkg string, _ []string) {
		if tierOf(pkg) < tierOf("cmd") && !strings.HasSuffix(path, "_test.go") && asks.MatchString(readText(t, path)) {
			found = append(found, filepath.ToSlash(path))
		}
	})
	if !slices.Equal(found, []string{"internal/gpu/quirks.go"}) {
		t.Errorf("these do: %v", found)
	}
}

type listed struct {
	ImportPath, Name, Export string
	Standard                 bool
	CgoFiles, Deps           []string
}

// list returns the module's packages and all that they depend on, by import path.
func list(t *testing.T, flags ...string) map[string]listed {
	command := exec.Command("go", slices.Concat([]string{"list", "-deps", "-json"}, flags, []string{"./..."})...)
	command.Stderr = t.Output()
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]listed{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages[p.ImportPath] = p
	}
	return packages
}

func TestDataPackagesNeedNoCgo(t *testing.T) {
	slow.Test(t)
	packages := list(t)
	needsCgo := func(p listed) bool {
		return slices.ContainsFunc(append(p.Deps, p.ImportPath), func(path string) bool {
			return len(packages[path].CgoFiles) > 0 && !packages[path].Standard
		})
	}
	if !needsCgo(packages[module+"engine"]) {
		t.Error("engine's need of cgo went unnoticed")
	}
	for path, p := range packages {
		if name, ok := strings.CutPrefix(path, module); ok && (tierOf(name) >= 0 && tierOf(name) <= 2 || under(name, "asset", "cmd/keelglsl")) && needsCgo(p) {
			t.Errorf("%s needs cgo", name)
		}
	}
}

func TestOnlyTheWindowNeedsGLFW(t *testing.T) {
	slow.Test(t)
	for tags, want := range map[string][]string{"": {"cmd/demo", "examples/adventure", "examples/cutscene", "examples/game", "examples/tutorial", "examples/window", "window"}, "nowindow": nil} {
		var got []string
		for path, p := range list(t, "-tags", tags) {
			if name, ok := strings.CutPrefix(path, module); ok && slices.Contains(p.Deps, "github.com/go-gl/glfw/v3.3/glfw") {
				got = append(got, name)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("with tags %q, these need GLFW: %v; want %v", tags, got, want)
		}
	}
}

func TestNoExportedSignatureNamesAnInternalType(t *testing.T) {
	var leaks []string
	for _, pkg := range publicPackages(t) {
		for _, name := range pkg.Scope().Names() {
			if pkg.Name() != "passes" && token.IsExported(name) && exposesInternal(pkg.Scope().Lookup(name).Type(), map[types.Type]bool{}) {
				leaks = append(leaks, pkg.Name()+"."+name)
			}
		}
	}
	if len(leaks) > 0 || !exposesInternal(publicPackages(t)["passes"].Scope().Lookup("New").Type(), map[types.Type]bool{}) {
		t.Errorf("these name an internal type: %v; only package passes may, and does", leaks)
	}
}

// exposesInternal reports whether a user who holds a type can reach an internal one from it.
func exposesInternal(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	var parts []types.Type
	addMethod := func(method *types.Func) {
		if method.Exported() {
			parts = append(parts, method.Type())
		}
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), module) {
			if isInternal(pkg.Path()) {
				return true
			}
			parts = append(parts, t.Underlying())
			for method := range t.Methods() {
				addMethod(method)
			}
		}
		parts = slices.AppendSeq(parts, t.TypeArgs().Types())
	case *types.Interface:
		for method := range t.Methods() {
			addMethod(method)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				parts = append(parts, field.Type())
			}
		}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	}
	return slices.ContainsFunc(parts, func(part types.Type) bool { return exposesInternal(part, seen) })
}
