package cook_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/asset/cook"
)

// beside returns a kitchen with the same output, whose input is another folder of the project.
func (k *kitchen) beside(name string) *kitchen {
	other := *k
	other.in = filepath.Join(filepath.Dir(k.in), name)
	return &other
}

// refused cooks, and expects an error that leaves the output as it was.
func (k *kitchen) refused(want string) {
	k.Helper()
	k.must(os.MkdirAll(k.out, 0o777))
	before := k.files()
	_, err := k.Options.Run(k.Context(), k.in, k.out)
	if err == nil || !strings.Contains(err.Error(), want) {
		k.Errorf("got %v, want %s", err, want)
	}
	before[".lock"] = ""
	if diff := cmp.Diff(before, k.files()); diff != "" {
		k.Error(diff)
	}
}

func (k *kitchen) link(target, name string) {
	k.Helper()
	k.must(os.MkdirAll(filepath.Dir(name), 0o777))
	if err := os.Symlink(target, name); err != nil {
		k.Skip("this user cannot make symbolic links:", err)
	}
}

func TestTwoSourcesCannotWriteOneFile(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	rival := k.beside("rival")
	rival.put("a.toml", "[shout]\nfile = 'a.txt'")
	rival.put("a.txt", "mine")
	rival.refused(filepath.Join("in", "a.toml") + `: shout "a"; rename one`)
	k.must(os.Remove(filepath.Join(k.out, "loud/a")))
	rival.cook(1, "loud/a", "")
	k.refused(filepath.Join("rival", "a.toml"))
}

func TestTwoSourcesShareAFileWhileTheyAgreeOnIt(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	copied := k.beside("copy")
	copied.put("a.toml", "[shout]\nfile = 'a.txt'")
	copied.put("a.txt", "ah")
	copied.cook(1, "", "")
	k.cook(0, "", "")
	k.put("a.txt", "oh")
	k.refused(filepath.Join("copy", "a.toml"))
	k.put("a.txt", "ah")
	k.put("a.toml", "")
	k.cook(0, "", "")
	copied.put("a.txt", "oh")
	copied.cook(1, "loud/a", "")
}

func TestAnObjectMayMoveToAnotherPackage(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	k.put("deep/b.toml", "[shout]\nfile = 'b.txt'")
	k.put("z.toml", "[shout]\nname = 'c'\nfile = 'deep/b.txt'")
	k.beside("in/z.toml").cook(1, "loud/c", "")
	k.cook(0, "", "")
}

func TestASourceIsKnownByAnyPath(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	project := filepath.Dir(k.in)
	k.link("in", filepath.Join(project, "alias"))
	k.link(filepath.Join(project, "in/deep"), filepath.Join(project, "far/away/here"))
	t.Chdir(filepath.Join(project, "far/away/here"))
	k.Prune = true
	for _, paths := range [][2]string{{"..", "../../out"}, {filepath.Join(project, "alias"), k.out}, {"../a.toml", k.out}} {
		if report, err := k.Options.Run(t.Context(), paths[0], paths[1]); err != nil || len(report.Written)+len(report.Removed) > 0 {
			t.Errorf("%q: %+v, %v", paths, report, err)
		}
	}
	k.cook(0, "", "")
}

func TestMovingAFolderCooksNothingAndLosesNothing(t *testing.T) {
	k := newKitchen(t)
	other := k.beside("other")
	other.put("x.toml", "[shout]\nfile = 'x.toml'")
	k.cook(3, all, "")
	other.cook(1, "loud/x", "")
	k.Prune = true
	move := func(folder *string, to string) {
		k.must(os.MkdirAll(filepath.Dir(to), 0o777))
		k.must(os.Rename(*folder, to))
		*folder = to
	}

	project := filepath.Dir(k.in)
	move(&project, filepath.Join(t.TempDir(), "moved"))
	k.in, k.out = filepath.Join(project, "in"), filepath.Join(project, "out")
	k.cook(0, "", "")
	move(&k.out, filepath.Join(project, "build", "out"))
	k.cook(0, "", "")
	move(&k.in, filepath.Join(project, "renamed"))
	k.must(os.Remove(filepath.Join(k.in, "a.toml")))
	k.cook(0, "", "loud/a")
	k.beside("other").cook(0, "", "")
}

func TestPruneSparesAPackageThatWaitsForItsHelper(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	k.must(os.Rename(filepath.Join(k.in, "deep"), filepath.Join(k.in, "deeper")))
	k.Helpers, k.Prune = nil, true
	k.cook(0, "", "")
}

