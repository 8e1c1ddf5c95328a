package spirvreflect

import "cmp"

// Type is a type of SPIR-V. A pointer is the same as what it points to, and an array is the
// same as its element but for its size.
type Type struct {
	// Name is a struct's, or "float", "int", "uint" or "bool" for those and their vectors and matrices.
	Name  string
	Array bool
	// Bytes does not count an array of unknown length.
	Bytes         int
	Rows, Columns int
	Members       []Member

	op uint32
	// image is the operands of an image's type, from the type of its texels on.
	image operands
	// block is a struct's ID. It is readOnly or writeOnly if all its members are.
	block               uint32
	readOnly, writeOnly bool
}

// Member is a part of a struct.
type Member struct {
	Name   string
	Offset int
	Type   Type
}

// classAddress is that of pointers which are device addresses.
const classAddress = 5349

func (p *parser) dataType(op uint32, o operands) Type {
	part := p.types[o.at(1)]
	times := func(bytes int, count uint32) int { return min(bytes, 1<<30) * int(count) } // Cannot overflow.
	switch op {
	case opTypeBool:
		return Type{op: op, Name: "bool", Bytes: 4}
	case opTypeInt:
		return Type{op: op, Name: [...]string{"uint", "int"}[o.at(2)&1], Bytes: int(o.at(1) / 8)}
	case opTypeFloat:
		return Type{op: op, Name: "float", Bytes: int(o.at(1) / 8)}
	case opTypeVector:
		return Type{op: op, Name: part.Name, Bytes: times(part.Bytes, o.at(2)), Rows: int(o.at(2))}
	case opTypeMatrix:
		return Type{op: op, Name: part.Name, Bytes: times(part.Bytes, o.at(2)), Rows: part.Rows, Columns: int(o.at(2))}
	case opTypeImage:
		return Type{op: op, image: o.from(1)}
	case opTypeSampledImage:
		return Type{op: op, image: part.image}
	case opTypeArray, opTypeRuntimeArray:
		stride := cmp.Or(int(p.decorations[decoration{o.at(0), whole, decorationArrayStride}]), part.Bytes)
		part.Array, part.Bytes = true, times(stride, p.values[o.at(2)])
		return part
	case opTypeStruct:
		return p.structure(o.at(0), o.from(1))
	case opTypePointer:
		if o.at(1) == classAddress {
			return Type{op: op, Bytes: 8}
		}
		return p.types[o.at(2)]
	}
	return Type{op: op}
}

func (p *parser) structure(id uint32, members operands) Type {
	s := Type{op: opTypeStruct, Name: p.names[decoration{id, whole, opName}], block: id, readOnly: true, writeOnly: true}
	for i, member := range members {
		i, t := uint32(i), p.types[member]
		if stride, ok := p.decorations[decoration{id, i, decorationMatrixStride}]; ok && !t.Array {
			if t.Bytes = t.Columns * int(stride); p.decorated(id, i, decorationRowMajor) {
				t.Bytes = t.Rows * int(stride)
			}
		}
		start := s.Bytes
		if offset, ok := p.decorations[decoration{id, i, decorationOffset}]; ok {
			start = int(offset)
		}
		s.Bytes, s.Members = max(s.Bytes, start+t.Bytes), append(s.Members, Member{p.names[decoration{id, i, opName}], start, t})
		s.readOnly = s.readOnly && p.decorated(id, i, decorationNonWritable)
		s.writeOnly = s.writeOnly && p.decorated(id, i, decorationNonReadable)
	}
	return s
}
