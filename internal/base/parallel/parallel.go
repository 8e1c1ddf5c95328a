// Package parallel spreads a loop over the cores, cheaply enough to be used several times a frame.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/keel/keel/internal/base/clock"
)

const (
	// spin is how long to look for work, or for its end, before sleeping. Waking a thread
	// takes about as long, and a frame's loops often follow one another closely.
	spin = 50 * time.Microsecond
	// patience is how long a sleeping helper lives. It outlasts the gap between two frames.
	patience = 200 * time.Millisecond
)

// For calls body for each range [first, end) of grain items out of n, and returns when all are done.
// The ranges do not depend on the number of cores, so first/grain can index a result for each.
// If n <= grain, no other goroutine is involved. Calls may be concurrent or nested.
//
// For allocates nothing, but body escapes: make it once, and keep it in a field.
// The goroutines that help end by themselves, soon after the last call of For or [Stay].
func For(n, grain int, body func(first, end int)) {
	grain = max(grain, 1)
	ranges, helpers := (n+grain-1)/grain, 0
	if ranges > 1 {
		helpers = min(ranges, runtime.GOMAXPROCS(0)) - 1
	}
	if helpers == 0 {
		for first := 0; first < n; first += grain {
			body(first, min(first+grain, n))
		}
		return
	}
	t := hire()
	t.n, t.grain, t.ranges, t.body = n, grain, ranges, body
	t.finished.Add(1)
	t.unfinished.Store(int64(ranges))
	t.unclaimed.Store(int64(ranges))
	t.rouse(helpers)
	t.work()
	spinUntil(func() bool { return t.unfinished.Load() == 0 })
	t.finished.Wait()
	t.dismiss()
}

// Stay keeps the helpers that exist for a while longer. A renderer calls it in every frame, so that
// work which comes in bursts does not start them, and allocate, each time.
func Stay() { stays.Add(1) }

var stays atomic.Uint64

// team runs one loop at a time. The caller works too, and waits only for ranges that have been
// claimed, so a helper that wakes late delays nobody.
type team struct {
	// The loop. A helper may read these only while it holds a range.
	n, grain, ranges int
	body             func(first, end int)

	unclaimed, unfinished atomic.Int64
	finished              sync.WaitGroup
	alive, awake          atomic.Int64 // Helpers.
	wake                  chan struct{}
	next                  *team
}

// idle is a stack, so that the team whose helpers are still awake is hired first.
var idle struct {
	sync.Mutex
	top *team
}

func hire() *team {
	idle.Lock()
	defer idle.Unlock()
	t := idle.top
	if t == nil {
		return &team{wake: make(chan struct{})}
	}
	idle.top = t.next
	return t
}

func (t *team) dismiss() {
	idle.Lock()
	defer idle.Unlock()
	t.body, t.next, idle.top = nil, idle.top, t
}

// rouse wakes or starts helpers until there are enough.
func (t *team) rouse(helpers int) {
	for range int64(helpers) - t.awake.Load() {
		select {
		case t.wake <- struct{}{}:
		default:
			if t.alive.Load() < int64(helpers) {
				t.alive.Add(1)
				go t.help()
			}
		}
	}
}

func (t *team) work() {
	for left := t.unclaimed.Load(); left > 0; left = t.unclaimed.Load() {
		if !t.unclaimed.CompareAndSwap(left, left-1) {
			continue
		}
		first := (t.ranges - int(left)) * t.grain
		t.body(first, min(first+t.grain, t.n))
		if t.unfinished.Add(-1) == 0 {
			t.finished.Done()
		}
	}
}

func (t *team) help() {
	defer t.alive.Add(-1)
	for timeout := time.NewTimer(patience); ; {
		t.awake.Add(1)
		for spinUntil(func() bool { return t.unclaimed.Load() > 0 }) {
			t.work()
		}
		t.awake.Add(-1)
		timeout.Reset(patience)
		before := stays.Load()
		select {
		case <-t.wake:
		case <-timeout.C:
			if stays.Load() == before {
				return
			}
		}
	}
}

// spinUntil reports whether a condition came true in time.
func spinUntil(condition func() bool) bool {
	for start := clock.Now(); !condition(); {
		if clock.Since(start) > spin {
			return false
		}
	}
	return true
}
