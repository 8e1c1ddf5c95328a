package cook_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/stream"
)

// shout cooks a [[shout]] into its file in upper case.
var shout = cook.Helper{Cook: func(o *cook.Object) *cook.Recipe {
	if o.Kind != "shout" {
		return nil
	}
	return &cook.Recipe{Version: "1", Run: func(_ context.Context, job *cook.Job) error {
		var source struct{ File, Suffix string }
		if err := o.Decode(&source); err != nil {
			return err
		}
		text, err := job.Read(source.File)
		if err != nil {
			return err
		}
		return job.Write("loud/"+o.Name, append(bytes.ToUpper(text), source.Suffix...))
	}}
}}

type kitchen struct {
	*testing.T
	in, out string
	cook.Options
}

func newKitchen(t *testing.T) *kitchen {
	project := t.TempDir()
	k := &kitchen{t, filepath.Join(project, "in"), filepath.Join(project, "out"), cook.Options{Helpers: []cook.Helper{shout}}}
	k.put("a.toml", "[shout]\nfile = 'a.txt'")
	k.put("a.txt", "ah")
	k.put("deep/b.toml", "[[shout]]\nfile = 'b.txt'\n[[shout]]\nname = 'c'\nfile = '..\\a.txt'")
	k.put("deep/b.txt", "boo")
	return k
}

func (k *kitchen) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *kitchen) put(name, text string) {
	k.must(os.MkdirAll(filepath.Dir(filepath.Join(k.in, name)), 0o777))
	k.must(os.WriteFile(filepath.Join(k.in, name), []byte(text), 0o666))
}

func (k *kitchen) cook(cooked int, written, removed string) cook.Report {
	k.Helper()
	r, err := k.Options.Run(k.Context(), k.in, k.out)
	k.must(err)
	if r.Cooked != cooked || strings.Join(r.Written, " ") != written || strings.Join(r.Removed, " ") != removed {
		k.Fatalf("got %+v; want %d cooked, %q written and %q removed", r, cooked, written, removed)
	}
	return r
}

func (k *kitchen) files() map[string]string {
	files := map[string]string{}
	k.must(fs.WalkDir(os.DirFS(k.out), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(k.out, name)) // A folder has none.
		files[name] = string(data)
		return err
	}))
	return files
}

const all = "loud/a loud/b loud/c"

func TestASecondCookWritesNothing(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	long := time.Unix(1e9, 0)
	for name := range k.files() {
		k.must(os.Chtimes(filepath.Join(k.out, name), long, long))
	}
	k.put("a.txt", "ah")
	if r := k.cook(0, "", ""); r.Unchanged != 3 {
		t.Errorf("%d unchanged, want 3", r.Unchanged)
	}
	for name := range k.files() {
		if info, _ := os.Stat(filepath.Join(k.out, name)); !info.ModTime().Equal(long) {
			t.Errorf("%s was touched", name)
		}
	}
}

func TestTwoCooksGiveTheSameBytes(t *testing.T) {
	a, b := newKitchen(t), newKitchen(t)
	a.Workers, b.Workers = 1, 8
	a.cook(3, all, "")
	b.cook(3, all, "")
	if diff := cmp.Diff(a.files(), b.files()); diff != "" || a.files()["loud/b"] != "BOO" {
		t.Error(diff, a.files())
	}
}

func TestOnlyWhatChangedIsCooked(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	k.put("a.txt", "oh")
	k.cook(2, "loud/a loud/c", "")
	k.put("a.txt", "OH")
	k.cook(2, "", "")
	k.put("a.toml", "[shout]\nfile = 'a.txt'\nsuffix = '!'")
	k.cook(1, "loud/a", "")
	k.must(os.WriteFile(filepath.Join(k.out, "loud/b"), []byte("damaged"), 0o666))
	k.cook(1, "loud/b", "")
	k.must(os.Truncate(filepath.Join(k.out, ".manifest"), 50))
	k.cook(3, "", "")
	k.Helpers = []cook.Helper{{Cook: func(o *cook.Object) *cook.Recipe { return &cook.Recipe{Version: "2", Run: shout.Cook(o).Run} }}}
	k.cook(3, "", "")
}

func TestOnlyStaleOutputIsRemoved(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	k.must(os.WriteFile(filepath.Join(k.out, "loud/mine"), []byte("kept"), 0o666))
	k.put("deep/b.toml", "[[shout]]\nfile = 'b.txt'")
	k.cook(0, "", "loud/c")
	k.Helpers = nil // As when another kind is cooked into the same folder.
	if r := k.cook(0, "", ""); len(r.Unclaimed) != 2 {
		t.Errorf("unclaimed: %v", r.Unclaimed)
	}
	k.Helpers = []cook.Helper{shout}
	k.must(os.Remove(filepath.Join(k.in, "a.toml")))
	k.cook(0, "", "")
	k.Prune = true
	k.cook(0, "", "loud/a")
	k.put("z.toml", "")
	k.in = filepath.Join(k.in, "z.toml") // The other package is not listed now, but is still there.
	k.cook(0, "", "")
	if k.files()["loud/mine"] != "kept" {
		t.Error("a file of the user's is gone")
	}
}

