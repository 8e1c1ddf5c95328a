package benchmarks

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/workload"
)

// record warms up, draws every frame of the workload, and fills in what it measured. If it is
// interrupted, that is the frames so far.
func (p *player) record(r *report.Report) {
	frames := p.frames
	recorder := statsRecorder{timeline: p.script, rows: make([]report.Row, 0, frames)}
	updateMS := make([]float64, frames)
	p.warmUp(&recorder)

	p.progress.Begin(fmt.Sprintf("Measuring %d frames at %dx%d", frames, p.config.Width, p.config.Height), frames)
	// The progress bar allocates, so it moves only between the stretches that are counted.
	const stretch = 250 * time.Millisecond
	var before, after runtime.MemStats
	for next := 0; next < frames && p.ok(); p.progress.Reach(next) {
		runtime.ReadMemStats(&before)
		for start := time.Now(); next < frames && p.ok() && time.Since(start) < stretch; next++ {
			recorder.add(p.draw(p.script.At(next)))
			updateMS[next] = p.updateMS
		}
		runtime.ReadMemStats(&after)
		r.GoAllocs += after.Mallocs - before.Mallocs
	}
	for _, stats := range p.finish() {
		recorder.add(stats)
	}
	if len(recorder.rows) == 0 {
		return
	}

	for i := range recorder.rows {
		recorder.rows[i].UpdateMS = updateMS[i]
	}
	last := &recorder.last
	runtime.GC() // Garbage would make the heap's size a matter of chance.
	runtime.ReadMemStats(&after)
	r.Record(recorder.rows, last.BudgetMS)
	r.Passes = recorder.meanPasses()
	r.GoAllocsPerFrame = float64(r.GoAllocs) / float64(r.Frames)
	r.VulkanAllocations = last.VulkanAllocations - recorder.warmAllocations
	r.Memory = report.Memory{Device: last.DeviceBytes, Transient: last.TransientBytes, Unaliased: last.UnaliasedBytes, GoHeap: after.HeapAlloc}
}

// warmUp shows the peak of every shot, so that nothing grows later, and then rests on the first
// frame while the controller settles. It leaves frames in flight, as a game's loop has.
func (p *player) warmUp(t *statsRecorder) {
	p.progress.Begin("Warming up", p.script.Shots())
	p.use(p.config.Settings)
	p.awaitTrees()
	for shot := range p.script.Shots() {
		m := p.script.At(p.script.Peak(shot))
		m.Cut, m.Announced = true, false
		t.warm(p.draw(m))
		p.progress.Reach(shot + 1)
	}
	settleRuntime()
	for i := range min(max(p.frames/20, 3), 30) {
		t.warm(p.draw(workload.Moment{Cut: i == 0}))
	}
}

// settleRuntime gets done now what Go's runtime would otherwise do among the measured frames,
// and allocate for: collecting and returning the memory that loading left, and starting the
// threads that take over while a call waits for the GPU.
func settleRuntime() {
	debug.FreeOSMemory()
	const spare = 8
	var started, done sync.WaitGroup
	threads := runtime.GOMAXPROCS(0) + spare
	started.Add(threads)
	for range threads {
		done.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			started.Done()
			started.Wait()
		})
	}
	done.Wait()
	growWaitLists()
}

// growWaitLists has each processor wait on many timers at once. A worker that goes to sleep there would
// otherwise make the runtime grow its heap of timers, and its cache of wait records.
func growWaitLists() {
	const waits = 256 // Twice what a processor caches, so that the rest are there for any.
	var arrived atomic.Int64
	var done sync.WaitGroup
	processors := runtime.GOMAXPROCS(0)
	for range processors {
		done.Go(func() {
			for arrived.Add(1); arrived.Load() < int64(processors); { // Spinning keeps the others off this one.
			}
			cases := make([]reflect.SelectCase, waits)
			for i := range cases {
				cases[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(time.After(50 * time.Millisecond))}
			}
			reflect.Select(cases)
		})
	}
	done.Wait()
}

// A statsRecorder takes the figures that drawing returns, which come late, and keeps those of the
// measured frames. It allocates only while warming up.
type statsRecorder struct {
	timeline        script
	warming         int // Frames of the warm-up that are still in flight.
	warmAllocations int

	rows   []report.Row
	passes []report.Pass // Their times are sums.
	last   engine.Stats
}

// warm is add for a draw that submitted a frame of the warm-up.
func (t *statsRecorder) warm(s engine.Stats) {
	t.warming++
	t.add(s)
}

func (t *statsRecorder) add(s engine.Stats) {
	switch {
	case s.Frame == 0:
		return
	case t.warming > 0:
		t.warming, t.warmAllocations = t.warming-1, s.VulkanAllocations
		for _, pass := range s.Passes {
			t.pass(pass)
		}
		return
	}
	t.last = s
	t.rows = append(t.rows, report.Row{
		Moment: t.timeline.At(len(t.rows)),
		GPUMS:  s.GPUMS, CPUMS: s.CPUMS, FixedMS: s.FixedMS, ScaledMS: s.ScaledMS, Scale: s.Scale, Shed: s.Shed, SceneSize: s.SceneSize,
		OcclusionReset: s.OcclusionReset, Occluded: s.Occluded, Triangles: s.Triangles, Lights: s.Lights, ShadowMaps: s.ShadowMaps,
	})
	for i, pass := range s.Passes {
		sum := t.pass(pass)
		sum.MS += pass.MS
		// Passes that share a name count as one, which starts with the first of them.
		if !slices.ContainsFunc(s.Passes[:i], func(earlier engine.PassStats) bool { return earlier.Name == pass.Name }) {
			sum.StartMS += pass.StartMS
		}
	}
}

func (t *statsRecorder) pass(of engine.PassStats) *report.Pass {
	i := slices.IndexFunc(t.passes, func(p report.Pass) bool { return p.Name == of.Name })
	if i < 0 {
		i, t.passes = len(t.passes), append(t.passes, report.Pass{Name: of.Name, Queue: of.Queue, Scales: of.Scales})
	}
	return &t.passes[i]
}

func (t *statsRecorder) meanPasses() []report.Pass {
	means := slices.Clone(t.passes)
	for i := range means {
		means[i].StartMS /= float64(len(t.rows))
		means[i].MS /= float64(len(t.rows))
	}
	return means
}
