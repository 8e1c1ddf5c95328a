package keel_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced  = regexp.MustCompile("(?ms)^(?:<!-- From (\\S+) -->\n)?```(\\w*)\n(.*?)^```")
	link    = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
)

func readText(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r", "")
}

func pages() []string {
	names, _ := filepath.Glob("docs/*.md")
	nested, _ := filepath.Glob("docs/*/*.md")
	names = append(names, nested...)
	for i := range names {
		names[i] = filepath.ToSlash(names[i])
	}
	return append(names, "README.md")
}

// A block is fenced code. One that is quoted from the source names its file in a comment above it.
type block struct {
	page, from, code string
	line             int
}

func blocks(t *testing.T, language string) (found []block) {
	for _, page := range pages() {
		text := readText(t, page)
		for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
			if m := fenced.FindStringSubmatch(text[at[0]:at[1]]); m[2] == language {
				found = append(found, block{page, m[1], m[3], 1 + strings.Count(text[:at[6]], "\n")})
			}
		}
	}
	if len(found) == 0 {
		t.Fatalf("the docs have no %s", language)
	}
	return found
}

// A fragment is checked as the body of a function in testdata/docs/context.go, and may leave a
// result unused. One that imports a package of the reader's can only be parsed.
func TestGoInTheDocsCompiles(t *testing.T) {
	publicPackages(t)
	context := readText(t, "testdata/docs/context.go")
	for _, b := range blocks(t, "go") {
		if b.from != "" {
			if !strings.Contains(readText(t, b.from), b.code) {
				t.Errorf("%s:%d: this is no longer in %s", b.page, b.line, b.from)
			}
			continue
		}
		code := fmt.Sprintf("\n//line %s:%d\n%s", b.page, b.line, b.code)
		source, onlyImports := context+"func _() {"+code+"}", strings.HasPrefix(b.code, "import _ ")
		if onlyImports {
			source = "package main" + code
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "context.go", source, parser.SkipObjectResolution)
		if err != nil {
			t.Error(err)
		}
		if err != nil || onlyImports {
			continue
		}
		config := types.Config{Importer: compiled, Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			if !e.Soft || !strings.Contains(e.Msg, "not used") {
				t.Error(err)
			}
		}}
		_, _ = config.Check("main", files, []*ast.File{file}, nil) // Error has heard of each.
	}
}

func TestCommandsInTheDocsExist(t *testing.T) {
	promised := "\n" + readText(t, "api/demo.txt") + readText(t, "api/cook.txt")
	command := regexp.MustCompile(`(?m)^\s*(?:\./keel\.sh |go run \./cmd/)?((?:demo|cook) \w+)([^#\n]*)`)
	flag := regexp.MustCompile(` --[\w-]+`)
	for _, b := range append(blocks(t, "sh"), blocks(t, "bash")...) {
		for _, m := range command.FindAllStringSubmatch(b.code, -1) {
			if !strings.Contains(promised, "\n"+m[1]+"\n") {
				t.Errorf("%s:%d: there is no %s", b.page, b.line, m[1])
			}
			for _, name := range flag.FindAllString(m[2], -1) {
				if !strings.Contains(promised, "\n"+m[1]+name+" ") {
					t.Errorf("%s:%d: %s has no%s", b.page, b.line, m[1], name)
				}
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, m := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhereAndTheREADMEListsEveryPage(t *testing.T) {
	for _, page := range append(pages(), "CHANGELOG.md") {
		if page != "README.md" && !strings.Contains(readText(t, "README.md"), "]("+page+")") {
			t.Errorf("README.md does not list %s", page)
		}
		for _, m := range link.FindAllStringSubmatch(fenced.ReplaceAllString(readText(t, page), ""), -1) {
			if strings.Contains(m[1], "://") {
				continue
			}
			target := page
			if m[1] != "" {
				target = path.Join(path.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if m[2] != "" && !slices.Contains(anchors(readText(t, target)), m[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, m[2])
			}
		}
	}
}

// Words are counted as wc does, so code and the bars of tables count too.
func TestTheManualIsShort(t *testing.T) {
	const most = 24_000
	words := 0
	for _, page := range append(pages(), "docs/windows.txt") {
		if text := readText(t, page); page != "README.md" && !strings.HasPrefix(text, "<!-- Generated ") {
			words += len(strings.Fields(text))
		}
	}
	if t.Logf("docs has %d written words", words); words > most {
		t.Errorf("that is over %d; move detail to doc comments", most)
	}
}

func TestTheCodeNamesPagesThatExist(t *testing.T) {
	mention, source := regexp.MustCompile(`\bdocs/[\w/-]+\.(md|txt)`), regexp.MustCompile(`\.(go|glsl|comp|frag|vert|sh|py|js|toml)$`)
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !source.MatchString(name) {
			return err
		}
		for _, page := range mention.FindAllString(readText(t, name), -1) {
			if _, err := os.Stat(page); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
