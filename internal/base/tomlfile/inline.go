package tomlfile

import (
	"regexp"
	"slices"
	"strings"
)

// value updates one that follows a key, or is in a list.
func (e *editor) value(p *Place, was, want any) {
	wantTable, wantsTable := want.(Table)
	wantList, wantsList := want.([]any)
	var spans []span
	var members []member
	switch {
	case Equal(was, want):
		return
	case p.form == inlineTable && wantsTable:
		for i, entry := range p.entries {
			if spans = append(spans, entry.span); lookUp(want, entry.path) != nil {
				members = append(members, member{i, e.updated(entry.span, entry.value, lookUp(was, entry.path), lookUp(want, entry.path))})
			}
		}
		eachMissing(p, nil, wantTable, func(key []string, value any) { members = append(members, member{absent, formatEntry(key, value)}) })
	case p.form == array && wantsList:
		for _, item := range p.items {
			spans = append(spans, item.span)
		}
		for i, from := range align(List(was), wantList) {
			if len(wantList) == len(spans) && !isSection(want) { // As for a vector, whose numbers keep their places.
				from = i
			}
			if members = append(members, member{from, formatValue(wantList[i])}); from != absent {
				members[i].text = e.updated(spans[from], p.items[from], List(was)[from], wantList[i])
			}
		}
	}
	if len(spans) == 0 || len(members) == 0 && !strings.Contains(e.text[p.start:p.end], "#") {
		e.replace(p.span, formatValue(want))
	} else {
		e.replaceMembers(p.span, spans, members)
	}
}

// updated returns a part of the text in which one value is updated.
func (e *editor) updated(part span, p *Place, was, want any) string {
	inner := editor{text: e.text, newline: e.newline}
	inner.value(p, was, want)
	return inner.apply(part)
}

// member is an item of a list or an entry of an inline table, with the index that it had, or absent.
type member struct {
	from int
	text string
}

var commentOrComma = regexp.MustCompile(`#[^\n]*|,`)

// gap is what stands between two members: the rest of the first's line, and what leads to the second.
type gap struct {
	tail, lead string
	comma      bool
}

func (e *editor) gap(s span) (g gap) {
	text := commentOrComma.ReplaceAllStringFunc(e.text[s.start:s.end], func(found string) string {
		g.comma = g.comma || found == ","
		return strings.TrimPrefix(found, ",")
	})
	end := lineEnd(text, 0)
	g.tail, g.lead = text[:end], text[end:]
	return g
}

// replaceMembers gives a list or an inline table other members. Each that stays keeps its indent and its comment.
func (e *editor) replaceMembers(whole span, old []span, members []member) {
	if len(old) == len(members) && !slices.ContainsFunc(members, func(m member) bool { return m.from == absent }) {
		for i, m := range members {
			e.replace(old[i], m.text)
		}
		return
	}
	gaps, after := make([]gap, 0, len(old)+1), whole.start+1
	for _, s := range append(slices.Clip(old), span{whole.end - 1, whole.end}) {
		gaps, after = append(gaps, e.gap(span{after, s.start})), s.end
	}
	closing, lead := gaps[len(old)], gaps[len(old)-1].lead
	indent, separator := lead[lineStart(lead, len(lead)):], " "
	if strings.HasSuffix(gaps[len(old)-1].tail, "\n") {
		separator = e.newline
	}
	text, passed := gaps[0].tail, 0
	keepComments := func(until int) {
		for ; passed < until; passed++ {
			text += gaps[passed].lead[:lineStart(gaps[passed].lead, len(gaps[passed].lead))]
		}
	}
	for i, m := range members {
		last, before, tail := i == len(members)-1, indent, separator
		if m.from != absent {
			keepComments(m.from)
			if before, passed = gaps[m.from].lead, m.from+1; strings.HasSuffix(gaps[passed].tail, "\n") || passed < len(old) {
				tail = gaps[passed].tail
			}
		}
		if !last || closing.comma {
			m.text += ","
		}
		if last && !strings.Contains(tail, "#") && !strings.Contains(closing.tail, "#") {
			tail = closing.tail
		}
		text += before + m.text + tail
	}
	if keepComments(len(old)); strings.Contains(closing.lead, "#") && !strings.HasSuffix(text, "\n") {
		text += e.newline
	}
	e.replace(span{whole.start + 1, whole.end - 1}, text+closing.lead)
}
