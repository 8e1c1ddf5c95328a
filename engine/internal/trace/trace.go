// Package trace writes Chrome's trace events, as JSON that Perfetto opens.
//
// Everything in it is safe from any goroutine, and does nothing to nil. An event whose name has
// been seen before allocates nothing.
package trace

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/keel/keel/internal/base/vecmath"
)

// File is a trace that is being written. Viewers accept one that was cut short.
type File struct {
	mutex  sync.Mutex
	out    *bufio.Writer // Nil once closed.
	origin time.Time
	ids    int
	quoted map[string][]byte
	event  []byte
}

// New starts a trace, whose times count from now.
func New(w io.Writer) *File {
	f := &File{out: bufio.NewWriterSize(w, 64<<10), origin: time.Now(), quoted: map[string][]byte{}}
	f.event = append(f.event, `[{"ph":"M","name":"process_name","pid":1,"tid":1,"args":{"name":"Keel"}}`...)
	f.ids = 1
	f.write()
	return f
}

// Close ends the trace, and returns the first error in writing it. Later events are dropped.
func (f *File) Close() error {
	if f == nil {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	out := f.out
	if out == nil {
		return nil
	}
	f.event = append(f.event[:0], "\n]\n"...)
	f.write()
	f.out = nil
	return out.Flush()
}

func (f *File) write() {
	if f.out != nil {
		_, _ = f.out.Write(f.event) // It keeps the error for Flush.
	}
}

// begin starts an event, and leaves its object open.
func (f *File) begin(phase, name string, track int) {
	f.event = append(append(append(f.event[:0], ",\n{\"ph\":\""...), phase...), `","name":`...)
	f.text(name)
	f.number(`,"pid":1,"tid":`, float64(track), 0)
}

func (f *File) text(s string) {
	const remembered = 4096 // Bounds the memory of names that never repeat.
	quoted, ok := f.quoted[s]
	if !ok {
		if quoted, _ = json.Marshal(s); len(f.quoted) < remembered {
			f.quoted[s] = quoted
		}
	}
	f.event = append(f.event, quoted...)
}

func (f *File) number(prefix string, x float64, decimals int) {
	f.event = strconv.AppendFloat(append(f.event, prefix...), x, 'f', decimals, 64)
}

func (f *File) micros(prefix string, d time.Duration) { f.number(prefix, float64(d)/1e3, 3) }

func (f *File) end(suffix string) {
	f.event = append(f.event, suffix...)
	f.write()
}

// Count notes the value that a counter has from a time on.
func (f *File) Count(name string, at time.Time, value float64) {
	if f == nil || !vecmath.Finite(value) {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.begin("C", name, 1)
	f.micros(`,"ts":`, max(at.Sub(f.origin), 0))
	f.number(`,"args":{"value":`, value, 4)
	f.end("}}")
}

// Track is a row of spans, which must nest or follow one another.
type Track struct {
	file *File
	name string
	id   int           // Zero until its first span.
	free time.Duration // When its latest span ends.
}

// Track returns a new row, which shows once it has a span.
func (f *File) Track(name string) *Track {
	if f == nil {
		return nil
	}
	return &Track{file: f, name: name}
}

// Since adds a span that ends now. It belongs to a frame, unless that is 0.
func (t *Track) Since(name string, start time.Time, frame int) {
	if t != nil {
		end := time.Now()
		t.file.mutex.Lock()
		defer t.file.mutex.Unlock()
		t.span(name, start.Sub(t.file.origin), end.Sub(t.file.origin), frame)
	}
}

// Next adds a span that follows all the others, and trims it if its clock says otherwise.
func (t *Track) Next(name string, start, end time.Time, frame int) {
	if t != nil {
		t.file.mutex.Lock()
		defer t.file.mutex.Unlock()
		t.span(name, max(start.Sub(t.file.origin), t.free), end.Sub(t.file.origin), frame)
	}
}

func (t *Track) span(name string, start, end time.Duration, frame int) {
	f := t.file
	if t.id == 0 {
		f.ids++
		t.id = f.ids
		f.begin("M", "thread_name", t.id)
		f.event = append(f.event, `,"args":{"name":`...)
		f.text(t.name)
		f.end("}}")
	}
	start = max(start, 0)
	end = max(end, start)
	t.free = max(t.free, end)
	f.begin("X", name, t.id)
	f.micros(`,"ts":`, start)
	f.micros(`,"dur":`, end-start)
	if frame != 0 {
		f.number(`,"args":{"frame":`, float64(frame), 0)
		f.event = append(f.event, '}')
	}
	f.end("}")
}

// Lanes are as many rows as it takes to hold spans that overlap in any way.
type Lanes struct {
	file   *File
	name   string
	tracks []*Track
}

// Lanes returns a new set of rows.
func (f *File) Lanes(name string) *Lanes {
	if f == nil {
		return nil
	}
	return &Lanes{file: f, name: name}
}

// Since adds a span that ends now, to the first row that has room for it.
func (l *Lanes) Since(name string, start time.Time) {
	if l == nil {
		return
	}
	f := l.file
	from, to := max(start.Sub(f.origin), 0), time.Since(f.origin)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, t := range l.tracks {
		if t.free <= from {
			t.span(name, from, to, 0)
			return
		}
	}
	t := f.Track(l.name)
	l.tracks = append(l.tracks, t)
	t.span(name, from, to, 0)
}
