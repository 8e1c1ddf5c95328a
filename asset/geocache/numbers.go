package geocache

import (
	"encoding/binary"
	"fmt"
	"math"
)

// limiter counts what a file holds, so that the writer refuses what the reader would. It keeps the first error.
type limiter struct {
	totals map[string]int
	err    error
}

func (t *limiter) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
}

// count adds to the number of some things, and returns n, or 0 after an error.
func (t *limiter) count(things string, n, most int) int {
	if t.totals == nil {
		t.totals = map[string]int{}
	}
	if t.totals[things] += n; t.totals[things] > most {
		t.fail("it has over %d %s, which is the limit", most, things)
	}
	if t.err != nil {
		return 0
	}
	return n
}

// writer appends numbers as signed varints, which are short where a prediction was good.
type writer struct {
	data []byte
	limiter
}

func (w *writer) int(n int64)     { w.data = binary.AppendVarint(w.data, n) }
func (w *writer) float(x float32) { w.int(int64(math.Float32bits(x))) }

func (w *writer) bytes(data []byte) {
	w.int(int64(len(data)))
	w.data = append(w.data, data...)
}

// mostSteps keeps a rounded number, and any prediction from it, exact in a float64.
const mostSteps = 1 << 44

// round returns a number in steps.
func (w *writer) round(x float32, step float64) int64 {
	steps := math.Round(float64(x) / step)
	if !(math.Abs(steps) < mostSteps) {
		w.fail("it holds the number %g, which is out of range", x)
		return 0
	}
	return int64(steps)
}

// reader gives zeros after an error.
type reader struct {
	data []byte
	limiter
}

func (r *reader) int() int64 {
	n, size := binary.Varint(r.data)
	if size <= 0 {
		r.fail("it ends within a number")
	}
	if r.err != nil {
		return 0
	}
	r.data = r.data[size:]
	return n
}

func (r *reader) float() float32 { return math.Float32frombits(uint32(r.int())) }

// within checks that a number is from 0 to just under end.
func (r *reader) within(what string, n int64, end int) int {
	if n < 0 || n >= int64(end) {
		r.fail("%s is %d, of %d", what, n, end)
		return 0
	}
	return int(n)
}

// count reads the number of some things, of which each takes at least so many of the bytes that are left.
func (r *reader) count(things string, bytesEach, most int) int {
	n := r.int()
	if n < 0 || n > int64(len(r.data)/bytesEach) {
		r.fail("it has no room for %d %s", n, things)
		return 0
	}
	return r.limiter.count(things, int(n), most)
}

func (r *reader) bytes() (data []byte) {
	n := r.count("bytes", 1, mostBytes)
	data, r.data = r.data[:n], r.data[n:]
	return data
}

// steps reads what a prediction missed by, and returns the number.
func (r *reader) steps(predicted int64) int64 {
	n := predicted + r.int()
	if n <= -mostSteps || n >= mostSteps {
		r.fail("it holds a number that is out of range")
		return 0
	}
	return n
}
