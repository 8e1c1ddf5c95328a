package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type event struct {
	Ph, Name string
	Tid      int
	Ts, Dur  float64
	Args     map[string]any
}

func record(t *testing.T, write func(*File)) (events []event) {
	var out bytes.Buffer
	f := New(&out)
	write(f)
	if err := errors.Join(f.Close(), f.Close()); err != nil {
		t.Fatal(err)
	}
	f.Track("late").Since("dropped", time.Now(), 0)
	if err := json.Unmarshal(out.Bytes(), &events); err != nil {
		t.Fatalf("%v in %s", err, out.Bytes())
	}
	return events[1:]
}

func TestSpansFollowOneAnother(t *testing.T) {
	got := record(t, func(f *File) {
		at := f.origin.Add
		f.Track("unused")
		queue := f.Track("queue")
		queue.Next("a \"quoted\"\x00 name", at(-5), at(2500), 7)
		queue.Next("early", at(2000), at(4000), 0)
		f.Count("scale", at(1000), 0.75)
		f.Count("scale", at(2000), math.NaN())
	})
	want := []event{
		{"M", "thread_name", 2, 0, 0, map[string]any{"name": "queue"}},
		{"X", "a \"quoted\"\x00 name", 2, 0, 2.5, map[string]any{"frame": 7.0}},
		{"X", "early", 2, 2.5, 1.5, nil},
		{"C", "scale", 1, 1, 0, map[string]any{"value": 0.75}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSpansThatOverlapTakeDifferentLanes(t *testing.T) {
	lanes := map[string]int{}
	for _, e := range record(t, func(f *File) {
		l, start := f.Lanes("work"), time.Now()
		time.Sleep(time.Millisecond)
		l.Since("first", start)
		l.Since("beside it", start)
		l.Since("after both", time.Now())
	}) {
		lanes[e.Name] = e.Tid
	}
	if lanes["first"] != 2 || lanes["beside it"] != 3 || lanes["after both"] != 2 {
		t.Errorf("the lanes are %v", lanes)
	}
}

func TestAKnownNameAllocatesNothing(t *testing.T) {
	f := New(io.Discard)
	track, lanes := f.Track("CPU"), f.Lanes("host")
	if n := testing.AllocsPerRun(1000, func() {
		track.Since("Render", time.Now(), 1)
		lanes.Since("physics", time.Now())
		f.Count("scale", time.Now(), 1)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestCloseReportsAFailureToWrite(t *testing.T) {
	reader, writer := io.Pipe()
	reader.CloseWithError(io.ErrShortWrite)
	if err := New(writer).Close(); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}
