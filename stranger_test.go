//go:build linux

package keel_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns what a program prints.
func run(t *testing.T, folder string, words ...string) []byte {
	t.Helper()
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Stderr = folder, t.Output()
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", strings.Join(words, " "), err)
	}
	return out
}

func goEnv(t *testing.T, name string) string {
	return strings.TrimSpace(string(run(t, ".", "go", "env", name)))
}

var graphicsHeaders = regexp.MustCompile(`(?i)^(vulkan|vk_video|x11|xcb|xkb|wayland|e?gl(es\d?|fw)?$)`)

// newHome returns an empty folder whose name is the same in each run from this checkout. Go's build
// cache knows a package by its folder and its C flags, so it then compiles only what has changed.
func newHome(t *testing.T, usersCache string) string {
	checkout, err := os.Getwd()
	check(t, err)
	home := filepath.Join(cmp.Or(usersCache, t.TempDir()), "keel", fmt.Sprintf("stranger-%.8x", sha256.Sum256([]byte(checkout))))
	check(t, os.RemoveAll(home))
	t.Cleanup(func() { check(t, os.RemoveAll(home)) })
	return home
}

// hideGraphicsHeaders gives cgo a copy of the C compiler's search path that lacks them.
func hideGraphicsHeaders(t *testing.T, home string) {
	compiler := strings.Fields(goEnv(t, "CC"))
	preprocess := func(source string, flags ...string) (string, error) {
		command := exec.Command(compiler[0], append(flags, "-E", "-x", "c", "-")...)
		command.Stdin = strings.NewReader(source)
		out, err := command.CombinedOutput()
		return string(out), err
	}
	said, err := preprocess("", "-v")
	check(t, err)
	_, said, _ = strings.Cut(said, "<...> search starts here:")
	said, _, _ = strings.Cut(said, "End of search list")
	flags := []string{"-nostdinc"}
	for i, folder := range strings.Fields(said) {
		entries, err := os.ReadDir(folder)
		check(t, err)
		bare := filepath.Join(home, "include", strconv.Itoa(i))
		check(t, os.MkdirAll(bare, 0o777))
		for _, e := range entries {
			if !graphicsHeaders.MatchString(e.Name()) {
				check(t, os.Symlink(filepath.Join(folder, e.Name()), filepath.Join(bare, e.Name())))
			}
		}
		flags = append(flags, "-isystem", bare)
	}
	for header, hidden := range map[string]bool{"stdlib.h": false, "vulkan/vulkan.h": true, "X11/Xlib.h": true} {
		if said, err := preprocess("#include <"+header+">", flags...); (err != nil) != hidden {
			t.Fatalf("including %s: %v\n%.500s", header, err, said)
		}
	}
	t.Setenv("CGO_CPPFLAGS", strings.Join(flags, " "))
}

// publish commits the checkout to a new repository, and puts its zip on a module proxy of files.
func publish(t *testing.T, version string) (repository, proxy string) {
	repository, proxy = t.TempDir(), t.TempDir()
	git := func(words ...string) {
		run(t, ".", append([]string{"git", "--git-dir", repository, "-c", "core.compression=0", "-c", "user.name=test", "-c", "user.email=test@example.invalid"}, words...)...)
	}
	git("init", "--quiet", "--bare", "--initial-branch=main")
	git("--work-tree=.", "add", "--all")
	git("--work-tree=.", "commit", "--quiet", "--message=Keel")
	git("tag", version)

	stem := filepath.Join(proxy, module, "@v", version)
	check(t, os.MkdirAll(filepath.Dir(stem), 0o777))
	git("archive", "--format=zip", "-0", "--prefix="+strings.TrimSuffix(module, "/")+"@"+version+"/", "--output="+stem+".zip", version)
	goMod, err := os.ReadFile("go.mod")
	check(t, cmp.Or(err, os.WriteFile(stem+".mod", goMod, 0o666), os.WriteFile(stem+".info", []byte(`{"Version":"`+version+`"}`), 0o666)))
	return repository, proxy
}

// These flags only save time.
const quickCompile, quickLink = "-gcflags=github.com/...=-N -l -dwarf=false", "-ldflags=-s -w"

