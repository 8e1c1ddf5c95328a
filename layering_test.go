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
	"slices"
	"strings"
	"testing"
)

const module = "github.com/keel/keel/"

// layers are Keel's packages, top to bottom. Each imports only from the rows below its own.
// A name that ends in /... stands for a folder and all that is in it.
var layers = [][]string{
	{"benchmarks/peers", "benchmarks/soak", "cmd/demo", "cmd/cook", "cmd/keelglsl", "examples/...", "internal/gallery"},
	{"internal/viewer"},
	{"internal/viewer/..."},
	{"benchmarks", "window", "internal/builtin"},
	{"benchmarks/internal/...", "internal/builtin/..."},
	{"internal/show"},
	{"engine"},
	{"passes"},
	{"internal/drawing"},
	{"internal/custom"},
	{"internal/resident", "significance", "shape"},
	{"asset/gltf", "asset/stage", "asset/cook", "asset/stream", "asset/dialog", "asset/shader", "asset/layered", "asset/lighting", "asset/geocache", "asset/internal/...", "internal/shapes", "internal/capsule"},
	{"internal/graph", "internal/hud", "internal/picture", "internal/flight", "internal/video", "internal/comparison"},
	{"sequence", "video", "internal/meshmap", "internal/punctual", "internal/daylight", "internal/lightflags"},
	{"scene", "settings", "internal/ibl", "internal/mip", "internal/bvh", "internal/atlas", "internal/bc7", "internal/cluster", "internal/look"},
	{"internal/rendertest"},
	{"gbuffer", "scaling", "hdr", "fx", "fx/fluid"},
	{"fx/kernel", "internal/wind", "internal/baked", "internal/bakedlight"},
	{"internal/surface"},
	{"shaders", "internal/spirv", "internal/spirv/gen"},
	{"internal/gpu"},
	{"internal/vk", "internal/vk/gen"},
	{"internal/apitest", "internal/outputfile"},
	{"internal/atomicfile", "internal/assettest", "internal/browsertest", "internal/nearest", "internal/tomlfile", "internal/wav", "internal/meshopt", "internal/exr", "internal/parallel", "internal/progress", "internal/settingcost", "internal/trace"},
	{"internal/inputfile"},
	{"internal/limits", "internal/precise"},
}

// sideways are the imports that are allowed within a row.
var sideways = [][2]string{
	{"asset/...", "asset/..."},
	{"benchmarks/internal/...", "benchmarks/internal/..."},
	{"internal/builtin/...", "internal/builtin/..."},
	{"gbuffer", "hdr"},
}

var withoutCgo = []string{"asset/...", "scene", "sequence", "video", "significance", "shape", "settings", "gbuffer", "scaling", "hdr", "fx/...", "shaders", "cmd/keelglsl"}

func matches(pattern, name string) bool {
	folder, isTree := strings.CutSuffix(pattern, "/...")
	return name == folder || isTree && strings.HasPrefix(name, folder+"/")
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

func row(name string) int {
	return slices.IndexFunc(layers, func(row []string) bool { return matchesAny(row, name) })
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
		if slices.Contains(imports, "internal/vk") && pkg != "internal/gpu" {
			t.Errorf("%s imports internal/vk, which only internal/gpu may", path)
		}
		if strings.HasSuffix(path, "_test.go") {
			return
		}
		if row(pkg) < 0 {
			t.Errorf("%s: package %s has no row in layering_test.go", path, pkg)
			return
		}
		for _, name := range imports {
			allowed := slices.ContainsFunc(sideways, func(pair [2]string) bool { return matches(pair[0], pkg) && matches(pair[1], name) })
			if row(name) <= row(pkg) && !allowed {
				t.Errorf("%s imports %s, which is not below it", path, name)
			}
			if matches("examples/...", pkg) && isInternal(name) {
				t.Errorf("%s imports %s, which a user could not", path, name)
			}
		}
	})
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
		if name, ok := strings.CutPrefix(path, module); ok && matchesAny(withoutCgo, name) && needsCgo(p) {
			t.Errorf("%s needs cgo", name)
		}
	}
}

func TestOnlyTheWindowNeedsGLFW(t *testing.T) {
	for tags, want := range map[string][]string{"": {"cmd/demo", "examples/cutscene", "examples/game", "examples/window", "window"}, "nowindow": nil} {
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
			if token.IsExported(name) && exposesInternal(pkg.Scope().Lookup(name).Type(), map[types.Type]bool{}) {
				leaks = append(leaks, pkg.Name()+"."+name)
			}
		}
	}
	if !slices.Equal(leaks, []string{"passes.New"}) {
		t.Errorf("these name an internal type: %v; only passes.New may", leaks)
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
