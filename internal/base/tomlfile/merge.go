package tomlfile

import (
	"fmt"
	"maps"
	"slices"
)

// Table is a decoded table. Its values are tables, lists as []any, and scalars. None is nil.
type Table = map[string]any

// Equal reports whether two decoded values say the same. A whole number equals its decimal.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Table:
		b, ok := b.(Table)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	}
	switch b.(type) {
	case Table, []any:
		return false
	}
	return a == b || formatValue(a) == formatValue(b)
}

// Merge returns a table with the changes that two others made to a base. Where they disagree it takes
// the winner's value, and names the place in conflicts. The result shares its parts with them.
func Merge(base, winner, loser Table) (merged Table, conflicts []string) {
	var m merger
	merged, _ = m.value("", base, winner, loser).(Table)
	slices.Sort(m.conflicts)
	return merged, m.conflicts
}

type merger struct{ conflicts []string }

// value takes and returns nil for one that is absent.
func (m *merger) value(where string, base, winner, loser any) any {
	switch {
	case Equal(base, winner):
		return loser
	case Equal(base, loser) || Equal(winner, loser):
		return winner
	case isTable(winner) && isTable(loser):
		b, _ := base.(Table)
		return m.table(where, b, winner.(Table), loser.(Table))
	case !isTable(base) && (winner == nil || isSection(winner)) && (loser == nil || isSection(loser)), isSection(winner) && isSection(loser):
		if list := m.list(where, List(base), List(winner), List(loser)); list != nil {
			return list
		}
		return nil
	}
	m.conflicts = append(m.conflicts, where[1:])
	return winner
}

func (m *merger) table(where string, base, winner, loser Table) Table {
	merged := Table{}
	maps.Copy(merged, winner)
	maps.Copy(merged, loser)
	for key := range merged {
		if merged[key] = m.value(where+" "+key, base[key], winner[key], loser[key]); merged[key] == nil {
			delete(merged, key)
		}
	}
	return merged
}

// list keeps the loser's order, and puts the winner's new items last.
func (m *merger) list(where string, base, winner, loser []any) (merged []any) {
	type versions struct{ base, winner, loser any }
	var all []*versions
	ofBase, added := map[int]*versions{}, map[string]*versions{}
	for i, from := range align(base, loser) {
		v := &versions{loser: loser[i]}
		if all = append(all, v); from == absent {
			added[identity(loser[i])] = v
		} else {
			v.base, ofBase[from] = base[from], v
		}
	}
	for i, from := range align(base, winner) {
		v := ofBase[from]
		if from == absent {
			v = added[identity(winner[i])]
		}
		if v == nil {
			v = new(versions)
			if all = append(all, v); from != absent {
				v.base = base[from]
			}
		}
		v.winner = winner[i]
	}
	for i, v := range all {
		label := fmt.Sprint(i + 1)
		for _, version := range [...]any{v.loser, v.winner} {
			if name, ok := nameOf(version); ok {
				label = name
			}
		}
		if item := m.value(where+" "+label, v.base, v.winner, v.loser); item != nil {
			merged = append(merged, item)
		}
	}
	return merged
}

func nameOf(item any) (string, bool) {
	t, _ := item.(Table)
	return formatValue(t["name"]), t["name"] != nil
}

// identity is what stays when an item of a list is edited: a table's name, if it has one.
func identity(item any) string {
	if name, ok := nameOf(item); ok {
		return fmt.Sprint("name ", name, item.(Table)["occurrence"])
	}
	return formatValue(item)
}

const absent = -1

// align returns, for each item of a list, the one of an earlier version that it continues, or absent. They rise.
func align(was, now []any) []int {
	places := map[string][]int{}
	for i, item := range was {
		places[identity(item)] = append(places[identity(item)], i)
	}
	from, next, gap := make([]int, len(now)), 0, 0
	for i, item := range now {
		candidates := places[identity(item)]
		if k, _ := slices.BinarySearch(candidates, next); k < len(candidates) {
			alignGap(from[gap:i], was[:candidates[k]], next, now[gap:i])
			from[i], next, gap = candidates[k], candidates[k]+1, i+1
		}
	}
	alignGap(from[gap:], was, next, now[gap:])
	return from
}

// alignGap pairs items that have changed with the most alike of was, from next on.
func alignGap(from []int, was []any, next int, now []any) {
	const farthest = 16 // So that the time stays in proportion to the lists.
	for i, item := range now {
		from[i] = absent
		best, spare := -1, max(len(was)-next-len(now[i:]), 0)
		for k := next; k < len(was) && k <= next+min(spare, farthest); k++ {
			if score := likeness(was[k], item); score > best {
				from[i], best = k, score
			}
		}
		next = max(next, from[i]+1)
	}
}

// likeness counts the values that two items share. It is negative if they have two names, and little in common.
func likeness(a, b any) (shared int) {
	x, _ := a.(Table)
	y, _ := b.(Table)
	for key, value := range x {
		if Equal(value, y[key]) {
			shared++
		}
	}
	if x["name"] != nil && y["name"] != nil && 2*shared < len(x) {
		return -1
	}
	return shared
}
