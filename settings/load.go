package settings

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/tomlfile"
)

// Load applies a TOML file of lines such as
//
//	quality = "medium"
//	bloom = false
//	min-scale = 0.7
//
// Quality applies first, wherever it stands. Settings that the file leaves out keep
// their values, and all do if Load returns an error.
func (s *Settings) Load(path string) error { return s.LoadFS(nil, path) }

// LoadFS is [Settings.Load] for a file in fsys. Nil means the operating system's files.
func (s *Settings) LoadFS(fsys fs.FS, path string) error {
	text, err := inputfile.ReadText(fsys, path, limits.TOMLBytes)
	if err != nil {
		return fmt.Errorf("%s: cannot read: %w", path, err)
	}
	loaded := *s
	if line, err := loaded.apply(text); err != nil {
		return fmt.Errorf("%s:%d: %w", path, line, err)
	}
	*s = loaded
	return nil
}

// An entry is one key of a file.
type entry struct {
	key   string
	value any
	line  int
}

// apply returns the line at fault with any error.
func (s *Settings) apply(text string) (line int, err error) {
	entries, line, err := decode(text)
	if err != nil {
		return line, err
	}
	lines := map[string]int{}
	for _, e := range entries {
		name := canonical(e.key)
		if first, seen := lines[name]; seen {
			return e.line, fmt.Errorf("%s is already set on line %d", name, first)
		}
		lines[name] = e.line
		if err := s.setEntry(e); err != nil {
			return e.line, err
		}
	}
	if line := max(lines[peakName], lines[paperWhiteName]); line > 0 {
		return line, s.validateNits()
	}
	return 0, nil
}

func (s *Settings) setEntry(e entry) error {
	switch e.value.(type) {
	case map[string]any:
		return fmt.Errorf("%q is a table, but settings are flat: write name = value, with no sections", e.key)
	case []any:
		if r, err := lookUp(e.key); err != nil || !r.isColor() {
			return fmt.Errorf("%q is a list, but a setting takes one value", e.key)
		}
	}
	return s.Set(e.key, fmt.Sprint(e.value))
}

// decode returns a file's entries in the order in which they apply.
func decode(text string) (entries []entry, line int, err error) {
	lines := strings.Split(text, "\n")
	values, line, err := tomlfile.Decode(text)
	if err != nil {
		return nil, line, explain(err, lines[line-1])
	}
	places := tomlfile.Locate(text)
	for key, value := range values {
		entries = append(entries, entry{key, value, places.Key(key).Line})
	}
	rank := func(e entry) int {
		if canonical(e.key) == qualityName {
			return e.line - len(lines)
		}
		return e.line
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.key, b.key)) })
	return entries, 0, nil
}

// explain words a syntax error in terms of the setting, where the line plainly names one.
func explain(syntax error, line string) error {
	line, _, _ = strings.Cut(line, "#")
	if key, value, ok := strings.Cut(line, "="); ok && !strings.Contains(key, ".") && !strings.ContainsAny(line, "\"'[{“”‘’\u00a0") {
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if err := new(Settings).Set(key, value); err != nil {
			return err
		}
		if toml.Unmarshal([]byte("value = "+value), new(any)) != nil {
			return fmt.Errorf("this value needs quotes in TOML: write %s = %q", key, value)
		}
	}
	return syntax
}
