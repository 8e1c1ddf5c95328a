package spirvreflect

import (
	"encoding/binary"
	"slices"
)

const (
	capabilityRayQuery = 4472

	opUndef         = 1
	opToStructure   = 4447
	opTypeRayQuery  = 4472 // Those from here to opConfirmHit have no result.
	opConfirmHit    = 4476
	opProceed       = 4477
	opGetHitType    = 4479
	opTypeStructure = 5341
	opFirstGetter   = 6016
	opLastGetter    = 6032
)

// HasRayQueries reports whether the module needs VK_KHR_ray_query.
func (m *Module) HasRayQueries() bool { return slices.Contains(m.Capabilities, capabilityRayQuery) }

// WithoutRayQueries returns a shader for a device that lacks them, which would refuse even code that a
// specialisation constant turns off. What they would give is undefined. The shader must have been parsed without
// error, have no names, and reach its structures by address.
func WithoutRayQueries(code string) string {
	words := make(operands, len(code)/4)
	_, _ = binary.Decode([]byte(code), binary.LittleEndian, []uint32(words)) // The sizes agree.
	instructions := func(yield func(uint32, operands) bool) {
		for rest := words[spirvHeaderWords:]; len(rest) > 0 && yield(rest[0]&0xffff, rest[1:rest[0]>>16]); {
			rest = rest[rest[0]>>16:]
		}
	}
	gone := map[uint32]bool{}
	for op, o := range instructions {
		if op == opTypeRayQuery || op == opTypeStructure || op == opTypePointer && gone[o[2]] {
			gone[o[0]] = true
		} else if op == opVariable && gone[o[0]] {
			gone[o[1]] = true
		}
	}
	kept := slices.Clone(words[:spirvHeaderWords])
	for op, o := range instructions {
		switch {
		case op == opCapability && o[0] == capabilityRayQuery, op == opExtension && o.text() == "SPV_KHR_ray_query",
			op == opToStructure, op >= opTypeRayQuery && op <= opConfirmHit, op == opTypeStructure, (op == opTypePointer || op == opVariable) && gone[o[0]]:
			continue
		case op == opProceed || op == opGetHitType || op >= opFirstGetter && op <= opLastGetter:
			op, o = opUndef, o[:2]
		case op == opEntryPoint:
			named := 3 + len(o.from(2).text())/4
			o = slices.Concat(o[:named], slices.DeleteFunc(slices.Clone(o[named:]), func(id uint32) bool { return gone[id] }))
		}
		kept = append(append(kept, uint32(len(o)+1)<<16|op), o...)
	}
	bytes, _ := binary.Append(nil, binary.LittleEndian, []uint32(kept)) // Words always encode.
	return string(bytes)
}
