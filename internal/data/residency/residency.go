// Package residency chooses which mips of each texture a device holds, under a budget.
//
// A level's value is the share of the picture that would lose detail without it, for each byte that
// it adds. Levels are taken from the most valuable down. Those of equal value are taken or left
// together, so the choice does not depend on the order of the textures.
//
// Textures that have not been seen start at the largest size at which all of them take half the budget, for GI and
// the first frame after a cut. Small cut-outs always count as seen a little, for their shadows. A level that is no
// longer seen stays until its memory is needed, and one that is on the device counts double, so that two of nearly
// equal value do not take turns.
package residency

import (
	"math"
	"math/bits"
)

const (
	// TailSide is the size from which down a texture always has its mips.
	TailSide = 64
	// CutoutSide is the size up to which a cut-out's mips are kept for its shadow, seen or not.
	CutoutSide = 512
	// MaxLevels is the most that a texture has above its tail.
	MaxLevels = 8
)

// Texture is a chain of mips, of which the device holds those from Top down.
type Texture struct {
	// Side is the larger one of level 0.
	Side int
	// Bytes is the memory that it takes with each Top that it may have.
	Bytes  []int
	Cutout bool
	// Top is the first level that is held, and Target the first that should be.
	Top, Target int

	demand, expected [MaxLevels]float32
	ranks            [MaxLevels]uint16
}

// Tail returns the largest Top.
func (t *Texture) Tail() int { return len(t.Bytes) - 1 }

// TailOf returns the Tail of a texture of some size.
func TailOf(side int) (tail int) {
	for side>>tail > TailSide && tail < MaxLevels {
		tail++
	}
	return tail
}

// These are shares of the picture.
const (
	leastDemand = 1e-6 // A level that is missed by less is not loaded.
	floorDemand = 1e-5 // What rays, probes and the next cut are taken to want of the small levels.
	castDemand  = 1e-3 // What a cut-out's shadow is taken to cover.
)

// halfLife is the frames in which demand that is not renewed falls to half.
const halfLife = 30

var decay = float32(math.Exp2(-1.0 / halfLife))

// Note takes in a frame's samples, by the finer of the two levels that each blends. A sample counts
// for that level's share in the blend, and all of a picture's for about a half.
func (t *Texture) Note(samples *[MaxLevels]float32) {
	now := t.demandOf(samples)
	for level := range t.Tail() {
		if t.demand[level] = max(t.demand[level]*decay, now[level], t.expected[level]); t.demand[level] < leastDemand/16 {
			t.demand[level] = 0
		}
	}
}

// Expect takes the samples of a picture that is to come. They count in every frame, until the next call.
func (t *Texture) Expect(samples *[MaxLevels]float32) { t.expected = t.demandOf(samples) }

func (t *Texture) demandOf(samples *[MaxLevels]float32) (demand [MaxLevels]float32) {
	var finer float32
	for level := range t.Tail() {
		demand[level] = samples[level] + 2*finer
		finer += samples[level]
	}
	return demand
}

// Forget drops all that was noted.
func (t *Texture) Forget() { t.demand, t.expected = [MaxLevels]float32{}, [MaxLevels]float32{} }

// Rank orders the levels above the tail by their value in the last plan. It is 0 for one that is not wanted.
func (t *Texture) Rank(level int) int { return int(t.ranks[level]) }

const rankCount = 1 << 12

// rankOf has 8 steps for each factor of two in a value from 2⁻⁶⁴ to 1. Within a step it puts small
// levels first, so that a large one which does not fit keeps none of them out.
func rankOf(value float32, aboveTail int) uint16 {
	if value <= 0 {
		return 0
	}
	step := min(max(int(math.Float32bits(value)>>20)-8*63, 1), rankCount/MaxLevels-1)
	return uint16(step*MaxLevels + MaxLevels - aboveTail)
}

// rank favours the levels that are held, unless afresh, so that two of nearly equal value do not take turns.
func (t *Texture) rank(floor int, afresh bool) {
	value := float32(1)
	for level := t.Tail() - 1; level >= 0; level-- {
		demand, side := t.demand[level], t.Side>>level
		switch {
		case t.Cutout && side <= CutoutSide:
			demand += castDemand
		case side <= floor:
			demand += floorDemand
		}
		if level >= t.Top && !afresh {
			demand = 2 * (demand + floorDemand)
		} else if demand < leastDemand {
			demand = 0
		}
		value = min(value, demand/float32(max(t.Bytes[level]-t.Bytes[level+1], 1))) // It is no use without the coarser ones.
		t.ranks[level] = rankOf(value, t.Tail()-level)
	}
}

// topFor returns the first level that is no larger than a side, or else the tail.
func (t *Texture) topFor(side int) (top int) {
	for top < t.Tail() && t.Side>>top > side {
		top++
	}
	return top
}

// floorSide returns the largest size at which all the textures take no more than some bytes.
func floorSide(bytes int, lists ...[]*Texture) int {
	var added [bits.UintSize]int // By the power of two that a level's side rounds up to.
	for _, textures := range lists {
		for _, t := range textures {
			bytes -= t.Bytes[t.Tail()]
			for level := range t.Tail() {
				added[bits.Len(uint(t.Side>>level-1))] += t.Bytes[level] - t.Bytes[level+1]
			}
		}
	}
	side := TailSide
	for ; side < TailSide<<MaxLevels; side *= 2 {
		if bytes -= added[bits.Len(uint(side))]; bytes < 0 {
			break
		}
	}
	return side
}

// Admit sets the Top of new textures that do not all fit, before anything has sampled them. Room
// is what the present ones leave of the budget.
func Admit(added, present []*Texture, budget, room int) {
	side := min(floorSide(budget/2, added, present), floorSide(room, added))
	for _, t := range added {
		t.Top = t.topFor(side)
		t.Target = t.Top
	}
}

// Planner holds the working memory of Plan.
type Planner struct {
	bytes, spare [rankCount]int
	taken        [rankCount]bool
}

// Plan sets each Target. A texture's old image and its new one exist together for a time, so it
// leaves room for that. Afresh, it ignores what is held. It reports whether the tails alone fit.
func (p *Planner) Plan(textures []*Texture, budget int, afresh bool) (fits bool) {
	*p = Planner{}
	floor := floorSide(budget/2, textures)
	var total, whole, wholeSpare int
	for _, t := range textures {
		total, whole = total+t.Bytes[t.Tail()], whole+t.Bytes[0]
		t.rank(floor, afresh)
		for level, rank := range t.ranks[:t.Tail()] {
			p.bytes[rank] += t.Bytes[level] - t.Bytes[level+1]
			p.spare[rank], wholeSpare = max(p.spare[rank], t.Bytes[level+1]), max(wholeSpare, t.Bytes[level+1])
		}
	}
	fits = total <= budget
	for rank, spare := rankCount-1, 0; rank > 0; rank-- {
		if p.taken[rank] = total+p.bytes[rank]+max(spare, p.spare[rank]) <= budget; p.taken[rank] {
			total, spare = total+p.bytes[rank], max(spare, p.spare[rank])
		}
	}
	for _, t := range textures {
		for t.Target = t.Tail(); t.Target > 0 && (whole+wholeSpare <= budget || p.taken[t.ranks[t.Target-1]]); {
			t.Target--
		}
	}
	return fits
}
