package spirvreflect

import "encoding/binary"

// WithEarlyTests returns a fragment shader as if it declared early_fragment_tests, which no
// specialisation constant can. It must be one that has been parsed without error.
func WithEarlyTests(code string) string {
	const modeEarlyFragmentTests = 9
	word := func(i int) uint32 { return binary.LittleEndian.Uint32([]byte(code[4*i : 4*i+4])) }
	for at := spirvHeaderWords; 4*at < len(code); at += int(word(at) >> 16) {
		if word(at)&0xffff == opExecutionMode { // Every fragment shader has one, for its origin.
			mode, _ := binary.Append(nil, binary.LittleEndian, [...]uint32{3<<16 | opExecutionMode, word(at + 1), modeEarlyFragmentTests})
			return code[:4*at] + string(mode) + code[4*at:]
		}
	}
	return code
}