func TestAnInterruptedCookLeavesTheLastGoodOutput(t *testing.T) {
	for stop := range 3 {
		for _, failure := range []error{nil, errors.New("burnt")} {
			k := newKitchen(t)
			k.cook(3, all, "")
			before := k.files()
			k.put("a.txt", "new")
			k.put("deep/b.txt", "newer")
			ctx, cancel := context.WithCancel(t.Context())
			ran := 0
			_, err := cook.Options{Workers: 1, Helpers: []cook.Helper{{Cook: func(o *cook.Object) *cook.Recipe {
				return &cook.Recipe{Version: "1", Run: func(ctx context.Context, job *cook.Job) error {
					err := shout.Cook(o).Run(ctx, job)
					if ran++; ran <= stop {
						return err
					} else if failure == nil {
						cancel()
					}
					return failure
				}}
			}}}}.Run(ctx, k.in, k.out)
			cancel()
			if diff := cmp.Diff(before, k.files()); err == nil || diff != "" {
				t.Errorf("stopped in object %d: %v\n%s", stop, err, diff)
			}
			k.must(os.MkdirAll(filepath.Join(k.out, ".cooking-killed/half"), 0o777))
			k.cook(3, all, "")
			if len(k.files()) != len(before) {
				t.Errorf("left over: %v", k.files())
			}
		}
	}
}

func TestObjectsCookInParallel(t *testing.T) {
	k := newKitchen(t)
	var met sync.WaitGroup
	met.Add(3)
	k.Workers = 3
	k.Helpers = []cook.Helper{{Cook: func(*cook.Object) *cook.Recipe {
		return &cook.Recipe{Run: func(context.Context, *cook.Job) error { met.Done(); met.Wait(); return nil }}
	}}}
	k.cook(3, "", "")
}

func TestAHelperTakesOverAtFourPoints(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	k.put("e.say", "eh")
	k.Helpers = []cook.Helper{{
		Extensions: []string{".say"},
		List:       func([]string) ([]string, error) { return []string{"deep/made"}, nil },
		Create: func(name string) (*cook.Package, error) {
			if name != "deep/made" {
				return nil, nil
			}
			return &cook.Package{Objects: []*cook.Object{{Kind: "shout", Name: "d", Fields: map[string]any{"file": "b.txt"}}}}, nil
		},
		Loaded: func(p *cook.Package) error {
			if o := p.Objects[0]; o.Kind == ".say" {
				o.Kind, o.Fields["suffix"] = "shout", "?"
			}
			return nil
		},
		Cook: func(o *cook.Object) *cook.Recipe {
			if o.Name == "c" {
				return cook.Skip()
			}
			return nil
		},
	}, shout}
	if r, files := k.cook(2, "loud/d loud/e", "loud/c"), k.files(); r.Skipped != 1 || files["loud/d"] != "BOO" || files["loud/e"] != "EH?" {
		t.Error(r, files)
	}
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	for source, want := range map[string]string{
		"[shout]\nfile = a.txt":                        `a.toml:2: `,
		"[shout]\nflie = 'a.txt'":                      `a.toml: shout "a": there is no key "flie"`,
		"[shout]\nfile = 3":                            `a.toml: shout "a": file = 3: `,
		"[shout]\nname = 3":                            `a.toml: the name of shout 1 must be`,
		"[shout]\nfile = 'none'":                       `none: no such file`,
		"[shout]\nname = 'B'\nfile = 'a.txt'":          `both write loud/b`,
		"[shout]\nname = '../../x'\nfile = 'a.txt'":    `inside the output folder`,
		"[[shout]]\nname = 'x'\n[[shout]]\nname = 'x'": `a.toml: shout "x" is there twice`,
	} {
		k := newKitchen(t)
		k.put("a.toml", source)
		if _, err := k.Options.Run(t.Context(), k.in, k.out); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestTheSampleManifestStillOpens(t *testing.T) {
	k := newKitchen(t)
	k.must(os.CopyFS(k.out, os.DirFS("testdata/sample")))
	k.cook(0, "", "")
	k.must(os.WriteFile(filepath.Join(k.out, ".manifest"), stream.Format{Kind: "manifest", Version: 3}.Encode(nil), 0o666))
	if _, err := k.Options.Run(t.Context(), k.in, k.out); !errors.Is(err, stream.ErrVersion) || !strings.Contains(err.Error(), ".manifest") {
		t.Errorf("with a newer manifest, got %v", err)
	}
}
