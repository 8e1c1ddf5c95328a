package hdr

import (
	"errors"
	"fmt"
)

// rgbe is a Radiance pixel: three mantissas and the exponent that they share.
type rgbe [4]byte

var (
	errCutOff  = errors.New("the file is cut off")
	errLongRun = errors.New("a run goes past the end")
)

// readScanlines unpacks count scanlines, and passes each to use in a buffer that it reuses.
func readScanlines(data []byte, count, length int, use func(i int, line []rgbe)) (err error) {
	line := make([]rgbe, length)
	for i := range count {
		// A flat scanline cannot start like this, since its largest mantissa is at least 128.
		if length >= 8 && length < 1<<15 && len(data) >= 4 && data[0] == 2 && data[1] == 2 && data[2] < 128 {
			data, err = readPlanar(line, data)
		} else {
			data, err = readFlat(line, data)
		}
		if err != nil {
			return fmt.Errorf("scanline %d of %d: %w", i+1, count, err)
		}
		use(i, line)
	}
	return nil
}

// readPlanar unpacks a scanline whose four channels are run-length coded one after another.
func readPlanar(line []rgbe, data []byte) (rest []byte, err error) {
	if length := int(data[2])<<8 | int(data[3]); length != len(line) {
		return nil, fmt.Errorf("it has %d pixels, but the header says %d", length, len(line))
	}
	data = data[4:]
	for channel := range len(rgbe{}) {
		for todo := line; len(todo) > 0; {
			if len(data) == 0 {
				return nil, errCutOff
			}
			count, stored, step := int(data[0]), int(data[0]), 1
			if count > 128 {
				count, stored, step = count-128, 1, 0
			}
			if count > len(todo) {
				return nil, errLongRun
			}
			if 1+stored > len(data) {
				return nil, errCutOff
			}
			for i := range count {
				todo[i][channel] = data[1+i*step]
			}
			todo, data = todo[count:], data[1+stored:]
		}
	}
	return data, nil
}

// readFlat unpacks a scanline of whole pixels, in which (1, 1, 1, n) repeats the last one
// n times. Consecutive markers are the digits of one count, lowest first.
func readFlat(line []rgbe, data []byte) (rest []byte, err error) {
	shift := 0
	for x := 0; x < len(line); data = data[4:] {
		if len(data) < 4 {
			return nil, errCutOff
		}
		p := rgbe(data)
		if p[0] != 1 || p[1] != 1 || p[2] != 1 {
			line[x] = p
			x, shift = x+1, 0
			continue
		}
		if x == 0 {
			return nil, errors.New("a run has no pixel to repeat")
		}
		if int(p[3]) > (len(line)-x)>>shift {
			return nil, errLongRun
		}
		for range int(p[3]) << shift {
			line[x] = line[x-1]
			x++
		}
		shift += 8
	}
	return data, nil
}
