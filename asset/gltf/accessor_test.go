package gltf

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestComponentsAndPadding(t *testing.T) {
	const pad = 99
	for name, c := range map[string]struct {
		shape      string
		component  integer
		normalized bool
		data       any
		want       []float32
	}{
		"snorm8":     {"VEC4", signedByte, true, []int8{-128, -127, 0, 127}, []float32{-1, -1, 0, 1}},
		"unorm8":     {"VEC3", unsignedByte, true, []uint8{0, 51, 255}, []float32{0, 0.2, 1}},
		"snorm16":    {"VEC2", signedShort, true, []int16{-32768, 32767}, []float32{-1, 1}},
		"unorm16":    {"VEC2", unsignedShort, true, []uint16{13107, 65535}, []float32{0.2, 1}},
		"quantised":  {"VEC3", signedShort, false, []int16{-300, 0, 7}, []float32{-300, 0, 7}},
		"uint32":     {"SCALAR", unsignedInt, false, []uint32{70000}, []float32{70000}},
		"byte MAT2":  {"MAT2", unsignedByte, false, []uint8{1, 2, pad, pad, 3, 4, pad, pad, 5, 6, pad, pad, 7, 8, pad, pad}, []float32{1, 2, 3, 4, 5, 6, 7, 8}},
		"byte MAT3":  {"MAT3", signedByte, false, []int8{1, 2, 3, pad, 4, 5, 6, pad, 7, 8, 9, pad}, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9}},
		"short MAT3": {"MAT3", signedShort, false, []int16{1, 2, 3, pad, 4, 5, 6, pad, 7, 8, 9, pad}, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9}},
	} {
		f := triangle().accessor(c.shape, c.component, c.normalized, c.data)
		doc, err := parse([]byte(f.text("")))
		if err != nil {
			t.Fatal(err)
		}
		a, err := (&loader{doc: doc, buffers: [][]byte{f.bin}}).open(ref{1, true}, c.shape)
		if err != nil {
			t.Fatal(err)
		}
		wantNear(t, name, a.floats(), c.want)
	}
}

func TestInterleaved(t *testing.T) {
	f := triangle()
	// The view ends with its last element, short of a whole stride.
	f.view([]float32{1, 2, 3, 0.1, 0.2, 99, 4, 5, 6, 0.3, 0.4, 99, 7, 8, 0, 0.5, 0.6}, `,"byteStride":24`)
	f.set("accessors", `[{"bufferView":1,"type":"VEC3","componentType":5126,"count":3},
		{"bufferView":1,"byteOffset":12,"type":"VEC2","componentType":5126,"count":3}]`)
	p := first(f.primitive(`,"TEXCOORD_1":1`, ``).load(t))
	wantNear(t, "positions", p.Positions, []mgl32.Vec3{{1, 2, 3}, {4, 5, 6}, {7, 8, 0}})
	wantNear(t, "UV", p.UV, [2][]mgl32.Vec2{nil, {{0.1, 0.2}, {0.3, 0.4}, {0.5, 0.6}}})
}

// sparse returns a triangle whose positions are sparse, over the given base.
func sparse(base string, indices ...uint8) *file {
	f := triangle()
	f.view(indices, "")
	f.view([]float32{7, 8, 9, 4, 5, 6}, "")
	return f.set("accessors", `[{%s"type":"VEC3","componentType":5126,"count":3,
		"sparse":{"count":%d,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}}}]`, base, len(indices))
}

func TestSparse(t *testing.T) {
	wantNear(t, "over data", first(sparse(`"bufferView":0,`, 0, 2).load(t)).Positions, []mgl32.Vec3{{7, 8, 9}, {1, 0, 0}, {4, 5, 6}})
	wantNear(t, "over zeros, not view 0", first(sparse(``, 0, 2).load(t)).Positions, []mgl32.Vec3{{7, 8, 9}, {}, {4, 5, 6}})

	part := sparse(`"bufferView":0,`, 0, 2).accessor("SCALAR", unsignedByte, false, []uint8{2, 1}).primitive(``, `,"indices":1,"mode":1`)
	p := first(part.load(t))
	wantNear(t, "only the vertices in use", p.Positions, []mgl32.Vec3{{1, 0, 0}, {4, 5, 6}})
	wantNear(t, "their indices", p.Indices, []uint32{1, 0})
}
