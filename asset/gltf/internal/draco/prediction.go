package draco

import "cmp"

// The prediction schemes.
const (
	noPrediction       = -2
	difference         = 0
	parallelogram      = 1
	multiParallelogram = 4 // The constrained one.
	portableTexCoords  = 5
	geometricNormal    = 6
)

// The transforms, which say how a correction applies to a prediction.
const wrapTransform, octahedronTransform = 1, 3

// A predictor guesses a value from those before it. It returns false to leave the guess to
// the difference scheme.
type predictor func(guess []int32, value int) bool

// A corrector replaces a correction by the value that it makes of a guess.
type corrector func(correction, guess []int32)

// readIntegers sets an attribute's ints.
func (d *decoder) readIntegers(a *attribute) (err error) {
	scheme := int8(d.byte())
	if scheme != noPrediction {
		if err := d.checkScheme(a, scheme, d.byte()); err != nil {
			return err
		}
	}
	if err := d.reserveTime(a, scheme); err != nil {
		return err
	}
	if a.ints, err = d.readCorrections(a.count, a.width); err != nil {
		return err
	}
	if scheme == noPrediction || a.storage != octahedral {
		for i, zigzag := range a.ints {
			a.ints[i] = int32(uint32(zigzag)>>1) ^ -(zigzag & 1)
		}
	}
	if scheme == noPrediction {
		return d.err
	}
	predict, correct := d.readScheme(a, scheme)
	guess := make([]int32, a.width)
	for value := 0; value < a.count && d.err == nil; value++ {
		if !predict(guess, value) && value > 0 {
			copy(guess, a.at(value-1))
		}
		correct(a.at(value), guess)
	}
	return d.err
}

// reserveTime asks for the bytes that would take as long to fill as an attribute takes to
// predict. Otherwise thousands of narrow attributes could take seconds in little memory.
func (d *decoder) reserveTime(a *attribute, scheme int8) error {
	corners := 0
	if scheme == multiParallelogram || scheme == geometricNormal {
		corners = len(d.mesh.Indices)
	}
	return cmp.Or(d.reserve(max(a.count, d.mesh.Vertices), 16+8*a.width), d.reserve(corners, 8))
}

func (d *decoder) checkScheme(a *attribute, scheme int8, transform byte) error {
	normals, connected := a.storage == octahedral, a.order != nil
	if normals && transform != octahedronTransform || !normals && transform != wrapTransform {
		return unsupported("has prediction transform %d", transform)
	}
	var fits bool
	switch scheme {
	case difference:
		fits = true
	case parallelogram, multiParallelogram:
		fits = connected && !normals
	case portableTexCoords:
		fits = connected && !normals && a.width == 2 && d.positions != nil
	case geometricNormal:
		fits = connected && normals && d.positions != nil
	default:
		return unsupported("has prediction scheme %d", scheme)
	}
	if !fits {
		return damaged("prediction scheme %d does not suit attribute %d", scheme, a.ID)
	}
	return nil
}

func (d *decoder) readCorrections(count, width int) ([]int32, error) {
	if coded := d.byte() != 0; coded {
		return d.readSymbols(count, width)
	}
	size := int(d.byte())
	if size < 1 || size > 4 {
		return nil, damaged("its integers have %d bytes", size)
	}
	stored := d.array(count, width*size)
	if err := d.reserve(len(stored)/size, 4); err != nil {
		return nil, err
	}
	corrections := make([]int32, len(stored)/size)
	for i := range corrections {
		corrections[i] = int32(littleEndian(stored[i*size:][:size]))
	}
	return corrections, d.err
}

// readScheme reads what a scheme and its transform store after the corrections.
func (d *decoder) readScheme(a *attribute, scheme int8) (predictor, corrector) {
	predict := func([]int32, int) bool { return false }
	if a.storage == octahedral {
		square := d.readOctahedronTransform()
		if scheme == geometricNormal {
			predict = d.readNormalPredictor(a, square)
		}
		return predict, square.correct
	}
	switch scheme {
	case parallelogram:
		predict = func(guess []int32, value int) bool { return a.parallelogram(guess, value, a.order.reachedAt[value]) }
	case multiParallelogram:
		predict = d.readMultiParallelogram(a)
	case portableTexCoords:
		predict = d.readTexCoordPredictor(a)
	}
	return predict, d.readWrapTransform()
}

// readWrapTransform reads the range of the values. A correction that leaves it comes in at its other end.
func (d *decoder) readWrapTransform() corrector {
	low, high := int32(d.uint(4)), int32(d.uint(4))
	if low > high {
		d.fail(damaged("an attribute ranges from %d down to %d", low, high))
	}
	period := high - low + 1
	return func(correction, guess []int32) {
		for k, guessed := range guess {
			value := min(max(guessed, low), high) + correction[k]
			if value > high {
				value -= period
			} else if value < low {
				value += period
			}
			correction[k] = value
		}
	}
}
