package draco

// The codings of Edgebreaker's operations.
const standardCoding, valenceCoding = 0, 2

// Edgebreaker's operations, as the valence coding numbers them.
const (
	opC = iota
	opS
	opL
	opR
	opE
	opMissing
)

const minValence, maxValence = 2, 7

// operationReader yields the operations of either coding.
type operationReader struct {
	bits bitReader
	// byValence has a stack of operations for each valence, or is nil in the standard coding.
	byValence [][]int32
}

func (d *decoder) readValenceContexts(operations int) ([][]int32, error) {
	contexts := make([][]int32, maxValence-minValence+1)
	left := operations
	for i := range contexts {
		count := d.count()
		if left -= count; left < 0 {
			return nil, damaged("it has more than its %d operations", operations)
		}
		var err error
		if contexts[i], err = d.readSymbols(count, 1); err != nil {
			return nil, err
		}
	}
	if left > 1 { // The first is implied.
		return nil, damaged("it lacks %d of its %d operations", left-1, operations)
	}
	return contexts, nil
}

// next returns an operation, given the number of edges that the gate's first vertex has so far.
// That is zero before the first face.
func (o *operationReader) next(valence int32) int32 {
	switch {
	case o.byValence == nil && o.bits.take(1) == 0:
		return opC
	case o.byValence == nil:
		return opS + int32(o.bits.take(2))
	case valence == 0:
		return opE
	}
	stack := &o.byValence[min(max(valence, minValence), maxValence)-minValence]
	last := len(*stack) - 1
	if last < 0 {
		return opMissing
	}
	operation := (*stack)[last]
	*stack = (*stack)[:last]
	return operation
}
