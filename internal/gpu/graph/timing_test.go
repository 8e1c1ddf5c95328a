package graph

import "testing"

func TestBusyCountsOverlapOnce(t *testing.T) {
	fixed := func(start, end float64) Timing { return Timing{Start: start, End: end} }
	dynamic := func(start, end float64) Timing { return Timing{Start: start, End: end, DynamicWidth: true} }
	for _, c := range []struct {
		name         string
		timings      []Timing
		total, fixed float64
	}{
		{"nothing", nil, 0, 0},
		{"one after another", []Timing{fixed(0, 1), dynamic(1, 4)}, 4, 1},
		{"an idle gap", []Timing{dynamic(0, 1), fixed(5, 7)}, 3, 2},
		{"a partial overlap", []Timing{fixed(0, 3), dynamic(2, 5)}, 5, 3},
		{"two hidden by a third", []Timing{dynamic(0, 10), fixed(1, 2), fixed(3, 5), dynamic(9, 11)}, 11, 3},
		{"fixed work on both queues", []Timing{fixed(0, 4), fixed(1, 2), fixed(3, 6)}, 6, 6},
	} {
		if total, fixed := Busy(c.timings); total != c.total || fixed != c.fixed {
			t.Errorf("%s: %v of which %v fixed, want %v and %v", c.name, total, fixed, c.total, c.fixed)
		}
	}
}
