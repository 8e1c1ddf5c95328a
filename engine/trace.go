package engine

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/keel/keel/engine/internal/trace"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// Trace records work on the CPU and the GPU, on one clock, in Chrome's JSON format, which Perfetto
// opens. Give it to any number of renderers in [Config.Trace]. It is safe from any goroutine.
//
// Each renderer has a row for the CPU and one for each queue. GPU times are put on the CPU's clock by one timed
// submission in [New]. On Windows that clock may move in steps of 15.6 ms.
type Trace struct {
	file            *trace.File
	host, compiling *trace.Lanes
	renderers       atomic.Int32
}

// NewTrace starts a trace that is written to w as it grows, by about 4 kB a frame.
func NewTrace(w io.Writer) *Trace {
	f := trace.New(w)
	return &Trace{file: f, host: f.Lanes("Host"), compiling: f.Lanes("Compiling")}
}

// Span adds work of the program's own, from start until now. It does nothing to a nil Trace.
//
//	defer trace.Span("physics", time.Now())
func (t *Trace) Span(name string, start time.Time) {
	if t != nil {
		t.host.Since(name, start)
	}
}

// Close ends the trace, and returns the first error in writing it. It does not close the writer.
// Renderers may outlive it, and their frames in flight are then left out.
func (t *Trace) Close() error {
	if t == nil {
		return nil
	}
	return t.file.Close()
}

func (t *Trace) compiled(name string, start time.Time) {
	if t != nil {
		t.compiling.Since(name, start)
	}
}

// tracks are one renderer's part of a trace. Zero records nothing.
type tracks struct {
	file         *trace.File
	cpu          *trace.Track
	queues       [gpu.MaxQueues]*trace.Track
	background   *trace.Lanes
	scale, gpuMS string // The names of counters.
}

func (t *Trace) tracks() tracks {
	if t == nil {
		return tracks{}
	}
	f, name := t.file, fmt.Sprintf("Renderer %d: ", t.renderers.Add(1))
	return tracks{
		file: f, cpu: f.Track(name + "CPU"), background: f.Lanes(name + "background"),
		queues: [...]*trace.Track{gpu.Graphics: f.Track(name + "graphics queue"), gpu.Compute: f.Track(name + "compute queue")},
		scale:  name + "scale", gpuMS: name + "GPU ms",
	}
}

func (t *tracks) frame(s *Stats, started time.Time, timings []graph.Timing) {
	at := func(ms float64) time.Time { return started.Add(time.Duration(ms * 1e6)) }
	for _, pass := range timings {
		t.queues[pass.Queue].Next(pass.Name, at(pass.Start), at(pass.End), s.Frame)
	}
	t.file.Count(t.scale, started, s.Scale)
	t.file.Count(t.gpuMS, started, s.GPUMS)
}
