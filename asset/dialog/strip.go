package dialog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/internal/base/suggest"
	"github.com/keel/keel/internal/data/wav"
)

const linesKind = "character.lines"

// lineKeys are the keys of a character that are about its lines.
var lineKeys = []string{"line", "rate", "banks"}

// strip moves each character's lines to an object of their own.
func strip(p *cook.Package) error {
	var objects []*cook.Object
	for _, o := range p.Objects {
		if err := checkKeys(o); err != nil {
			return fmt.Errorf("%s %q: %w", o.Kind, o.Name, err)
		}
		if o.Kind == "character" && o.Fields["line"] != nil {
			lines := &cook.Object{Kind: linesKind, Name: o.Name, Fields: map[string]any{}}
			for _, key := range lineKeys {
				if value, ok := o.Fields[key]; ok {
					lines.Fields[key] = value
					delete(o.Fields, key)
				}
			}
			if objects = append(objects, lines); len(o.Fields) == 0 {
				continue
			}
		}
		objects = append(objects, o)
	}
	p.Objects = objects
	return nil
}

// checkKeys finds the slips that would pass for a game's own keys, or kinds.
func checkKeys(o *cook.Object) error {
	if (o.Kind == "line" || o.Kind == "lines") && spoken(o.Fields) {
		return fmt.Errorf("it belongs to nobody; write [[character.line]] or [[script.line]], not [[%s]]", o.Kind)
	}
	if o.Kind != "character" {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(o.Fields)) {
		if meant := meantKey(key, o.Fields[key]); meant != "" && meant != key {
			return fmt.Errorf("there is no key %q; did you mean %q?", key, meant)
		}
	}
	return nil
}

// meantKey goes by the value too, since spelling alone would refuse a game's life, race or rank.
func meantKey(key string, value any) string {
	key = strings.ToLower(key)
	for _, known := range lineKeys {
		if strings.TrimSuffix(key, "s") == strings.TrimSuffix(known, "s") {
			return known
		}
	}
	number, _ := value.(int64)
	near := ""
	if len(key) <= len("banks")+1 { // Not fire_rate.
		near = suggest.Name(key, lineKeys)
	}
	switch {
	case spoken(value):
		return "line"
	case number >= wav.MinRate && (near == "rate" || strings.HasPrefix(key, "sampl") && strings.HasSuffix(key, "rate")):
		return "rate"
	case number > 0 && near == "banks" && key[0] == 'b':
		return "banks"
	}
	return ""
}

// spoken reports whether a value is a line, or a list that holds one.
func spoken(value any) bool {
	if list, ok := value.([]any); ok {
		return slices.ContainsFunc(list, spoken)
	}
	table, _ := value.(map[string]any)
	return table["wav"] != nil && (table["event"] != nil || table["subtitle"] != nil || table["speaker"] != nil)
}
