package fx

import (
	"slices"

	"github.com/keel/keel/fx/kernel"
)

// Particles are dealt in turn to eight lanes, so each lane is a fair sample of the effect. One
// lane feels the wind in each step, and a thinner effect is drawn by leaving lanes out. A ninth has
// the particles that carry lights.
const (
	plainLanes = 8
	lightLane  = plainLanes
	laneCount  = plainLanes + 1

	largestBlock = 1024
)

// lane is a queue of blocks. Only the last takes new particles, so they stay in order of birth.
type lane struct {
	blocks, spare   []*block
	blockSize, room int          // That of the next new block, and of all that there are.
	birth           kernel.Birth // On the stack, it would escape.
}

type block struct {
	kernel.Block
	lane, size, count int
	added             int // Since it was empty. One that has ended may still take up room.
}

// reserve makes the blocks that the effect's own rate needs.
func (p *Player) reserve() {
	most := int(p.Emitter.Rate*(p.program.life.Max+2*kernel.StepSeconds)) + p.Emitter.Burst
	blocks := 0
	for i := range p.lanes {
		l, share := &p.lanes[i], most/plainLanes
		if i == lightLane {
			if p.effect.Light.Candela == 0 {
				break
			}
			share = most / max(p.effect.Light.Every, 1)
		}
		l.blockSize = min(max(share, 64), largestBlock)
		for range share/l.blockSize + 2 {
			p.grow(i)
		}
		l.blocks, blocks = make([]*block, 0, len(l.spare)), blocks+len(l.spare)
	}
	p.due, p.drawing.jobs = make([]*block, 0, blocks), make([]drawJob, 0, blocks)
}

// grow gives a lane another spare block.
func (p *Player) grow(index int) {
	l := &p.lanes[index]
	l.spare, l.room = append(l.spare, &block{Block: p.newBlock(l.blockSize), lane: index, size: l.blockSize}), l.room+l.blockSize
}

func (l *lane) count() (n int) {
	for _, b := range l.blocks {
		n += b.count
	}
	return n
}

func (l *lane) clear() {
	for _, b := range l.blocks {
		b.count = 0
	}
	l.recycle()
}

func (l *lane) recycle() {
	l.blocks = slices.DeleteFunc(l.blocks, func(b *block) bool {
		if b.count == 0 {
			b.Clear()
			b.added, l.spare = 0, append(l.spare, b)
		}
		return b.count == 0
	})
}

// add appends the lane's birth.
func (p *Player) add(index int) {
	l := &p.lanes[index]
	if n := len(l.blocks); n == 0 || l.blocks[n-1].added == l.blocks[n-1].size {
		if len(l.spare) == 0 {
			l.blockSize = min(max(l.room/2, l.blockSize), largestBlock) // The rate has been raised, and small blocks are slow.
			p.grow(index)
		}
		last := len(l.spare) - 1
		l.blocks, l.spare = append(l.blocks, l.spare[last]), l.spare[:last]
	}
	b := l.blocks[len(l.blocks)-1]
	b.Add(&l.birth)
	b.count, b.added = b.count+1, b.added+1
}
