// Package photometry holds how bright a luminaire is in each direction.
package photometry

import (
	"hash/crc32"
	"math"

	"github.com/x448/float16"

	"github.com/keel/keel/internal/data/spirv"
)

const rows, columns = spirv.ProfileRows, spirv.ProfileColumns

// Table never changes. The zero Table is dark.
type Table struct {
	texels       [rows * columns * 2]byte
	peak, spread float32
	checksum     uint32
}

// New tabulates a function of degrees. What is not a positive number counts as dark.
func New(candela func(vertical, horizontal float32) float32) *Table {
	t, values := new(Table), make([]float32, rows*columns)
	for i := range values {
		if x := candela(float32(i/columns)*180/(rows-1), float32(i%columns)*360/columns); x > 0 && x <= math.MaxFloat32 {
			values[i], t.peak = x, max(t.peak, x)
			t.spread = min(float32(i/columns+1)*180/(rows-1), 180)
		}
	}
	for i := 0; t.peak > 0 && i < len(values); i++ {
		bits := float16.Fromfloat32(values[i] / t.peak).Bits()
		t.texels[2*i], t.texels[2*i+1] = byte(bits), byte(bits>>8)
	}
	t.checksum = crc32.ChecksumIEEE(t.texels[:])
	return t
}

// Peak returns the candela in the brightest direction.
func (t *Table) Peak() float32 { return t.peak }

// Spread returns the degrees from the axis past which all is dark.
func (t *Table) Spread() float32 { return t.spread }

// Checksum is that of the texels.
func (t *Table) Checksum() uint32 { return t.checksum }

// Texels returns each direction's share of the peak, as half floats.
func (t *Table) Texels() []byte { return t.texels[:] }

// Share returns that of the entry nearest to a direction, in a frame whose axis is -Z.
func (t *Table) Share(x, y, z float64) float32 {
	row := math.Round(math.Atan2(math.Hypot(x, y), -z) / math.Pi * (rows - 1))
	column := math.Round(math.Atan2(y, x)/(2*math.Pi)*columns) + columns
	if math.IsNaN(row + column) {
		return 0
	}
	i := 2 * (int(row)*columns + int(column)%columns)
	return float16.Frombits(uint16(t.texels[i]) | uint16(t.texels[i+1])<<8).Float32()
}
