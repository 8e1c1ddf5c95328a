package graph

import (
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// A schedule divides a plan's steps into runs, each recorded by one goroutine into one command
// buffer, and those into batches, each sent to a queue in one submission.
type schedule struct {
	runs    []run
	batches []batch // In the order that they are submitted.
}

type run struct {
	queue gpu.Queue
	steps []int
	opens bool // Whether it is the first of its batch.
}

type batch struct {
	runs []int
	wait *wait
	last int // Its last step.
}

// divide starts a new batch at each step that waits, and ends one at each that signals.
// With spread, a step that has many commands also gets a run to itself.
func (p *Plan) divide(spread bool) (s schedule) {
	var open [gpu.MaxQueues]batch
	end := func(q gpu.Queue) {
		if open[q].runs != nil {
			s.batches = append(s.batches, open[q])
		}
		open[q] = batch{}
	}
	for i := range p.steps {
		step := &p.steps[i]
		b := &open[step.queue]
		if step.wait != nil {
			end(step.queue)
			b.wait = step.wait
		}
		if b.runs == nil || spread && (step.long || p.steps[b.last].long) {
			s.runs, b.runs = append(s.runs, run{queue: step.queue, opens: b.runs == nil}), append(b.runs, len(s.runs))
		}
		current := &s.runs[b.runs[len(b.runs)-1]]
		if current.steps, b.last = append(current.steps, i), i; step.signals {
			end(step.queue)
		}
	}
	end(gpu.Compute)
	end(gpu.Graphics)
	return s
}

// runsOn counts those of a queue.
func (s *schedule) runsOn(q gpu.Queue) int {
	return len(slices.DeleteFunc(slices.Clone(s.runs), func(r run) bool { return r.queue != q }))
}
