// Package draco decodes the triangle meshes of Draco's bitstream 2.2, which is what
// KHR_draco_mesh_compression holds. A stream need not be trusted.
package draco

import (
	"errors"
	"fmt"
)

// Mesh is a list of triangles, with vertices in the order that Draco's own decoder gives them.
type Mesh struct {
	Vertices int
	// Indices has three for each triangle, all less than Vertices.
	Indices    []uint32
	Attributes []Attribute
}

// Attribute has one value for each vertex of a mesh.
type Attribute struct {
	// ID is the number by which glTF names the attribute.
	ID         int
	Type       Type
	Components int
	Normalized bool
	// Data is packed and little-endian. Quantised values are floats again.
	Data []byte
}

// Type is that of a component.
type Type uint8

// The types, by the bitstream's numbers.
const (
	Int8 Type = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	Bool
)

// size is in bytes, and zero if the type is unknown.
func (t Type) size() int {
	switch t {
	case Int8, Uint8, Bool:
		return 1
	case Int16, Uint16:
		return 2
	case Int32, Uint32, Float32:
		return 4
	case Int64, Uint64, Float64:
		return 8
	}
	return 0
}

// Decode returns the mesh that data holds.
//
// A few bytes can stand for a mesh of any size, so the limit is the caller's: reserve is asked
// for count things of bytesEach bytes before they are allocated, and its error ends the decoding.
// Slow passes ask for more than they allocate, so that what it grants bounds the time too.
// It is asked between passes over the mesh, and so also serves to cancel.
func Decode(data []byte, reserve func(count, bytesEach int) error) (*Mesh, error) {
	d := &decoder{reader: reader{data: data}, reserve: reserve}
	edgebreaker, err := d.readHeader()
	if err != nil {
		return nil, err
	}
	if edgebreaker {
		err = d.readEdgebreaker()
	} else {
		err = d.readSequential()
	}
	if err == nil {
		err = d.readAttributes()
	}
	if d.err != nil { // Whatever else went wrong came of the zeros that a failed reader returns.
		err = d.err
	}
	if err != nil {
		return nil, err
	}
	mesh := d.mesh // A copy, which does not keep the tables alive.
	return &mesh, nil
}

// decoder is the state of one Decode. Draco calls a vertex of the result a point, and so does
// this package: a vertex is a place where faces meet, which has several points on a seam.
type decoder struct {
	reader
	reserve func(count, bytesEach int) error
	mesh    Mesh

	// A sequential mesh has none of these.
	surface     *cornerTable
	seamed      []*cornerTable // The surface, cut along each set of seams.
	pointCorner []int32        // A corner of each point.
	traversals  map[traversalKey]*traversal

	positions *attribute // Once they are decoded, if they are integers.
}

var errShort = errors.New("its Draco data ends too soon; export or copy the model again")

func damaged(format string, args ...any) error {
	return fmt.Errorf("its Draco data is damaged: %s; export or copy the model again", fmt.Sprintf(format, args...))
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("its Draco data %s, which Keel does not read; export it with Draco 1.3 or later, or without compression",
		fmt.Sprintf(format, args...))
}
