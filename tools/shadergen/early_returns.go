package main

import (
	"encoding/binary"
	"slices"
)

// withReturnsAsLoops rewrites what the optimiser makes of a function that returns early: a switch with only a default,
// which each return breaks out of. That becomes a loop which never repeats.
//
// Mesa before 23.1 cannot tell that every way through such a switch sets the result. In a loop, it keeps the last
// turn's result too, which costs a register for each number of every such function, all the way round.
func withReturnsAsLoops(code []byte) []byte {
	const (
		headerWords, boundWord                                     = 5, 3
		opLoopMerge, opSelectionMerge, opLabel, opBranch, opSwitch = 4<<16 | 246, 3<<16 | 247, 2<<16 | 248, 2<<16 | 249, 3<<16 | 251
	)
	words := make([]uint32, len(code)/4)
	_, _ = binary.Decode(code, binary.LittleEndian, words) // The sizes agree.
	out := slices.Clone(words[:headerWords])
	for rest := words[headerWords:]; len(rest) > 0; {
		length := rest[0] >> 16
		if rest[0] == opSelectionMerge && rest[3] == opSwitch {
			merge, body, header, next := rest[1], rest[5], out[boundWord], out[boundWord]+1
			out = append(out, opBranch, header, opLabel, header, opLoopMerge, merge, next, 0, opBranch, body, opLabel, next, opBranch, header)
			out[boundWord], length = next+1, 6
		} else {
			out = append(out, rest[:length]...)
		}
		rest = rest[length:]
	}
	code, _ = binary.Append(nil, binary.LittleEndian, out) // Words always encode.
	return code
}
