package tomlfile

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Place is where a value is written, and those inside it. The TOML decoder reports neither.
type Place struct {
	// Line is the first that names it.
	Line int

	form  form
	keys  map[string]*Place
	items []*Place
	// A value's span is its text. A section's is its header's line, and top is where the comments above that start.
	span
	top int
	// entries are the keys and values that are written in a section, or between braces.
	entries []entry
}

// form is one of the ways in which TOML writes a value.
type form int

const (
	implied     form = iota // A table that only the headers of others name.
	dotted                  // A table that only dotted keys name.
	section                 // The top level too.
	sectionList             // [[name]]
	inlineTable
	array
	scalar
)

// span runs between two offsets of a text.
type span struct{ start, end int }

type entry struct {
	span
	path  []string
	value *Place
}

// Key returns the place of one of a table's keys, or else the table's own.
func (p *Place) Key(name string) *Place {
	if at, ok := p.keys[name]; ok {
		return at
	}
	return p
}

// Item returns the place of one of a list's items, or else the list's own.
func (p *Place) Item(i int) *Place {
	if i < len(p.items) {
		return p.items[i]
	}
	return p
}

// sections returns all those at and under p, in the order of the text.
func (p *Place) sections() (all []*Place) {
	if p.form == section {
		all = append(all, p)
	}
	if p.form <= sectionList {
		for _, child := range p.keys {
			all = append(all, child.sections()...)
		}
		for _, child := range p.items {
			all = append(all, child.sections()...)
		}
	}
	slices.SortFunc(all, func(a, b *Place) int { return a.end - b.end })
	return all
}

// Locate returns the places of valid TOML.
func Locate(text string) *Place {
	l := locator{text: text}
	for i := range len(text) {
		if text[i] == '\n' {
			l.breaks = append(l.breaks, i)
		}
	}
	root := &Place{Line: 1, form: section}
	current, done := root, 0
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		e := parser.Expression()
		if e.Kind == unstable.KeyValue {
			done = lineEnd(text, l.addEntry(current, e))
			continue
		}
		list, _, key := l.addKey(root, e, implied)
		if current = list; e.Kind == unstable.ArrayTable {
			current = &Place{Line: l.line(key.start)}
			list.form, list.items = sectionList, append(list.items, current)
		}
		current.form, current.span = section, span{lineStart(text, key.start), lineEnd(text, key.end)}
		current.top, done = commentsAbove(text, current.start, done), current.end
	}
	return root
}

type locator struct {
	text   string
	breaks []int
}

func (l locator) line(offset int) int {
	before, _ := slices.BinarySearch(l.breaks, offset)
	return before + 1
}

// addKey follows a dotted key down from p, and makes the places that are missing.
func (l locator) addKey(p *Place, n *unstable.Node, missing form) (_ *Place, path []string, whole span) {
	for key := n.Key(); key.Next(); {
		if p.form == sectionList {
			p = p.items[len(p.items)-1]
		}
		name, at := string(key.Node().Data), rawSpan(key.Node())
		if path, whole.end = append(path, name), at.end; len(path) == 1 {
			whole.start = at.start
		}
		if p.keys == nil {
			p.keys = map[string]*Place{}
		}
		if p.keys[name] == nil {
			p.keys[name] = &Place{Line: l.line(at.start), form: missing}
		}
		p = p.keys[name]
	}
	return p, path, whole
}

func (l locator) addEntry(table *Place, n *unstable.Node) (end int) {
	p, path, key := l.addKey(table, n, dotted)
	end = l.addValue(p, n.Value(), key.end)
	table.entries = append(table.entries, entry{span{key.start, end}, path, p})
	return end
}

// addValue places the first value after an offset. The parser gives no span for a list or an inline table.
func (l locator) addValue(p *Place, n *unstable.Node, after int) (end int) {
	p.start = l.skipPunctuation(after)
	switch end = p.start + 1; n.Kind {
	case unstable.InlineTable:
		p.form = inlineTable
		for children := n.Children(); children.Next(); {
			end = l.addEntry(p, children.Node())
		}
	case unstable.Array:
		p.form = array
		for children := n.Children(); children.Next(); {
			item := &Place{Line: l.line(l.skipPunctuation(end))}
			p.items, end = append(p.items, item), l.addValue(item, children.Node(), end)
		}
	default:
		p.form, p.end = scalar, rawSpan(n).end
		return p.end
	}
	p.end = l.skipPunctuation(end) + 1
	return p.end
}

// skipPunctuation passes all that may stand between a key and its value, or between two values.
func (l locator) skipPunctuation(offset int) int {
	for {
		offset = len(l.text) - len(strings.TrimLeft(l.text[offset:], " \t\r\n,="))
		if !strings.HasPrefix(l.text[offset:], "#") {
			return offset
		}
		offset = lineEnd(l.text, offset)
	}
}

func rawSpan(n *unstable.Node) span { return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd is after the line break.
func lineEnd(text string, offset int) int {
	_, rest, _ := strings.Cut(text[offset:], "\n")
	return len(text) - len(rest)
}

// commentsAbove returns the start of the comments that lie right above a line, and not before an offset.
func commentsAbove(text string, line, least int) int {
	for line > least {
		above := lineStart(text, line-1)
		if !strings.HasPrefix(strings.TrimSpace(text[above:line]), "#") {
			break
		}
		line = above
	}
	return line
}
