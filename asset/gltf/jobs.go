package gltf

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/keel/keel/internal/base/inputfile"
)

// job is the decoding of one image or one primitive.
type job struct {
	cost int // About its time, in that of one texel.
	run  func() error
}

func (l *loader) geometryCost(source *primitiveJSON) int {
	const texelsPerCorner = 4
	return texelsPerCorner * l.count(cmp.Or(source.Indices, source.Attributes["POSITION"]))
}

// runJobs starts the costliest first, so that no worker is left with a long one at the end.
// The error is that of the first to have started, so it does not depend on timing.
func (l *loader) runJobs() error {
	slices.SortStableFunc(l.jobs, func(a, b job) int { return cmp.Compare(b.cost, a.cost) })
	errs := make([]error, len(l.jobs))
	finished := make(chan int, len(l.jobs))
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(inputfile.Workers(l.options.Workers), len(l.jobs)) {
		workers.Go(func() {
			for !failed.Load() && l.ctx.Err() == nil {
				i := int(next.Add(1) - 1)
				if i >= len(l.jobs) {
					return
				}
				if errs[i] = l.jobs[i].run(); errs[i] != nil {
					failed.Store(true)
				}
				finished <- i
			}
		})
	}
	go func() {
		workers.Wait()
		close(finished)
	}()

	done, total := 0.0, 1.0 // The last share is for what follows the jobs.
	for _, j := range l.jobs {
		total += float64(j.cost)
	}
	for i := range finished {
		if done += float64(l.jobs[i].cost); !failed.Load() && l.ctx.Err() == nil {
			l.options.report(done / total)
		}
	}
	return cmp.Or(errs...)
}

func (o Options) report(done float64) {
	if o.Progress != nil {
		o.Progress(done)
	}
}
