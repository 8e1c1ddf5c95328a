package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// filter returns the function that turns decoded elements, in place, into what accessors read.
func (l Layout) filter() (func(data []byte, stride int), error) {
	var unfilter func([]byte, int)
	var fits bool
	switch l.Filter {
	case "", "NONE":
		return func([]byte, int) {}, nil
	case "OCTAHEDRAL":
		unfilter, fits = eachVector(octahedral), l.Stride <= 8
	case "QUATERNION":
		unfilter, fits = eachVector(quaternion), l.Stride == 8
	case "COLOR":
		unfilter, fits = eachVector(color), l.Stride <= 8
	case "EXPONENTIAL":
		unfilter, fits = exponential, true
	default:
		return nil, fmt.Errorf("compression filter %.40q is unknown", l.Filter)
	}
	if !fits || l.Mode != "ATTRIBUTES" {
		return nil, fmt.Errorf("filter %s does not go with mode %s at a stride of %d", l.Filter, l.Mode, l.Stride)
	}
	return unfilter, nil
}

// eachVector applies f to elements of four signed components of 8 or 16 bits. It tells f the
// largest value that one can hold, and rounds the results.
func eachVector(f func(v [4]int, largest int) [4]float64) func([]byte, int) {
	return func(data []byte, stride int) {
		for element := range slices.Chunk(data, stride) {
			var v [4]int
			for i := range v {
				if v[i] = int(int8(element[i])); stride == 8 {
					v[i] = int(int16(binary.LittleEndian.Uint16(element[2*i:])))
				}
			}
			for i, x := range f(v, 1<<(2*stride-1)-1) {
				if rounded := int32(math.Round(x)); stride == 8 {
					binary.LittleEndian.PutUint16(element[2*i:], uint16(rounded))
				} else {
					element[i] = byte(rounded)
				}
			}
		}
	}
}

// octahedral unfolds a unit vector. The third component is what stands for 1 in the first two,
// and the fourth, a tangent's sign, passes through.
func octahedral(v [4]int, largest int) [4]float64 {
	x, y := float64(v[0]), float64(v[1])
	z := float64(max(v[2], 1)) - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	scale := float64(largest) / math.Sqrt(x*x+y*y+z*z)
	return [4]float64{x * scale, y * scale, z * scale, float64(v[3])}
}

// quaternion restores the largest component from the other three. The fourth value holds its
// place in its two low bits, and what stands for 1/√2 in the rest.
func quaternion(v [4]int, largest int) (q [4]float64) {
	omitted, scale, rest := v[3]&3, 1/(math.Sqrt2*float64(v[3]|3)), 1.0
	for i, kept := range v[:3] {
		x := float64(kept) * scale
		q[(omitted+1+i)%4] = x * float64(largest)
		rest -= x * x
	}
	q[omitted] = math.Sqrt(max(rest, 0)) * float64(largest)
	return q
}

// color turns YCoCg into unsigned RGBA. Alpha's highest set bit marks the precision of all four.
func color(v [4]int, largest int) [4]float64 {
	full := 2*largest + 1
	y, co, cg, alpha := v[0]&full, v[1], v[2], v[3]&full
	one := 1<<bits.Len(uint(alpha|1)) - 1
	alpha = alpha<<1&one | alpha&1
	scale := float64(full) / float64(one)
	return [4]float64{float64(y+co-cg) * scale, float64(y+cg) * scale, float64(y-co-cg) * scale, float64(alpha) * scale}
}

// exponential makes floats of words that hold an 8-bit exponent over a 24-bit mantissa.
func exponential(data []byte, _ int) {
	for word := range slices.Chunk(data, 4) {
		v := int32(binary.LittleEndian.Uint32(word))
		binary.LittleEndian.PutUint32(word, math.Float32bits(float32(math.Ldexp(float64(v<<8>>8), int(v>>24)))))
	}
}
