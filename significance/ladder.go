package significance

import (
	"math"
	"math/bits"
	"slices"
)

// The kinds of budget.
const (
	detail = iota
	rate
	insets
	capsules
	kinds
)

// ladder is one budget. Rung 0 is the best, each rung has room for twice as many characters as
// the one above it, and the bottom one for all the rest.
type ladder struct {
	room, bottom int
	// Each bid is an amount's bits, inverted, over a character's index. They sort as plain
	// integers, highest amount first, since the bits of a positive float rise with it.
	bids []uint64
}

// newLadder returns one whose bottom rung is the first to be worse than the best by a factor.
func newLadder(room, factor int) ladder {
	return ladder{room: max(room, 0), bottom: min(bits.Len(uint(factor-1)), 30)}
}

// deal gives each character its rung. A bid is raised for each rung that its maker holds already.
func (l *ladder) deal(characters []*character, kind int, hysteresis float32) {
	l.bids = slices.Grow(l.bids[:0], len(characters))
	free := l.room
	for i, c := range characters {
		switch {
		case !c.competes(kind):
			c.rungs[kind] = l.bottom
		case c.Player:
			c.rungs[kind] = 0
			free--
		default:
			amount := c.score
			for range l.bottom - c.rungs[kind] {
				amount *= 1 + hysteresis
			}
			l.bids = append(l.bids, uint64(^math.Float32bits(amount))<<32|uint64(i))
		}
	}
	slices.Sort(l.bids)
	rung := 0
	for _, b := range l.bids {
		for free <= 0 && rung < l.bottom {
			rung++
			free = l.room << rung
		}
		characters[uint32(b)].rungs[kind] = rung
		free--
	}
}
