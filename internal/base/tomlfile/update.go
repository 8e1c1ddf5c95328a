package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Update returns a text that decodes to want, and differs from the given one only where its values do. All
// other lines, and the comments on those that change, stay as they are. New keys follow the style of their neighbours.
func Update(text string, want Table) (string, error) {
	was, line, err := Decode(text)
	if err != nil {
		return "", fmt.Errorf("line %d: %w", line, err)
	}
	if Equal(was, want) {
		return text, nil
	}
	e := editor{text: text, newline: "\n"}
	if strings.HasSuffix(text[:lineEnd(text, 0)], "\r\n") {
		e.newline = "\r\n"
	}
	unfinished := text != "" && !strings.HasSuffix(text, "\n")
	if unfinished {
		e.text += e.newline
	}
	e.table(Locate(e.text), nil, was, want)
	updated := e.apply(span{0, len(e.text)})
	if unfinished {
		updated = strings.TrimSuffix(strings.TrimSuffix(updated, "\n"), "\r")
	}
	if !strings.HasPrefix(text, e.newline) {
		updated = strings.TrimPrefix(updated, e.newline)
	}
	if got, _, err := Decode(updated); err != nil || !Equal(got, want) {
		return "", errors.New("the change cannot be written in the file's layout")
	}
	return updated, nil
}

// editor gathers the splices that update a text.
type editor struct {
	text, newline string
	splices       []splice
}

type splice struct {
	span
	turn
	text string
}

// turn orders the splices that start at one offset.
type turn int

const (
	endOfSection turn = iota
	afterSection
	beforeSection
	replacing
)

func (e *editor) insert(at int, t turn, lines string) {
	e.splices = append(e.splices, splice{span{at, at}, t, strings.ReplaceAll(lines, "\n", e.newline)})
}

// insertBefore takes sections that start with a blank line.
func (e *editor) insertBefore(p *Place, sections string) {
	at := e.blankAbove(p.top)
	if at == p.top {
		sections += "\n"
	}
	e.insert(at, beforeSection, sections)
}

// blankAbove returns the start of the line above one, if that is blank, and else its own.
func (e *editor) blankAbove(line int) int {
	if above := lineStart(e.text, max(line-1, 0)); strings.TrimSpace(e.text[above:line]) == "" {
		return above
	}
	return line
}

func (e *editor) replace(s span, text string) {
	e.splices = append(e.splices, splice{s, replacing, text})
}

func (e *editor) removeLines(s span) {
	e.replace(span{lineStart(e.text, s.start), lineEnd(e.text, s.end-1)}, "")
}

// apply returns a part of the text, with the splices made.
func (e *editor) apply(part span) string {
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.start-b.start, int(a.turn-b.turn)) })
	var text strings.Builder
	done := part.start
	for _, s := range e.splices {
		text.WriteString(e.text[done:max(done, s.start)] + s.text)
		done = max(done, s.end)
	}
	return text.String() + e.text[done:part.end]
}

// table updates one that is a section, or is implied by the headers of others.
func (e *editor) table(p *Place, path []string, was, want Table) {
	var entries, sections string
	indent := ""
	for _, entry := range p.entries {
		if indent = e.text[lineStart(e.text, entry.start):entry.start]; lookUp(want, entry.path) == nil {
			e.removeLines(entry.span)
		} else {
			e.value(entry.value, lookUp(was, entry.path), lookUp(want, entry.path))
		}
	}
	eachMissing(p, nil, want, func(key []string, value any) {
		if len(key) == 1 && isSection(value) {
			sections += formatSections(under(path, key[0]), value)
		} else {
			entries += indent + formatEntry(key, value) + "\n"
		}
	})
	all := p.sections()
	switch {
	case p.form == implied && (entries != "" || len(want) == 0):
		e.insertBefore(all[0], "\n["+formatKey(path)+"]\n"+entries)
	case entries == "":
	case path != nil || p.entries != nil:
		e.insert(e.endOf(p), endOfSection, entries)
	case len(all) > 1:
		e.insert(all[1].top, endOfSection, entries+"\n")
	default:
		e.insert(len(e.text), endOfSection, entries)
	}
	e.sectionsUnder(p, path, was, want)
	if path == nil {
		e.insert(len(e.text), afterSection, sections)
	} else {
		e.insert(e.endOf(all[len(all)-1]), afterSection, sections)
	}
}

