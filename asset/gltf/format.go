package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
)

// The types of component, by OpenGL's numbers.
const (
	signedByte    = 5120
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

var (
	componentSizes = map[integer]int{signedByte: 1, unsignedByte: 1, signedShort: 2, unsignedShort: 2, unsignedInt: 4, float: 4}
	shapes         = map[string]struct{ rows, columns int }{
		"SCALAR": {1, 1}, "VEC2": {2, 1}, "VEC3": {3, 1}, "VEC4": {4, 1}, "MAT2": {2, 2}, "MAT3": {3, 3}, "MAT4": {4, 4},
	}
)

// format is the layout in bytes of one element of an accessor.
type format struct {
	component     integer
	normalized    bool
	rows, columns int
	componentSize int
	columnSize    int
}

func newFormat(shape string, component integer, normalized bool) (format, error) {
	f := format{
		component: component, normalized: normalized, componentSize: componentSizes[component],
		rows: shapes[shape].rows, columns: shapes[shape].columns,
	}
	if f.componentSize == 0 {
		return f, fmt.Errorf("component type %d is unknown", component)
	}
	if f.columnSize = f.rows * f.componentSize; f.columns > 1 {
		f.columnSize = (f.columnSize + 3) &^ 3 // A matrix's columns start on four bytes.
	}
	return f, nil
}

func (f *format) size() int       { return f.columns * f.columnSize }
func (f *format) components() int { return f.columns * f.rows }

func (f *format) unsigned() bool {
	return f.component == unsignedByte || f.component == unsignedShort || f.component == unsignedInt
}

// decode reads the components of the element at the start of data.
func (f *format) decode(out []float32, data []byte) {
	for column := range f.columns {
		for row := range f.rows {
			out[column*f.rows+row] = f.float(data[column*f.columnSize+row*f.componentSize:])
		}
	}
}

// float reads one component. Any type may hold any attribute, which covers KHR_mesh_quantization.
func (f *format) float(data []byte) float32 {
	var value, largest float32
	switch f.component {
	case float:
		return math.Float32frombits(binary.LittleEndian.Uint32(data))
	case signedByte:
		value, largest = float32(int8(data[0])), math.MaxInt8
	case signedShort:
		value, largest = float32(int16(binary.LittleEndian.Uint16(data))), math.MaxInt16
	default:
		value, largest = float32(f.uint(data)), float32(int64(1)<<(8*f.componentSize)-1)
	}
	if f.normalized {
		return max(value/largest, -1)
	}
	return value
}

// uint reads one component of an unsigned format.
func (f *format) uint(data []byte) uint32 {
	switch f.componentSize {
	case 1:
		return uint32(data[0])
	case 2:
		return uint32(binary.LittleEndian.Uint16(data))
	}
	return binary.LittleEndian.Uint32(data)
}
