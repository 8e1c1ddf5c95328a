package benchmarks

import (
	"cmp"
	"fmt"
	"sort"
	"time"

	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/sequence"
)

// frameRate is that of [workload.Step].
const frameRate = 60

// A script says which shot each frame of a run belongs to. Its methods are as a workload has them.
type script interface {
	Shots() int
	Name(shot int) string
	Span(shot int) (first, frames int)
	Peak(shot int) int
	At(frame int) workload.Moment
}

// A sequenceScript is the script of a sequence, which loops. It has no spikes.
type sequenceScript struct {
	sequence *sequence.Sequence
	starts   []time.Duration // Of each shot, and then the end.
	frames   int
}

func newSequenceScript(s *sequence.Sequence, frames int) *sequenceScript {
	r := &sequenceScript{sequence: s, starts: []time.Duration{0}, frames: frames}
	for i := range s.Shots {
		r.starts = append(r.starts, r.starts[i]+s.Shots[i].Length)
	}
	return r
}

// framesIn returns how many frames begin before a time.
func framesIn(length time.Duration) int {
	most := int(length/workload.Step) + 2
	return sort.Search(most, func(frame int) bool { return playback.FrameTime(frame, frameRate) >= length })
}

// Shots counts those that the run reaches.
func (r *sequenceScript) Shots() int {
	last := playback.FrameTime(r.frames-1, frameRate)
	return sort.Search(len(r.sequence.Shots), func(shot int) bool { return r.starts[shot] > last })
}

func (r *sequenceScript) Name(shot int) string {
	return cmp.Or(r.sequence.Shots[shot].Name, fmt.Sprint("shot ", shot+1))
}

func (r *sequenceScript) Span(shot int) (first, frames int) {
	first = framesIn(r.starts[shot])
	return first, min(framesIn(r.starts[shot+1]), r.frames) - first
}

func (r *sequenceScript) Peak(shot int) int {
	first, frames := r.Span(shot)
	return first + frames/2
}

func (r *sequenceScript) At(frame int) workload.Moment {
	shot, cut := r.locate(frame)
	_, before := r.locate(max(frame-1, 0))
	return workload.Moment{Frame: frame, Shot: shot, Cut: cut != before && !r.sequence.NoCameraCuts, Jump: cut != before && r.sequence.NoCameraCuts}
}

// locate returns a frame's shot, and the time of the last cut up to it.
func (r *sequenceScript) locate(frame int) (shot int, cut time.Duration) {
	at := playback.FrameTime(frame, frameRate)
	within := at % r.starts[len(r.starts)-1]
	shot = sort.Search(len(r.sequence.Shots), func(shot int) bool { return r.starts[shot+1] > within })
	opener := shot
	for r.sequence.Shots[opener].Blend > 0 {
		opener--
	}
	return shot, at - within + r.starts[opener]
}
