package meshopt

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Streams that gltfpack wrote are read by the tests of asset/gltf. These are worked out by hand.

func padded(tail string, size int) string { return string(zeros[:size-len(tail)]) + tail }

// constant is a stream in which no element differs from the baseline.
func constant(element any) string {
	baseline := le(element)
	return "\xa0" + string(zeros[:len(baseline)]) + padded(baseline, 32)
}

func le(values any) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

var streams = map[string]struct {
	Layout
	data string
	want any
}{
	"bytes in two bits, with an escape": {
		Layout{"ATTRIBUTES", "", 3, 4},
		"\xa0" + "\x01\x9c\x00\x00\x00\x14" + "\x00\x00\x00" + padded("\x05\x06\x07\x08", 32),
		[]uint8{6, 6, 7, 8, 5, 6, 7, 8, 15, 6, 7, 8},
	},
	"shorts, as literals and single bits": {
		Layout{"ATTRIBUTES", "", 2, 4},
		"\xa1" + "\xa3" + "\x02\x01" + "\x01\x02\x00\x02" + padded("\xff\x00\x07\x00"+"\x01", 24),
		[]uint16{256, 7, 256 - 257 + 1<<16, 7},
	},
	"words, rotated by 4": {
		Layout{"ATTRIBUTES", "", 1, 4},
		"\xa1" + "\xab" + "\x31" + padded("\x01\x00\x00\x00"+"\x42", 24),
		[]uint32{0x10000002},
	},
	"triangles of every kind": {
		Layout{"TRIANGLES", "", 21, 2},
		"\xe1" + "\xf0\x10\x0f\x0e\x02\xff\xfe" + "\xc8\x01" + "\x1f\x03\x06" + "\x00" + string(zeros[:16]),
		[]uint16{0, 1, 2, 2, 1, 3, 2, 3, 100, 2, 100, 101, 2, 101, 3, 99, 101, 102, 0, 1, 2},
	},
	"indices from two baselines": {
		Layout{"INDICES", "", 4, 4}, "\xd1" + "\x14\x81\x04\x02\x05" + "\x00\x00\x00\x00", []uint32{5, 128, 4, 129},
	},
	"a normal below the equator": {Layout{"ATTRIBUTES", "OCTAHEDRAL", 1, 4}, constant([]int8{7, -4, 7, -127}), []int8{76, 0, -102, -127}},
	"a wide normal":              {Layout{"ATTRIBUTES", "OCTAHEDRAL", 1, 8}, constant([]int16{0, -3, 7, 9}), []int16{0, -19660, 26214, 9}},
	"a quarter turn":             {Layout{"ATTRIBUTES", "QUATERNION", 1, 8}, constant([]int16{0, -2047, 0, 2045}), []int16{0, 23170, 0, -23170}},
	"floats":                     {Layout{"ATTRIBUTES", "EXPONENTIAL", 1, 8}, constant([]uint32{0xfe000005, 0x03ffffff}), []float32{1.25, -8}},
	"a colour of four bits":      {Layout{"ATTRIBUTES", "COLOR", 1, 4}, constant([]int8{8, 3, -2, 8 | 5}), []uint8{13 * 17, 6 * 17, 7 * 17, 11 * 17}},
}

func TestStreamsByHand(t *testing.T) {
	for name, c := range streams {
		got, err := Decode([]byte(c.data), c.Layout)
		if diff := cmp.Diff([]byte(le(c.want)), got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
		for n := range len(c.data) {
			if _, err := Decode([]byte(c.data[:n]), c.Layout); err == nil {
				t.Errorf("%s: %d of %d bytes were enough", name, n, len(c.data))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	data := constant([]uint32{0})
	for want, c := range map[string]struct {
		Layout
		data string
	}{
		`mode "FANS" is unknown`:            {Layout{"FANS", "", 1, 4}, data},
		`filter "SEPIA" is unknown`:         {Layout{"ATTRIBUTES", "SEPIA", 1, 4}, data},
		"cannot have a stride of 6":         {Layout{"ATTRIBUTES", "", 1, 6}, data},
		"QUATERNION does not go with":       {Layout{"ATTRIBUTES", "QUATERNION", 1, 4}, data},
		"cannot hold 2000000000 elements":   {Layout{"ATTRIBUTES", "", 2e9, 4}, data},
		"starts with 0xa0":                  {Layout{"INDICES", "", 1, 4}, data},
		"no whole number of triangles":      {Layout{"TRIANGLES", "", 4, 4}, "\xe1" + data},
		"goes on past its last element":     {Layout{"ATTRIBUTES", "", 1, 4}, data + "\x00"},
		"has the unknown channel mode 0x03": {Layout{"ATTRIBUTES", "", 1, 4}, "\xa1\xaa" + padded("\x03", 24)},
	} {
		if _, err := Decode([]byte(c.data), c.Layout); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range streams {
		f.Add([]byte(c.data), c.Mode, c.Filter, c.Count, c.Stride)
	}
	f.Fuzz(func(t *testing.T, data []byte, mode, filter string, count, stride int) {
		out, err := Decode(data, Layout{mode, filter, count, stride})
		if err == nil && (len(out) != count*stride || len(out) > 1024*len(data)) {
			t.Errorf("%d bytes became %d, for %d elements of %d", len(data), len(out), count, stride)
		}
	})
}
