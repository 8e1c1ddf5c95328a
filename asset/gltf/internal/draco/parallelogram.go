package draco

// parallelogram completes the face across from a corner to a parallelogram, if all three of
// that face's values come before the given one.
func (a *attribute) parallelogram(guess []int32, value int, corner int32) bool {
	across := a.order.opposite[corner]
	if across == none {
		return false
	}
	far, first, second := a.order.value(across), a.order.value(next(across)), a.order.value(previous(across))
	if max(far, first, second) >= value {
		return false
	}
	for k := range guess {
		guess[k] = a.ints[first*a.width+k] + a.ints[second*a.width+k] - a.ints[far*a.width+k]
	}
	return true
}

// readMultiParallelogram returns a predictor that averages up to four parallelograms around a
// vertex, less those that the encoder flagged as lying over a crease.
func (d *decoder) readMultiParallelogram(a *attribute) predictor {
	const most = 4
	var creases [most]flagReader // By the number of parallelograms that a vertex has.
	var flagsLeft [most]int
	for i := range creases {
		if flagsLeft[i] = d.count(); flagsLeft[i] > 0 {
			creases[i] = d.flags()
		}
	}
	var fan []int32
	candidates := make([]int32, most*a.width)
	return func(guess []int32, value int) bool {
		found := 0
		fan = a.order.fan(fan[:0], a.order.reachedAt[value])
		for _, corner := range fan {
			if found < most && a.parallelogram(candidates[found*a.width:][:a.width], value, corner) {
				found++
			}
		}
		if found == 0 {
			return false
		}
		if flagsLeft[found-1] -= found; flagsLeft[found-1] < 0 {
			d.fail(damaged("attribute %d has too few crease flags", a.ID))
		}
		clear(guess)
		var used int32
		for i := range found {
			if creases[found-1].next() {
				continue
			}
			used++
			for k := range guess {
				guess[k] += candidates[i*a.width+k]
			}
		}
		for k := range guess {
			guess[k] /= max(used, 1)
		}
		return used > 0
	}
}