// The stranger never reaches the network: Keel's dependencies come from the machine's own module cache.
func TestAStrangerGetsKeelAndDrawsWithOnlyGoAndC(t *testing.T) {
	slow.Test(t)
	const version = "v0.0.1"
	source, err := os.ReadFile("testdata/stranger/main.go")
	if check(t, err); bytes.Count(source, []byte("\n")) >= 30 {
		t.Error("the program is not under 30 lines")
	}
	model, err := filepath.Abs("testdata/stranger/triangle.gltf")
	check(t, err)
	// These fill that cache. A build alone leaves out the go.mod files that go get reads.
	run(t, ".", "go", "mod", "download")
	run(t, ".", "go", "mod", "graph")
	usersCache, _ := os.UserCacheDir() // Without one, this only takes longer.
	home := newHome(t, usersCache)
	dependencies, modules := "file://"+filepath.Join(goEnv(t, "GOMODCACHE"), "cache", "download"), filepath.Join(home, "modules")
	for name, value := range map[string]string{
		"MESA_SHADER_CACHE_DIR": cmp.Or(os.Getenv("MESA_SHADER_CACHE_DIR"), usersCache),

		"GOCACHE": goEnv(t, "GOCACHE"), "XDG_CACHE_HOME": t.TempDir(), "GOMODCACHE": modules, "GOFLAGS": "-modcacherw",
		"GODEBUG": "goindex=0", // Go would keep its index of the last run's files, since a module's version never changes.
		"GOSUMDB": "off", "GOTOOLCHAIN": "local", "GOWORK": "off", "GOPRIVATE": "",
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file",
	} {
		t.Setenv(name, value)
	}
	hideGraphicsHeaders(t, home)
	repository, proxy := publish(t, version)

	for from, variables := range map[string]map[string]string{
		"zip": {"GOPROXY": "file://" + proxy + "," + dependencies, "GONOPROXY": "none"},
		"git": {
			"GOPROXY": dependencies, "GONOPROXY": strings.TrimSuffix(module, "/"), "GIT_CONFIG_COUNT": "1",
			"GIT_CONFIG_KEY_0": "url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0": "https://" + strings.TrimSuffix(module, "/"),
		},
	} {
		t.Run(from, func(t *testing.T) {
			for name, value := range variables {
				t.Setenv(name, value)
			}
			folder := t.TempDir()
			check(t, cmp.Or(os.RemoveAll(modules), os.WriteFile(filepath.Join(folder, "main.go"), source, 0o666)))
			run(t, folder, "go", "mod", "init", "stranger")
			run(t, folder, "go", "get", module+"engine@"+version, module+"asset/gltf@"+version)
			run(t, folder, "go", "build", quickCompile, quickLink)

			program := filepath.Join(folder, "stranger")
			checkLinksOnlyC(t, program)
			checkRedTriangle(t, run(t, folder, program, model, "base-color"))
			if from == "git" {
				checkInstalledCommands(t, version, model)
			}
		})
	}
}

func checkInstalledCommands(t *testing.T, version, model string) {
	bin, folder := t.TempDir(), t.TempDir()
	t.Setenv("GOBIN", bin)
	run(t, folder, "go", "install", "-tags=nowindow", quickCompile, quickLink, module+"cmd/demo@"+version, module+"cmd/cook@"+version)

	run(t, folder, filepath.Join(bin, "demo"), "render", model, "--out=a.png",
		"--size=64x36", "--view=base-color", "--camera=0,0,3,0,0,0,60", "--frames=1")
	picture, err := os.ReadFile(filepath.Join(folder, "a.png"))
	check(t, err)
	checkRedTriangle(t, picture)

	check(t, os.WriteFile(filepath.Join(folder, "mist.toml"), []byte("[effect]\ncompile = true\nemitter.rate = 10\n"), 0o666))
	run(t, folder, filepath.Join(bin, "cook"), "effects", "mist.toml", "--out=out", "--package=weather")
	code, err := os.ReadFile(filepath.Join(folder, "out", "effect-mist.go"))
	if check(t, err); !bytes.Contains(code, []byte("package weather")) {
		t.Errorf("cook wrote:\n%s", code)
	}
}

func checkRedTriangle(t *testing.T, file []byte) {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(file))
	check(t, err)
	if middle, corner := picture.At(32, 18), picture.At(0, 0); middle != (color.RGBA{255, 0, 0, 255}) || corner == middle {
		t.Errorf("the middle is %v and the corner is %v; want a red triangle", middle, corner)
	}
}

func checkLinksOnlyC(t *testing.T, program string) {
	file, err := elf.Open(program)
	check(t, err)
	libraries, err := file.ImportedLibraries()
	check(t, cmp.Or(err, file.Close()))
	for _, name := range libraries {
		if !regexp.MustCompile(`^(lib(c|m|dl|pthread|resolv)\.|ld-)`).MatchString(name) {
			t.Errorf("the program links %s", name)
		}
	}
}
