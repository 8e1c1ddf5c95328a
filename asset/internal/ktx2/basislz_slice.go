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

// symbolBits is enough for any symbol, since a table gives its count in as many.
const symbolBits = 14

// sliceReader reads one image's symbols.
type sliceReader struct {
	*codebooks
	bitReader

	prediction    uint8 // The last group's.
	predictionRun int   // Groups that are yet to repeat it.
	selectorRun   int   // Blocks that are yet to take the first of the history.
}

// readSlice finds any damage, and does no more, so that a refusal is quick. Until [codebooks.resolve],
// a block's palette is a prediction above the symbol of a delta, and its selectors are a symbol.
func (c *codebooks) readSlice(ctx context.Context, data []byte, grid image.Point) ([]etc1sBlock, error) {
	r := sliceReader{codebooks: c, bitReader: bitReader{data: data}}
	groups := make([]uint8, (grid.X+1)/2)
	var blocks []etc1sBlock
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
			row[x].palette = r.readEndpoint(groups[x/2]>>(4*(y&1)+2*(x&1))&3, x, y)
			row[x].selectors = r.readSelector()
		}
		if err := cmp.Or(r.err(), ctx.Err()); err != nil {
			return nil, err
		}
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

func (r *sliceReader) readEndpoint(prediction uint8, x, y int) uint16 {
	delta := 0
	if prediction == fromDelta {
		delta = r.symbol(r.endpointDeltas)
	}
	if delta >= len(r.palettes) || x == 0 && (prediction == fromLeft || prediction == fromAboveLeft) ||
		y == 0 && (prediction == fromAbove || prediction == fromAboveLeft) {
		r.fail(errReference)
	}
	return uint16(prediction)<<symbolBits | uint16(delta)
}

// readSelector reads a symbol that is an entry of the codebook, or past those an entry of the
// history, or past those a run of the history's first.
func (r *sliceReader) readSelector() uint16 {
	const longRun, shortestRun = 63, 3
	if r.selectorRun > 0 {
		r.selectorRun--
		return uint16(len(r.selectors))
	}
	symbol := r.symbol(r.selectorCodes)
	switch recent := symbol - len(r.selectors); {
	case recent < r.historyLength:
		return uint16(symbol)
	case recent == r.historyLength && recent > 0:
		run := r.symbol(r.selectorRuns)
		if run == longRun {
			run = r.runLength(7)
		}
		r.selectorRun = run + shortestRun - 1
		return uint16(len(r.selectors))
	}
	r.fail(errReference)
	return 0
}

// resolve turns the symbols of a sound slice into indices into the codebooks.
func (c *codebooks) resolve(blocks []etc1sBlock, width int) {
	endpoint, history, next := 0, make([]uint16, c.historyLength), c.historyLength/2
	for i := range blocks {
		b := &blocks[i]
		switch b.palette >> symbolBits {
		case fromAbove:
			endpoint = int(blocks[i-width].palette)
		case fromAboveLeft:
			endpoint = int(blocks[i-width-1].palette)
		case fromDelta:
			if endpoint += int(b.palette % (1 << symbolBits)); endpoint >= len(c.palettes) {
				endpoint -= len(c.palettes)
			}
		}
		b.palette = uint16(endpoint)
		if recent := int(b.selectors) - len(c.selectors); recent >= 0 { // It moves halfway to the front.
			history[recent/2], history[recent] = history[recent], history[recent/2]
			b.selectors = history[recent/2]
		} else if len(history) > 0 { // New entries go round and round the back half.
			history[next] = b.selectors
			if next++; next == len(history) {
				next /= 2
			}
		}
	}
}
