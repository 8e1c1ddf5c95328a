package gpu

import (
	"math"
	"slices"
	"testing"
)

func TestTimestampsSurviveTheClockWrapping(t *testing.T) {
	for _, c := range []struct {
		a, b uint64
		bits uint32
		want int64
	}{
		{100, 130, 64, 30},
		{130, 100, 64, -30}, // The other queue may start first.
		{math.MaxUint64 - 9, 20, 64, 30},
		{1<<36 - 10, 20, 36, 30},
		{20, 1<<36 - 10, 36, -30},
		{0, 1 << 34, 36, 1 << 34},
	} {
		if got := ticksBetween(c.a, c.b, c.bits); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestTimesAreThoseOfTheLatestWorkInOrder(t *testing.T) {
	d := openDevice(t)
	r := must(d.NewRecorder(4))(t)
	defer r.Close()
	for _, stamps := range []int{4, 0, 2} {
		succeed(t, r.Reset())
		c := must(r.Begin(Graphics))(t)
		for want := range stamps {
			if got := c.Timestamp(); got != want {
				t.Errorf("timestamp %d has the index %d", want, got)
			}
		}
		must(r.Submit(c, 0))(t)
		succeed(t, r.Wait())
		if times := must(r.Times())(t); len(times) != stamps || !slices.IsSorted(times) || stamps > 0 && times[0] != 0 {
			t.Errorf("%d timestamps give %v", stamps, times)
		}
	}
}
