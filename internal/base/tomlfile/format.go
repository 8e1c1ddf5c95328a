package tomlfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// orderedKeys puts those first that say what a table is.
func orderedKeys(t Table) []string {
	rank := func(key string) int { return -slices.Index([]string{"type", "occurrence", "name", "base"}, key) }
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
}

// isSection reports whether a value is best written under headers: a table, or a list of them.
func isSection(value any) bool {
	items := List(value)
	return len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool { return !isTable(item) })
}

func isTable(value any) bool {
	_, ok := value.(Table)
	return ok
}

// formatSections writes a value for which isSection holds. A blank line goes before each header.
func formatSections(path []string, value any) string {
	var text strings.Builder
	for _, item := range List(value) {
		var entries, below string
		t, _ := item.(Table)
		for _, key := range orderedKeys(t) {
			if isSection(t[key]) {
				below += formatSections(under(path, key), t[key])
			} else {
				entries += formatEntry([]string{key}, t[key]) + "\n"
			}
		}
		if !isTable(value) {
			text.WriteString("\n[[" + formatKey(path) + "]]\n")
		} else if entries != "" || below == "" {
			text.WriteString("\n[" + formatKey(path) + "]\n")
		}
		text.WriteString(entries + below)
	}
	return text.String()
}

func under(path []string, key string) []string { return append(slices.Clip(path), key) }

func formatEntry(path []string, value any) string {
	return formatKey(path) + " = " + formatValue(value)
}

var bareKey = regexp.MustCompile(`\A[\w-]+\z`)

func formatKey(path []string) string {
	parts := slices.Clone(path)
	for i, key := range parts {
		if !bareKey.MatchString(key) {
			parts[i] = quote(key)
		}
	}
	return strings.Join(parts, ".")
}

// formatValue writes a value on one line. Equal values have equal texts.
func formatValue(value any) string {
	var parts []string
	switch v := value.(type) {
	case string:
		return quote(v)
	case float64:
		if size := math.Abs(v); v == 0 || size >= 1e-6 && size < 1e15 {
			return strconv.FormatFloat(cmp.Or(v, 0), 'f', -1, 64) // Not -0.
		}
		return strings.ToLower(strconv.FormatFloat(v, 'e', -1, 64))
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case []any:
		for _, item := range v {
			parts = append(parts, formatValue(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Table:
		for _, key := range orderedKeys(v) {
			parts = append(parts, formatEntry([]string{key}, v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

// quote is not that of package strconv, since TOML lacks some of Go's escapes.
func quote(s string) string {
	var text strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			text.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&text, `\u%04X`, r)
		default:
			text.WriteRune(r)
		}
	}
	return `"` + text.String() + `"`
}
