package meshopt

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// decodeIndices reads each index as a step from one of two earlier ones.
func decodeIndices(out, data []byte, stride int) error {
	const padding = 4
	if data[0] != 0xd1 {
		return wrongHeader(data[0])
	}
	if len(data) < 1+padding {
		return errShort
	}
	in := stream{rest: data[1 : len(data)-padding]}
	var last [2]uint32
	for index := range slices.Chunk(out, stride) {
		v := in.varint()
		last[v&1] += unzigzag(v >> 1)
		putIndex(index, last[v&1])
	}
	return in.end()
}

func putIndex(out []byte, index uint32) {
	if len(out) == 2 {
		binary.LittleEndian.PutUint16(out, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out, index)
	}
}

// decodeTriangles reads a code for each triangle, then the bytes that some codes call for, then a
// table of the commonest of those bytes.
func decodeTriangles(out, data []byte, stride int) error {
	const tableSize = 16
	count := len(out) / stride
	switch {
	case data[0] != 0xe1:
		return wrongHeader(data[0])
	case count%3 != 0:
		return fmt.Errorf("its %d indices are no whole number of triangles", count)
	case len(data) < 1+count/3+tableSize:
		return errShort
	}
	codes, table := data[1:1+count/3], data[len(data)-tableSize:]
	t := triangles{in: stream{rest: data[1+len(codes) : len(data)-tableSize]}}
	for _, code := range codes {
		var corners [3]uint32
		switch {
		case code < 0xf0:
			corners = t.onEdge(code>>4, code&0xf)
		case code < 0xfe:
			corners = t.apart(unseen, table[code&0xf])
		default:
			sources := t.in.byte()
			if sources == 0 {
				t.next = 0 // Another mesh's stream was joined on here.
			}
			corners = t.apart([...]byte{unseen, spelled}[code&1], sources)
		}
		for _, index := range corners {
			putIndex(out[:stride], index)
			out = out[stride:]
		}
	}
	return t.in.end()
}

// Where a corner comes from. The values between these two name a recent vertex.
const (
	unseen  = 0x0 // The lowest index not used yet.
	spelled = 0xf // A step from the last spelled index, in the stream.
)

// triangles is what a decoder remembers of the triangles so far.
type triangles struct {
	in         stream
	next, last uint32
	edges      recent[[2]uint32]
	vertices   recent[uint32]
}

// onEdge makes a triangle of a recent edge and one more corner.
func (t *triangles) onEdge(age, source byte) [3]uint32 {
	const before, after = 0xd, 0xe
	edge := t.edges.at(age)
	var c uint32
	switch source {
	case unseen, spelled:
		c = t.corner(source)
		t.vertices.push(c)
	case before, after:
		t.last += 2*uint32(source-before) - 1
		c = t.last
		t.vertices.push(c)
	default:
		c = t.vertices.at(source)
	}
	t.edges.push([2]uint32{c, edge[1]})
	t.edges.push([2]uint32{edge[0], c})
	return [3]uint32{edge[0], edge[1], c}
}

// apart makes a triangle that shares no recent edge.
func (t *triangles) apart(first, others byte) (corners [3]uint32) {
	sources := [3]byte{first, others >> 4, others & 0xf}
	for i, source := range sources {
		corners[i] = t.corner(source)
	}
	for i, source := range sources {
		if source == unseen || source == spelled {
			t.vertices.push(corners[i])
		}
		t.edges.push([2]uint32{corners[(i+1)%3], corners[i]})
	}
	return corners
}

func (t *triangles) corner(source byte) uint32 {
	switch source {
	case unseen:
		t.next++
		return t.next - 1
	case spelled:
		t.last += unzigzag(t.in.varint())
		return t.last
	}
	return t.vertices.at(source - 1)
}

// recent holds the last 16 of something.
type recent[T any] struct {
	items  [16]T
	newest byte
}

func (r *recent[T]) push(item T) {
	r.newest++
	r.items[r.newest%16] = item
}

func (r *recent[T]) at(age byte) T { return r.items[(r.newest-age)%16] }
