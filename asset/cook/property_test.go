package cook_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/internal/test/slow"
)

// table is an object of a package. It is cooked into KIND/NAME.
type table struct{ file, kind, name string }

// project is a model of some packages, and of what has been cooked from them.
type project struct {
	folder string
	texts  map[table]string
	cooked map[string]cookedFile // By path from the folder.
	edits  int
}

type cookedFile struct {
	from table
	text string
}

var (
	packageFiles = []string{"one/m.toml", "one/n.toml", "one/deep/m.toml", "two/m.toml", "two/n.toml"}
	inputs       = append([]string{".", "one", "one/deep", "two"}, packageFiles...)
	kinds        = []string{"red", "blue"}
)

// TestNoOutputOfALivingSourceIsLost has a fixed seed, which -rapid.seed overrides.
func TestNoOutputOfALivingSourceIsLost(t *testing.T) {
	slow.Test(t)
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // It is a number.
	}
	rapid.Check(t, func(r *rapid.T) {
		p := &project{folder: filepath.Join(t.TempDir(), "project"), texts: map[table]string{}, cooked: map[string]cookedFile{}}
		for _, file := range packageFiles {
			p.save(r, file)
		}
		r.Repeat(map[string]func(*rapid.T){
			"edit": p.edit, "edit too": p.edit, "cook": p.cook, "cook too": p.cook,
			"delete a table": p.deleteTable, "delete a package": p.deletePackage, "move the project": p.move,
			"": p.check,
		})
	})
}

func fatal(r *rapid.T, err error) {
	if err != nil {
		r.Fatal(err)
	}
}

func (p *project) tables() []table {
	return slices.SortedFunc(maps.Keys(p.texts), func(a, b table) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}

func (p *project) save(r *rapid.T, file string) {
	var text []byte
	for _, t := range p.tables() {
		if t.file == file {
			text = fmt.Appendf(text, "[[%s]]\nname = %q\ntext = %q\n", t.kind, t.name, p.texts[t])
		}
	}
	fatal(r, os.MkdirAll(filepath.Dir(filepath.Join(p.folder, file)), 0o777))
	fatal(r, os.WriteFile(filepath.Join(p.folder, file), text, 0o666))
}

func (p *project) edit(r *rapid.T) {
	t := table{rapid.SampledFrom(packageFiles).Draw(r, "file"), rapid.SampledFrom(kinds).Draw(r, "kind"), rapid.StringMatching("[a-f]").Draw(r, "name")}
	p.edits++
	p.texts[t] = fmt.Sprint(p.edits)
	p.save(r, t.file)
}

func (p *project) deleteTable(r *rapid.T) {
	if len(p.texts) == 0 {
		r.Skip()
	}
	t := rapid.SampledFrom(p.tables()).Draw(r, "table")
	p.forget(func(other table) bool { return other == t })
	p.save(r, t.file)
}

func (p *project) deletePackage(r *rapid.T) {
	file := rapid.SampledFrom(packageFiles).Draw(r, "file")
	p.forget(func(t table) bool { return t.file == file })
	fatal(r, os.RemoveAll(filepath.Join(p.folder, file)))
}

func (p *project) forget(gone func(table) bool) {
	maps.DeleteFunc(p.texts, func(t table, _ string) bool { return gone(t) })
}

func (p *project) move(r *rapid.T) {
	fatal(r, os.Rename(p.folder, p.folder+"2"))
	p.folder += "2"
}

func (p *project) cook(r *rapid.T) {
	input, out := rapid.SampledFrom(inputs).Draw(r, "input"), rapid.SampledFrom([]string{"out", "one/out"}).Draw(r, "out")
	chosen := rapid.SliceOfNDistinct(rapid.SampledFrom(kinds), 1, 2, rapid.ID).Draw(r, "kinds")
	options := cook.Options{Prune: rapid.Bool().Draw(r, "prune"), Helpers: []cook.Helper{{Cook: func(o *cook.Object) *cook.Recipe {
		if !slices.Contains(chosen, o.Kind) {
			return nil
		}
		return &cook.Recipe{Run: func(_ context.Context, job *cook.Job) error {
			return job.Write(o.Kind+"/"+o.Name, fmt.Append(nil, o.Fields["text"]))
		}}
	}}}}
	if _, err := os.Stat(filepath.Join(p.folder, input)); err != nil {
		r.Skip()
	}
	inInput := func(t table) bool { return input == "." || t.file == input || strings.HasPrefix(t.file, input+"/") }
	next, clash := maps.Clone(p.cooked), false
	for _, t := range p.tables() {
		if name := out + "/" + t.kind + "/" + t.name; inInput(t) && slices.Contains(chosen, t.kind) {
			clash = clash || next[name].from != t && p.texts[next[name].from] != ""
			next[name] = cookedFile{t, p.texts[t]}
		}
	}
	if _, err := options.Run(r.Context(), filepath.Join(p.folder, input), filepath.Join(p.folder, out)); clash != (err != nil) {
		r.Fatalf("got %v; two sources want one file: %v", err, clash)
	} else if clash {
		return
	}
	// A cook may remove what a source that is gone has left, and with Prune it mostly must.
	for name, file := range next {
		if !strings.HasPrefix(name, out+"/") || p.texts[file.from] != "" {
			continue
		}
		if _, err := os.Stat(filepath.Join(p.folder, name)); err != nil {
			delete(next, name)
		} else if options.Prune && inInput(file.from) && slices.Contains(chosen, file.from.kind) {
			r.Fatalf("%s was not pruned", name)
		}
	}
	p.cooked = next
}

func (p *project) check(r *rapid.T) {
	for name, file := range p.cooked {
		if text, err := os.ReadFile(filepath.Join(p.folder, name)); string(text) != file.text {
			r.Fatalf("%s, of %v, holds %q, %v; want %q", name, file.from, text, err, file.text)
		}
	}
}
