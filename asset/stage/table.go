package stage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/suggest"
	"github.com/keel/keel/internal/base/tomlfile"
)

// lineError is an error on a line of the stage, worded to follow the file's name and a colon.
type lineError struct {
	line  int
	cause error
}

func (f *lineError) Error() string { return fmt.Sprintf("%d: %v", f.line, f.cause) }
func (f *lineError) Unwrap() error { return f.cause }

// table is a section being read. The keys that it is asked for are the ones that it knows.
// A getter that meets a wrong value notes that and returns its fallback, so that readers need
// not check each step; firstError tells the outcome.
type table struct {
	kind     string // Such as "model". The top level has none.
	values   map[string]any
	place    *tomlfile.Place
	known    []string
	errors   []*lineError
	children []*table
}

func (t *table) get(key string) (value any, given bool) {
	if !slices.Contains(t.known, key) {
		t.known = append(t.known, key)
	}
	value, given = t.values[key]
	return value, given
}

func (t *table) has(key string) bool {
	_, given := t.get(key)
	return given
}

// errorAt returns an error on a key's line, or on the section's if the key is absent.
func (t *table) errorAt(key string, cause error) *lineError {
	if t.kind != "" {
		cause = fmt.Errorf("%s: %w", t.kind, cause)
	}
	return &lineError{t.place.Key(key).Line, cause}
}

// blame is errorAt for the outcome of a step, which may be nil.
func (t *table) blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return t.errorAt(key, err)
}

func (t *table) fail(key, format string, args ...any) {
	t.errors = append(t.errors, t.errorAt(key, fmt.Errorf(format, args...)))
}

// refuse notes that a key's value is not among what it takes.
func (t *table) refuse(key, takes string) {
	t.fail(key, "%s is %s; it takes %s", key, describe(t.values[key]), takes)
}

func (t *table) require(keys ...string) {
	for _, key := range keys {
		if !t.has(key) {
			t.fail(key, "%s is missing", key)
		}
	}
}

// onlyIf refuses keys that would have no effect unless a condition, worded as need, holds.
func (t *table) onlyIf(holds bool, need string, keys ...string) {
	for _, key := range keys {
		if t.has(key) && !holds {
			t.fail(key, "%s needs %s", key, need)
		}
	}
}

// oneOf returns which of some alternative keys is given. Exactly one must be.
func (t *table) oneOf(keys ...string) string {
	given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !t.has(key) })
	if len(given) == 0 {
		t.fail("", "it needs %s", suggest.Either("%s", keys))
		return ""
	}
	if len(given) > 1 {
		t.fail(given[1], "it has both %s and %s; keep one", given[0], given[1])
	}
	return given[0]
}

// section returns the one table under key, or nil.
func (t *table) section(key string) *table {
	value, given := t.get(key)
	values, ok := value.(map[string]any)
	if !ok {
		if given {
			t.fail(key, "%s is one section: write [%s], and its keys below", key, t.within(key))
		}
		return nil
	}
	return t.child(key, values, t.place.Key(key))
}

// sections returns the list of tables under key. A lone table counts as a list of one.
func (t *table) sections(key string) (tables []*table) {
	value, _ := t.get(key)
	for i, item := range tomlfile.List(value) {
		values, ok := item.(map[string]any)
		if !ok {
			t.fail(key, "each %s is a section: write [[%s]], and its keys below", key, t.within(key))
			return nil
		}
		tables = append(tables, t.child(key, values, t.place.Key(key).Item(i)))
	}
	return tables
}

// within returns the full name of a section under key, such as sequence.shot.
func (t *table) within(key string) string { return strings.TrimPrefix(t.kind+"."+key, ".") }

// subtree returns the table's sections at any depth, and then the table.
func (t *table) subtree() (all []*table) {
	for _, child := range t.children {
		all = append(all, child.subtree()...)
	}
	return append(all, t)
}

func (t *table) child(key string, values map[string]any, at *tomlfile.Place) *table {
	child := &table{kind: t.within(key), values: values, place: at}
	t.children = append(t.children, child)
	return child
}

// firstError returns the earliest error in the table and its sections. A wrong key goes before
// any other, which it may well have caused.
func (t *table) firstError() error {
	var wrongKeys, others []*lineError
	for _, section := range t.subtree() {
		others = append(others, section.errors...)
		unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(section.values)), func(key string) bool { return slices.Contains(section.known, key) })
		if len(unknown) > 0 {
			key := slices.MinFunc(unknown, func(a, b string) int { return cmp.Compare(section.place.Key(a).Line, section.place.Key(b).Line) })
			wrongKeys = append(wrongKeys, section.errorAt(key, fmt.Errorf("there is no key %.60q; %s", key, didYouMean(key, section.known))))
		}
	}
	for _, faults := range [...][]*lineError{wrongKeys, others} {
		if len(faults) > 0 {
			return slices.MinFunc(faults, func(a, b *lineError) int { return cmp.Compare(a.line, b.line) })
		}
	}
	return nil
}

// didYouMean offers the name that word is a slip for, or else all of them, the nearest first.
func didYouMean(word string, names []string) string {
	if guess := suggest.Name(word, names); guess != "" {
		return fmt.Sprintf("did you mean %q?", guess)
	}
	return "use " + suggest.Either("%s", suggest.Sorted(word, names))
}

// listNearest words the few of a model's names that are most like word.
func listNearest(word string, names []string) string {
	const shown = 5
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
	if len(names) == 0 {
		return "none has a name"
	}
	names = suggest.Sorted(word, names)
	if i := slices.Index(names, suggest.Name(word, names)); i > 0 { // It may be a small part of a long name.
		names = slices.Concat(names[i:i+1], names[:i], names[i+1:])
	}
	return "did you mean " + suggest.Either("%.60q", names[:min(len(names), shown)]) + "?"
}