func TestAUsersFileIsNeitherReplacedNorRemoved(t *testing.T) {
	k := newKitchen(t)
	out := k.beside("out")
	out.put("loud/b", "my own")
	k.refused("no cook is known to have written")
	k.must(os.Remove(filepath.Join(k.out, "loud/b")))
	k.cook(3, all, "")
	out.put("loud/c", "my own now")
	k.put("deep/b.toml", "[shout]\nfile = 'b.txt'")
	k.cook(0, "", "")
}

func TestNoCookReplacesWhatItReads(t *testing.T) {
	for name, arrange := range map[string]func(k *kitchen, output, input string){
		"by its path":        func(k *kitchen, _, _ string) { k.put("a.toml", "[shout]\nsuffix = '!'\nfile = '../out/loud/a'") },
		"by a symbolic link": func(k *kitchen, output, input string) { k.link(output, input) },
		"by a hard link":     func(k *kitchen, output, input string) { k.must(os.Link(output, input)) },
		"in another object": func(k *kitchen, _, _ string) {
			k.put("a.txt", "new")
			k.put("z.toml", "[shout]\nfile = '../out/loud/a'")
		},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKitchen(t)
			k.put("deep/b.toml", "")
			k.cook(1, "loud/a", "")
			k.put("a.toml", "[shout]\nsuffix = '!'\nfile = 'a.txt'")
			k.must(os.Remove(filepath.Join(k.in, "a.txt")))
			arrange(k, filepath.Join(k.out, "loud/a"), filepath.Join(k.in, "a.txt"))
			k.refused("this cook reads that file")
		})
	}
}

func TestNoCookRemovesWhatItReads(t *testing.T) {
	k := newKitchen(t)
	k.cook(3, all, "")
	k.put("a.toml", "[shout]\nname = 'x'\nfile = '../out/loud/a'")
	k.cook(1, "loud/x", "")
}

func TestASecondCookWaitsForTheFirst(t *testing.T) {
	first := newKitchen(t)
	second := first.beside("other")
	second.put("x.toml", "[shout]\nfile = 'x.toml'")
	waiting, done := make(signal, 8), make(chan error, 1)
	second.Progress = waiting
	first.Helpers = []cook.Helper{{Cook: func(o *cook.Object) *cook.Recipe {
		return &cook.Recipe{Version: "1", Run: func(ctx context.Context, job *cook.Job) error {
			err := shout.Cook(o).Run(ctx, job)
			if o.Name == "a" {
				cancelled, cancel := context.WithCancel(ctx)
				cancel()
				if _, err := second.Options.Run(cancelled, second.in, second.out); !errors.Is(err, context.Canceled) {
					t.Errorf("a cancelled wait gave %v", err)
				}
				go func() { _, err := second.Options.Run(t.Context(), second.in, second.out); done <- err }()
				for range 2 {
					select {
					case <-waiting:
					case err := <-done:
						return fmt.Errorf("the second cook did not wait, and gave %v", err) //nolint:errorlint // It may be nil.
					}
				}
			}
			return err
		}}
	}}}
	first.cook(3, all, "")
	first.must(<-done)
	first.cook(0, "", "")
	second.cook(0, "", "")
}

// signal is sent to whenever a cook says that it waits.
type signal chan struct{}

func (s signal) Write(text []byte) (int, error) {
	if strings.HasPrefix(string(text), "waiting") {
		s <- struct{}{}
	}
	return len(text), nil
}

func TestLinkedFoldersAreSearchedOnce(t *testing.T) {
	k := newKitchen(t)
	library := k.beside("library")
	library.put("shelf/x.toml", "[shout]\nfile = '../x.txt'")
	library.put("x.txt", "lent")
	library.put("unlinked.toml", "[shout]")
	k.beside("out").put("stray.toml", "[shout]")
	for name, target := range map[string]string{
		"in/shelf": "../library/shelf", "in/again": "shelf", "in/also": "deep", "in/deep/up": "..", "in/top": "..", "in/cooked": "../out", "library/shelf/back": "../../in",
	} {
		k.link(filepath.FromSlash(target), filepath.Join(filepath.Dir(k.in), name))
	}
	if k.cook(4, all+" loud/x", ""); k.files()["loud/x"] != "LENT" {
		t.Error(k.files())
	}
	k.Prune = true
	k.must(os.Rename(library.in, library.in+"-unmounted"))
	k.refused("cannot follow the link")
	k.must(os.Rename(library.in+"-unmounted", library.in))
	k.must(os.Remove(filepath.Join(library.in, "shelf/x.toml")))
	k.cook(0, "", "loud/x")
}
