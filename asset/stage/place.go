package stage

import (
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// place is the line of a value, and of those inside it. The TOML decoder reports neither.
type place struct {
	line  int
	keys  map[string]*place
	items []*place
}

// key returns the place of one of a table's keys, or else the table's own.
func (p *place) key(name string) *place {
	if at, ok := p.keys[name]; ok {
		return at
	}
	return p
}

// item returns the place of one of a list's items, or else the list's own.
func (p *place) item(i int) *place {
	if i < len(p.items) {
		return p.items[i]
	}
	return p
}

// locate returns the places of valid TOML.
func locate(text []byte) *place {
	var breaks lineBreaks
	for i, c := range text {
		if c == '\n' {
			breaks = append(breaks, uint32(i))
		}
	}
	root := &place{line: 1}
	section := root
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			breaks.addValue(breaks.addKey(section, e), e.Value())
		case unstable.Table:
			section = breaks.addKey(root, e)
		case unstable.ArrayTable:
			list, key := breaks.addKey(root, e), e.Key()
			key.Next()
			section = &place{line: breaks.line(key.Node())}
			list.items = append(list.items, section)
		}
	}
	return root
}

// lineBreaks holds the offset of each.
type lineBreaks []uint32

func (b lineBreaks) line(n *unstable.Node) int {
	before, _ := slices.BinarySearch(b, n.Raw.Offset)
	return before + 1
}

// addKey follows a dotted key down from p, and makes the places that are missing.
func (b lineBreaks) addKey(p *place, n *unstable.Node) *place {
	for key := n.Key(); key.Next(); {
		p = p.item(max(len(p.items)-1, 0)) // A key goes on through a list's latest table.
		if p.keys == nil {
			p.keys = map[string]*place{}
		}
		name := string(key.Node().Data)
		if p.keys[name] == nil {
			p.keys[name] = &place{line: b.line(key.Node())}
		}
		p = p.keys[name]
	}
	return p
}

// addValue finds the tables that are written inline.
func (b lineBreaks) addValue(p *place, value *unstable.Node) {
	for children := value.Children(); children.Next(); {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			b.addValue(b.addKey(p, child), child.Value())
		case unstable.InlineTable:
			item := &place{line: b.line(child)}
			p.items = append(p.items, item)
			b.addValue(item, child)
		}
	}
}
