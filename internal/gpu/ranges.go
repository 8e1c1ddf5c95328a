package gpu

import (
	"slices"
)

type span struct{ offset, size uint64 }

func (s span) end() uint64 { return s.offset + s.size }

// freeList holds the gaps in a block, in order, none empty and no two touching.
type freeList []span

// take cuts a span from the first gap that can hold it.
func (f *freeList) take(size, align uint64) (span, bool) {
	for i, gap := range *f {
		s := span{AlignUp(gap.offset, align), size}
		if s.end() > gap.end() {
			continue
		}
		rest := []span{{gap.offset, s.offset - gap.offset}, {s.end(), gap.end() - s.end()}}
		*f = slices.Replace(*f, i, i+1, slices.DeleteFunc(rest, func(r span) bool { return r.size == 0 })...)
		return s, true
	}
	return span{}, false
}

func (f *freeList) give(s span) {
	gaps := *f
	first, _ := slices.BinarySearchFunc(gaps, s.offset, func(gap span, offset uint64) int { return int(gap.offset - offset) })
	last := first
	if last < len(gaps) && gaps[last].offset == s.end() {
		s.size += gaps[last].size
		last++
	}
	if first > 0 && gaps[first-1].end() == s.offset {
		first--
		s = span{gaps[first].offset, gaps[first].size + s.size}
	}
	*f = slices.Replace(gaps, first, last, s)
}

// Ranges shares out the units of something that can grow, such as a buffer. Its zero value has none.
type Ranges struct {
	free freeList
	size int
}

// Size returns the number of units, taken or not.
func (r *Ranges) Size() int { return r.size }

// Resize changes the number of units, to no fewer than End.
func (r *Ranges) Resize(size int) {
	end := r.End()
	if end < r.size {
		r.free = r.free[:len(r.free)-1]
	}
	r.Give(end, size-end)
	r.size = size
}

// End returns one more than the last unit that is taken.
func (r *Ranges) End() int {
	if last := len(r.free) - 1; last >= 0 && int(r.free[last].end()) == r.size {
		return int(r.free[last].offset)
	}
	return r.size
}

// Take returns the first of count consecutive units, if there is such a gap.
func (r *Ranges) Take(count int) (first int, ok bool) {
	if count == 0 {
		return 0, true
	}
	s, ok := r.free.take(uint64(count), 1)
	return int(s.offset), ok
}

// Give returns units that were taken.
func (r *Ranges) Give(first, count int) {
	if count > 0 {
		r.free.give(span{uint64(first), uint64(count)})
	}
}
