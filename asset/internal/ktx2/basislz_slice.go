package ktx2

import (
	"cmp"
	"context"
	"errors"
	"image"
)

var errReference = errors.New("a block refers to something that does not exist")

// Where a block's endpoint comes from.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft
	fromDelta
)

// sliceReader decodes one image's references to the codebooks.
type sliceReader struct {
	*codebooks
	bitReader

	prediction    uint8 // The last group's.
	predictionRun int   // Groups that are yet to repeat it.
	endpoint      int   // The last block's.
	history       []uint16
	nextInHistory int
	selectorRun   int // Blocks that are yet to take the first of the history.
}

func (c *codebooks) readSlice(ctx context.Context, data []byte, grid image.Point) ([]etc1sBlock, error) {
	r := sliceReader{codebooks: c, bitReader: bitReader{data: data}, history: make([]uint16, c.historyLength), nextInHistory: c.historyLength / 2}
	groups := make([]uint8, (grid.X+1)/2)
	var blocks, above []etc1sBlock
	for y := range grid.Y {
		if len(blocks) == cap(blocks) { // Memory follows the rows that prove sound, not those that are claimed.
			blocks = append(make([]etc1sBlock, 0, grid.X*min(8*y+16, grid.Y)), blocks...)
		}
		blocks = blocks[:len(blocks)+grid.X]
		row := blocks[y*grid.X:]
		for x := range row {
			if (x|y)&1 == 0 {
				groups[x/2] = r.readPrediction()
			}
			row[x].palette = r.readEndpoint(groups[x/2]>>(4*(y&1)+2*(x&1))&3, above, x)
			row[x].selectors = r.readSelector()
		}
		if err := cmp.Or(r.err(), ctx.Err()); err != nil {
			return nil, err
		}
		above = row
	}
	return blocks, nil
}

// readPrediction returns two bits for each block in a group of 2×2.
func (r *sliceReader) readPrediction() uint8 {
	const repeat, shortestRun = 256, 3
	if r.predictionRun > 0 {
		r.predictionRun--
	} else if symbol := r.symbol(r.predictions); symbol == repeat {
		r.predictionRun = r.runLength(4) + shortestRun - 1
	} else {
		r.prediction = uint8(symbol)
	}
	return r.prediction
}

func (r *sliceReader) readEndpoint(prediction uint8, above []etc1sBlock, x int) uint16 {
	switch {
	case prediction == fromLeft && x > 0:
	case prediction == fromAbove && above != nil:
		r.endpoint = int(above[x].palette)
	case prediction == fromAboveLeft && above != nil && x > 0:
		r.endpoint = int(above[x-1].palette)
	case prediction == fromDelta:
		delta := r.symbol(r.endpointDeltas)
		if delta >= len(r.palettes) {
			r.fail(errReference)
		} else if r.endpoint += delta; r.endpoint >= len(r.palettes) {
			r.endpoint -= len(r.palettes)
		}
	default:
		r.fail(errReference)
	}
	return uint16(r.endpoint)
}

// readSelector reads a symbol that is an entry of the codebook, or past those an entry of the
// history, or past those a run of the history's first.
func (r *sliceReader) readSelector() uint16 {
	const longRun, shortestRun = 63, 3
	if r.selectorRun > 0 {
		r.selectorRun--
		return r.history[0]
	}
	symbol := r.symbol(r.selectorCodes)
	switch recent := symbol - len(r.selectors); {
	case recent < 0:
		r.remember(uint16(symbol))
		return uint16(symbol)
	case recent < len(r.history): // It moves halfway to the front.
		r.history[recent/2], r.history[recent] = r.history[recent], r.history[recent/2]
		return r.history[recent/2]
	case recent == len(r.history) && recent > 0:
		run := r.symbol(r.selectorRuns)
		if run == longRun {
			run = r.runLength(7)
		}
		r.selectorRun = run + shortestRun - 1
		return r.history[0]
	}
	r.fail(errReference)
	return 0
}

// remember writes round and round the back half of the history.
func (r *sliceReader) remember(selector uint16) {
	if len(r.history) == 0 {
		return
	}
	r.history[r.nextInHistory] = selector
	if r.nextInHistory++; r.nextInHistory == len(r.history) {
		r.nextInHistory /= 2
	}
}
