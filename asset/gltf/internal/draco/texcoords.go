package draco

import (
	"math"
	"slices"
)

// readTexCoordPredictor returns one that gives a face the same shape in the texture as in
// space. A flag says on which side of the known edge its third corner lies.
func (d *decoder) readTexCoordPredictor(a *attribute) predictor {
	sides := d.readSides(a)
	return func(guess []int32, value int) bool {
		tip := a.order.reachedAt[value]
		from, to := a.order.value(next(tip)), a.order.value(previous(tip))
		if from >= value {
			return false
		}
		if copy(guess, a.at(from)); to >= value || slices.Equal(guess, a.at(to)) {
			return true
		}
		origin := d.position(next(tip))
		edge, toTip := d.position(previous(tip)).minus(origin), d.position(tip).minus(origin)
		squared := edge.dot(edge)
		if squared == 0 {
			return true
		}
		if len(sides) == 0 {
			d.fail(damaged("attribute %d has too few orientations", a.ID))
			return false
		}
		// The tip's place along the edge and across it, where the edge's length counts as squared.
		along := edge.dot(toTip)
		height := toTip.minus(edge.scaled(along, squared))
		across := floorSqrt(uint64(height.dot(height) * squared))
		if !sides[len(sides)-1] {
			across = -across
		}
		sides = sides[:len(sides)-1]
		u, v := int64(guess[0]), int64(guess[1])
		du, dv := int64(a.at(to)[0])-u, int64(a.at(to)[1])-v
		guess[0] = int32((u*squared + du*along + dv*across) / squared)
		guess[1] = int32((v*squared + dv*along - du*across) / squared)
		return true
	}
}

// readSides returns the flags with the first to be used last. Each is stored as whether it
// equals the one before.
func (d *decoder) readSides(a *attribute) []bool {
	count, same := d.uint(4), d.flags()
	if count > uint32(a.count) {
		d.fail(damaged("attribute %d has %d orientations for %d values", a.ID, count, a.count))
	} else if err := d.reserve(int(count), 1); err != nil {
		d.fail(err)
	}
	if d.err != nil {
		return nil
	}
	sides, side := make([]bool, count), true
	for i := range sides {
		side = side == same.next()
		sides[i] = side
	}
	return sides
}

func floorSqrt(n uint64) int64 {
	root := min(uint64(math.Sqrt(float64(n)))+1, math.MaxUint32) // A float64 may be one off.
	for root*root > n {
		root--
	}
	return int64(root)
}
