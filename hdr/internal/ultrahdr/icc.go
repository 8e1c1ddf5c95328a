package ultrahdr

import (
	"math"
	"unicode/utf16"
)

// sRGBProfile is an ICC profile of version 4.3, for a display. Ultra HDR asks for one.
func sRGBProfile() []byte {
	fixed := func(values ...float64) (data []byte) {
		for _, x := range values {
			data = pack(data, int32(math.Round(x*65536)))
		}
		return data
	}
	typed := func(kind string, data ...any) []byte { return pack([]byte(kind), uint32(0), pack(data...)) }
	text := func(s string) []byte {
		return typed("mluc", []uint32{1, 12}, []byte("enUS"), []uint32{uint32(2 * len(s)), 28}, utf16.Encode([]rune(s)))
	}
	// The colours are XYZ, adapted to D50 by the matrix in chad.
	d50, curve := fixed(0.9642, 1, 0.8249), typed("para", []uint16{3, 0}, fixed(2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045))
	tags := []struct {
		name string
		data []byte // A multiple of 4 bytes.
	}{
		{"desc", text("sRGB")}, {"cprt", text("None")}, {"wtpt", typed("XYZ ", d50)},
		{"chad", typed("sf32", fixed(1.04788, 0.02292, -0.05022, 0.02959, 0.99048, -0.01707, -0.00925, 0.01508, 0.75168))},
		{"rXYZ", typed("XYZ ", fixed(0.43604, 0.22248, 0.01392))},
		{"gXYZ", typed("XYZ ", fixed(0.38511, 0.7169, 0.09707))},
		{"bXYZ", typed("XYZ ", fixed(0.14305, 0.06061, 0.71391))},
		{"rTRC", curve}, {"gTRC", curve}, {"bTRC", curve},
	}
	const headerBytes = 128
	table, start := pack(uint32(len(tags))), headerBytes+4+12*len(tags)
	var contents []byte
	for _, tag := range tags {
		table = pack(table, []byte(tag.name), []uint32{uint32(start + len(contents)), uint32(len(tag.data))})
		contents = append(contents, tag.data...)
	}
	size, version, date := uint32(start+len(contents)), uint32(0x04300000), []uint16{2026, 1, 1, 0, 0, 0}
	return pack(size, uint32(0), version, []byte("mntrRGB XYZ "), date, []byte("acsp"), make([]byte, 28), d50, make([]byte, 48), table, contents)
}
