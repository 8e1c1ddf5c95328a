package gpu

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// compileWithCache opens a device, compiles a pipeline and closes it. It returns the cache's
// file, and whether the driver was given what that held.
func compileWithCache(t *testing.T, folder string) (path string, loaded bool) {
	t.Helper()
	d := must(Open(Options{Validate: true, CacheDir: folder}))(t)
	must(d.Pipeline(PipelineDesc{Name: "gather", Compute: gatherShader}))(t)
	succeed(t, d.Close())
	return d.cache.path, d.cache.loaded != nil
}

func TestPipelineCacheIsWrittenAndThenReused(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "not made yet")
	path, loaded := compileWithCache(t, folder)
	if files := must(os.ReadDir(folder))(t); loaded || len(files) != 1 || files[0].Name() != filepath.Base(path) {
		t.Fatalf("the first run loaded a cache: %v, and left %v", loaded, files)
	}
	before, contents := must(os.Stat(path))(t), must(os.ReadFile(path))(t)
	if _, loaded := compileWithCache(t, folder); !loaded {
		t.Error("the second run did not load the cache")
	}
	if slices.Equal(contents, must(os.ReadFile(path))(t)) && !os.SameFile(before, must(os.Stat(path))(t)) {
		t.Error("a cache that did not change was written again")
	}
}

func TestADamagedPipelineCacheIsIgnoredAndReplaced(t *testing.T) {
	folder := t.TempDir()
	path, _ := compileWithCache(t, folder)
	good := must(os.ReadFile(path))(t)
	flipped := slices.Clone(good)
	flipped[len(flipped)-1] ^= 1
	for name, damaged := range map[string][]byte{"empty": nil, "cut short": good[:len(good)-1], "one bit flipped": flipped} {
		succeed(t, os.WriteFile(path, damaged, 0o666))
		if _, loaded := compileWithCache(t, folder); loaded {
			t.Errorf("%s: the driver was given it", name)
		}
		if _, loaded := compileWithCache(t, folder); !loaded {
			t.Errorf("%s: it was not replaced", name)
		}
	}
}

func TestAPipelineCacheThatCannotBeWrittenIsNoError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	succeed(t, os.WriteFile(file, []byte("mine"), 0o666))
	if _, loaded := compileWithCache(t, file); loaded || string(must(os.ReadFile(file))(t)) != "mine" {
		t.Error("a file in the folder's place was read or changed")
	}
}
