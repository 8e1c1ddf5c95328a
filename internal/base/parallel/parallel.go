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
	// idleTimeout is how long a sleeping helper lives. It outlasts the gap between two frames.
	idleTimeout = 200 * time.Millisecond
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
		helpers = min(ranges, max(runtime.GOMAXPROCS(0)>>min(halved.Load(), 1), 1)) - 1
	}
	if helpers == 0 {
		for first := 0; first < n; first += grain {
			body(first, min(first+grain, n))
		}
		return
	}
	p := acquire()
	p.n, p.grain, p.ranges, p.body = n, grain, ranges, body
	p.finished.Add(1)
	p.unfinished.Store(int64(ranges))
	p.unclaimed.Store(int64(ranges))
	p.wakeHelpers(helpers)
	p.work()
	spinUntil(func() bool { return p.unfinished.Load() == 0 })
	p.finished.Wait()
	p.release()
}

// Stay keeps the helpers that exist for a while longer. A renderer calls it in every frame, so that
// work which comes in bursts does not start them, and allocate, each time.
func Stay() { stays.Add(1) }

var stays atomic.Uint64

// Halve holds every loop to half of the cores until restore, so that long work beside the frames leaves them the rest.
func Halve() (restore func()) {
	halved.Add(1)
	return func() { halved.Add(-1) }
}

var halved atomic.Int32

// pool runs one loop at a time. The caller works too, and waits only for ranges that have been
// claimed, so a helper that wakes late delays nobody.
type pool struct {
	// The loop. A helper may read these only while it holds a range.
	n, grain, ranges int
	body             func(first, end int)

	unclaimed, unfinished atomic.Int64
	finished              sync.WaitGroup
	alive, awake          atomic.Int64 // Helpers.
	wake                  chan struct{}
	next                  *pool
}

// idle is a stack, so that the pool whose helpers are still awake is taken first.
var idle struct {
	sync.Mutex
	top *pool
}

func acquire() *pool {
	idle.Lock()
	defer idle.Unlock()
	p := idle.top
	if p == nil {
		return &pool{wake: make(chan struct{})}
	}
	idle.top = p.next
	return p
}

func (p *pool) release() {
	idle.Lock()
	defer idle.Unlock()
	p.body, p.next, idle.top = nil, idle.top, p
}

// wakeHelpers wakes or starts helpers until there are enough.
func (p *pool) wakeHelpers(helpers int) {
	for range int64(helpers) - p.awake.Load() {
		select {
		case p.wake <- struct{}{}:
		default:
			if p.alive.Load() < int64(helpers) {
				p.alive.Add(1)
				go p.help()
			}
		}
	}
}

func (p *pool) work() {
	for left := p.unclaimed.Load(); left > 0; left = p.unclaimed.Load() {
		if !p.unclaimed.CompareAndSwap(left, left-1) {
			continue
		}
		first := (p.ranges - int(left)) * p.grain
		p.body(first, min(first+p.grain, p.n))
		if p.unfinished.Add(-1) == 0 {
			p.finished.Done()
		}
	}
}

func (p *pool) help() {
	defer p.alive.Add(-1)
	for timeout := time.NewTimer(idleTimeout); ; {
		p.awake.Add(1)
		for spinUntil(func() bool { return p.unclaimed.Load() > 0 }) {
			p.work()
		}
		p.awake.Add(-1)
		timeout.Reset(idleTimeout)
		before := stays.Load()
		select {
		case <-p.wake:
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
