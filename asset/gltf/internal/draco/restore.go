package draco

import (
	"encoding/binary"
	"math"
)

// restore sets an attribute's Data, with one value of its own type for each point.
func (d *decoder) restore(a *attribute) error {
	stride, size := a.stride(), a.Type.size()
	var write func(out []byte, value int)
	switch stored := a.Data; a.storage {
	case verbatim:
		write = func(out []byte, value int) { copy(out, stored[value*stride:]) }
	case integers:
		write = func(out []byte, value int) {
			for k, component := range a.at(value) {
				for i := range size {
					out[k*size+i] = byte(component >> (8 * i))
				}
			}
		}
	case quantized:
		write = d.readQuantization(a)
	case octahedral:
		write = d.readOctahedron(a)
	}
	if d.err != nil {
		return d.err
	}
	if err := d.reserve(d.mesh.Vertices, stride); err != nil {
		return err
	}
	a.Data = make([]byte, d.mesh.Vertices*stride)
	for point := range d.mesh.Vertices {
		value := point
		if a.order != nil {
			value = a.order.value(d.pointCorner[point])
		}
		write(a.Data[point*stride:][:stride], value)
	}
	return nil
}

func (a *attribute) at(value int) []int32 { return a.ints[value*a.width:][:a.width] }

func (d *decoder) readBitDepth(least byte) byte {
	bits := d.byte()
	if bits < least || bits > 30 {
		d.fail(damaged("an attribute is quantised to %d bits", bits))
	}
	return bits
}

// Here and below, products are converted to keep the compiler from fusing them with sums, so
// that every machine gets the same bits.
func (d *decoder) readQuantization(a *attribute) func(out []byte, value int) {
	origin := make([]float32, a.width)
	for k := range origin {
		origin[k] = d.float()
	}
	step := d.float() / float32(int32(1)<<d.readBitDepth(1)-1)
	return func(out []byte, value int) {
		for k, steps := range a.at(value) {
			putFloat(out[4*k:], float32(float32(steps)*step)+origin[k])
		}
	}
}

func (d *decoder) readOctahedron(a *attribute) func(out []byte, value int) {
	step := 2 / float32(int32(1)<<d.readBitDepth(2)-2)
	return func(out []byte, value int) {
		st := a.at(value)
		y, z := float32(float32(st[0])*step)-1, float32(float32(st[1])*step)-1
		x := 1 - max(y, -y) - max(z, -z)
		if x < 0 {
			y, z = shrink(y, -x), shrink(z, -x)
		}
		scale := 1 / float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z))))
		putFloat(out, x*scale)
		putFloat(out[4:], y*scale)
		putFloat(out[8:], z*scale)
	}
}

// shrink moves a number towards zero.
func shrink(number, by float32) float32 {
	if number < 0 {
		return number + by
	}
	return number - by
}

func putFloat(out []byte, value float32) { binary.LittleEndian.PutUint32(out, math.Float32bits(value)) }
