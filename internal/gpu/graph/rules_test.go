package graph

import (
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/keel/keel/internal/gpu"
)

// This file is the Vulkan specification's chapter on synchronisation, as a checker. It takes
// nothing from sync.go or from package gpu's tables, not even the numbers.

const (
	stageIndirect = 0x2
	stageVertex   = 0x8
	stageFragment = 0x80
	stageEarly    = 0x100
	stageLate     = 0x200
	stageColor    = 0x400
	stageCompute  = 0x800
	stageTransfer = 0x1000
	stageAll      = 0x10000

	readIndirect  = 0x1
	readUniform   = 0x8
	readColor     = 0x80
	writeColor    = 0x100
	readDepth     = 0x200
	writeDepth    = 0x400
	writeTransfer = 0x1000
	readMemory    = 0x8000
	writeMemory   = 0x10000
	readSampled   = 1 << 32
	readStorage   = 1 << 33
	writeStorage  = 1 << 34

	anyWrite           = writeColor | writeDepth | writeTransfer | writeStorage
	computeQueueStages = stageIndirect | stageCompute | stageTransfer

	layoutUndefined   = 0
	layoutGeneral     = 1
	layoutColor       = 2
	layoutShaderRead  = 5
	layoutTransferDst = 7
	layoutDepth       = 1000241000
)

type mask struct{ stages, access uint64 }

var everything = mask{^uint64(0), ^uint64(0)}

// maskOf spells out the bits that stand for every stage, read or write.
func maskOf(s gpu.Scope) mask {
	m := mask{uint64(s.Stages), uint64(s.Access)}
	if m.stages&stageAll != 0 {
		m.stages = everything.stages
	}
	if m.access&readMemory != 0 {
		m.access |= everything.access &^ anyWrite
	}
	if m.access&writeMemory != 0 {
		m.access |= anyWrite
	}
	return m
}

func (m mask) holds(other mask) bool {
	return m.stages&other.stages != 0 && other.access&^m.access == 0
}

// meaning returns what a usage does, one stage at a time, and the layout that an image needs for it.
func meaning(usage gpu.Usage, raster bool) (touches []mask, layout gpu.Layout) {
	inShaders := func(access uint64) []mask {
		if raster {
			return []mask{{stageVertex, access}, {stageFragment, access}}
		}
		return []mask{{stageCompute, access}}
	}
	for _, row := range []struct {
		usage   gpu.Usage
		touches []mask
		layout  gpu.Layout
	}{
		{gpu.Sampled, inShaders(readSampled), layoutShaderRead},
		{gpu.Uniform, inShaders(readUniform), layoutUndefined},
		{gpu.StorageRead, inShaders(readStorage), layoutGeneral},
		{gpu.StorageWrite, inShaders(writeStorage), layoutGeneral},
		{gpu.Indirect, []mask{{stageIndirect, readIndirect}}, layoutUndefined},
		{gpu.ColorTarget, []mask{{stageColor, readColor | writeColor}}, layoutColor},
		{gpu.DepthTarget, []mask{{stageEarly, readDepth | writeDepth}, {stageLate, readDepth | writeDepth}}, layoutDepth},
		{gpu.CopyTarget, []mask{{stageTransfer, writeTransfer}}, layoutTransferDst},
	} {
		if usage&row.usage != 0 {
			touches, layout = append(touches, row.touches...), row.layout
		}
	}
	return touches, layout
}

// event is an access in one stage, a barrier, or one end of a semaphore.
type event struct {
	name    string
	queue   gpu.Queue
	command int     // The events of one command are not ordered among themselves.
	object  *object // Nil for a semaphore, which reaches all memory.

	touch      mask // Of an access.
	src, dst   mask // The two scopes of a barrier or a semaphore.
	transition bool // Whether a barrier changes a layout, and so writes.

	id        int
	past      bitset.BitSet // The events that happen before it.
	flushedBy []*event      // Those that make what it wrote available.
	servedBy  []*event      // Those that make available memory visible to it.
}

func (e *event) isAccess() bool { return e.touch.stages != 0 }
func (e *event) touches() bool  { return e.isAccess() || e.transition }
func (e *event) writes() bool   { return e.touch.access&anyWrite != 0 || e.transition }

func (e *event) follows(earlier *event) bool { return e.past.Test(uint(earlier.id)) }

func (e *event) follow(earlier *event) {
	e.past.InPlaceUnion(&earlier.past)
	e.past.Set(uint(earlier.id))
}

// timeline holds events in the order of submission.
type timeline []*event

// add finds the event's execution dependencies. Being earlier on a queue orders nothing by
// itself: a stage must be in a scope, or two scopes must share one.
func (t *timeline) add(e *event) *event {
	e.id = len(*t)
	if e.transition {
		e.flushedBy = []*event{e} // A barrier makes its own change of layout available.
	}
	for _, earlier := range slices.Backward(*t) {
		if earlier.queue != e.queue || earlier.command == e.command {
			continue
		}
		if (earlier.touch.stages|earlier.dst.stages)&(e.touch.stages|e.src.stages) == 0 || earlier.isAccess() && e.isAccess() {
			continue
		}
		if !e.follows(earlier) {
			e.follow(earlier)
		}
		if earlier.writes() && e.src.holds(mask{earlier.touch.stages, earlier.touch.access & anyWrite}) {
			earlier.flushedBy = append(earlier.flushedBy, e)
		}
		if earlier.dst.holds(e.touch) {
			e.servedBy = append(e.servedBy, earlier)
		}
	}
	*t = append(*t, e)
	return e
}

// hazard returns the first pair of conflicting events that nothing orders.
func (t timeline) hazard() error {
	touching := slices.DeleteFunc(slices.Clone(t), func(e *event) bool { return !e.touches() })
	for i, second := range touching {
		for _, first := range touching[:i] {
			switch oneAccess := first.command == second.command && first.object == second.object; {
			case oneAccess, !first.writes() && !second.writes(), !first.object.sharesMemory(second.object):
			case !second.follows(first):
				return fmt.Errorf("%s may run before %s", second.name, first.name)
			case first.writes() && !sees(second, first):
				return fmt.Errorf("%s may not see the write of %s", second.name, first.name)
			}
		}
	}
	return nil
}

// sees reports whether a write is made available, and then visible to a later event.
// A barrier counts only for its own resource's memory.
func sees(later, write *event) bool {
	reaches := func(e *event) bool { return e.object == nil || e.object == write.object || e.object == later.object }
	served := later.servedBy
	if later.transition {
		served = []*event{later} // A change of layout sees all that is available.
	}
	for _, flush := range write.flushedBy {
		if reaches(flush) && slices.ContainsFunc(served, func(e *event) bool { return reaches(e) && (e == flush || e.follows(flush)) }) {
			return true
		}
	}
	return false
}
