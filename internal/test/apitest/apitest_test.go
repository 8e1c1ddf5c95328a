package apitest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const released = `
const Limit = 4
var Default Options
type Options struct { Size int; hidden bool }
func (o Options) Run(path string, done func(share float64)) error { return nil }
type Mixer interface { Play(voice int) }
func New[T any](items ...T) {}
`

func listed(t *testing.T, source string) []string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p\n"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Package("p", pkg)
}

type complaints struct {
	testing.TB
	said string
}

func (c *complaints) Errorf(format string, args ...any) { c.said += fmt.Sprintf(format, args...) }

func TestBreaksFailAndOnlyAdditionsAreRecorded(t *testing.T) {
	const breaks, isNew, same = "this breaks users", "these are new", ""
	for _, c := range []struct{ from, to, want string }{
		{"= 4", "= 5", breaks},
		{"Default Options", "Default *Options", breaks},
		{"Size int", "Size int32", breaks},
		{"Size int", "size int", breaks},
		{"hidden bool", "hidden []bool", breaks},
		{"(o Options)", "(o *Options)", breaks},
		{"path string", "path []byte", breaks},
		{"(voice int)", "(voice int); Stop()", breaks},
		{"(voice int)", "(voice int); stop()", breaks},
		{"T any", "T comparable", breaks},
		{"...T", "[]T", breaks},
		{"hidden bool", "Shown bool", isNew},
		{"const", "func (*Options) Reset() {}\nconst", isNew},
		{"hidden bool", "other int", same},
		{"path string, done func(share", "file string, tell func(part", same},
		{"voice int", "v int", same},
	} {
		path, changed := filepath.Join(t.TempDir(), "go.txt"), listed(t, strings.Replace(released, c.from, c.to, 1))
		check := func(mode string, lines []string) string {
			t.Setenv("KEEL_API", mode)
			heard := &complaints{TB: t}
			Check(heard, path, lines)
			return heard.said
		}
		check("add", listed(t, released))
		before, _ := os.ReadFile(path)
		if said := check("", changed); !strings.HasPrefix(said, c.want) || c.want == same && said != "" {
			t.Errorf("%q to %q: got %q, want %q", c.from, c.to, said, c.want)
		}
		said := check("add", changed)
		if after, _ := os.ReadFile(path); (said != "") != (c.want == breaks) || (string(after) != string(before)) != (c.want == isNew) {
			t.Errorf("%q to %q: recording said %q, and left\n%s", c.from, c.to, said, after)
		}
		if said := check("break", changed) + check("", changed); said != "" {
			t.Errorf("%q to %q: after a break on purpose, %s", c.from, c.to, said)
		}
	}
}