// endOf returns the end of a section's last entry, or else of its header.
func (e *editor) endOf(p *Place) int {
	if len(p.entries) == 0 {
		return p.end
	}
	return lineEnd(e.text, p.entries[len(p.entries)-1].end)
}

func lookUp(value any, path []string) any {
	for _, key := range path {
		t, _ := value.(Table)
		value = t[key]
	}
	return value
}

// holds reports whether a value can be written in a place's present form.
func (p *Place) holds(value any) bool {
	switch t, ok := value.(Table); p.form {
	case implied:
		return ok
	case dotted:
		return len(t) > 0
	case section:
		return isSection(value)
	case sectionList:
		return isSection(value) && !ok
	}
	return value != nil
}

// eachMissing visits the values of a table that have no place yet, with their dotted keys.
func eachMissing(p *Place, prefix []string, want Table, visit func(key []string, value any)) {
	for _, key := range orderedKeys(want) {
		if child := p.keys[key]; child == nil || !child.holds(want[key]) {
			visit(under(prefix, key), want[key])
		} else if child.form == dotted {
			eachMissing(child, under(prefix, key), want[key].(Table), visit)
		}
	}
}

// sectionsUnder updates those of a table's values that have headers.
func (e *editor) sectionsUnder(p *Place, path []string, was, want Table) {
	for _, key := range orderedKeys(was) {
		child, path := p.keys[key], under(path, key)
		wasTable, _ := was[key].(Table)
		wantTable, wantsTable := want[key].(Table)
		switch {
		case child.form > sectionList || Equal(was[key], want[key]):
		case !child.holds(want[key]):
			e.removeSections(child)
		case child.form == dotted:
			e.sectionsUnder(child, path, wasTable, wantTable)
		case wantsTable:
			e.table(child, path, wasTable, wantTable)
		case child.form == sectionList:
			e.sectionList(child.items, path, List(was[key]), List(want[key]))
		default: // A lone section becomes one of a list.
			open := child.start + strings.IndexByte(e.text[child.start:], '[')
			if slices.Contains(align(List(was[key]), List(want[key])), 0) {
				e.replace(span{open, open + len(header.FindString(e.text[open:]))}, "[["+formatKey(path)+"]]")
			}
			e.sectionList([]*Place{child}, path, List(was[key]), List(want[key]))
		}
	}
}

var header = regexp.MustCompile(`\A\[(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\]])*\]`)

func (e *editor) sectionList(items []*Place, path []string, was, want []any) {
	kept, last := map[int]bool{}, absent
	for i, from := range align(was, want) {
		switch {
		case from != absent:
			if kept[from], last = true, from; !Equal(was[from], want[i]) {
				e.table(items[from], path, was[from].(Table), want[i].(Table))
			}
		case last == absent:
			e.insertBefore(items[0], formatSections(path, want[i:i+1]))
		default:
			within := items[last].sections()
			e.insert(e.endOf(within[len(within)-1]), afterSection, formatSections(path, want[i:i+1]))
		}
	}
	for i, item := range items {
		if !kept[i] {
			e.removeSections(item)
		}
	}
}

// removeSections leaves the comments that have lines of their own.
func (e *editor) removeSections(p *Place) {
	for _, s := range p.sections() {
		e.removeLines(span{e.blankAbove(s.start), s.end})
		for _, entry := range s.entries {
			e.removeLines(entry.span)
		}
	}
}
