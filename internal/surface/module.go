package surface

import (
	"encoding/binary"
	"iter"
	"slices"
)

// TimeMark is the ID of a specialisation constant that is added to the time wherever that is read.
const TimeMark = 100

// The parts of SPIR-V that are looked at.
const (
	headerWords          = 5
	opCapability         = 17
	opDecorate           = 71
	decorationSpecID     = 1
	capabilityMatrix     = 0
	capabilityImageQuery = 50
)

// instructions yields the operands of those with an opcode.
func instructions(code string, op uint32) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		words := make([]uint32, len(code)/4)
		_, _ = binary.Decode([]byte(code), binary.LittleEndian, words) // There are enough bytes.
		for words = words[min(headerWords, len(words)):]; len(words) > 0; words = words[words[0]>>16:] {
			length := int(words[0] >> 16)
			if length == 0 || length > len(words) || words[0]&0xffff == op && length > 1 && !yield(words[1:length]) {
				return
			}
		}
	}
}

func readsTime(code string) bool {
	for operands := range instructions(code, opDecorate) {
		if slices.Equal(operands[1:], []uint32{decorationSpecID, TimeMark}) {
			return true
		}
	}
	return false
}

// Fits reports whether a module asks no more of a device than the variant's standard form does.
func (v *Variant) Fits(code string) bool {
	offered := []uint32{capabilityMatrix, capabilityImageQuery}
	for operands := range instructions(v.Standard, opCapability) {
		offered = append(offered, operands[0])
	}
	for operands := range instructions(code, opCapability) {
		if !slices.Contains(offered, operands[0]) {
			return false
		}
	}
	return true
}
