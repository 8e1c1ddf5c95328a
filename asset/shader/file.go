package shader

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/keel/keel/asset/stream"
)

const (
	sourceExtension = ".glsl"
	cookedExtension = ".kshader"
)

// The payload is some parts that each follow their 32-bit length: the host's source, the
// fingerprint, and the modules. A later Keel needs only the first, so a change to its shaders, or
// to their number, is no reason to raise the version.
var format = stream.Format{Kind: "shader", Version: 1}

type cooked struct {
	source, fingerprint string
	modules             []string
}

func (c cooked) encode() []byte {
	var payload []byte
	for _, part := range append([]string{c.source, c.fingerprint}, c.modules...) {
		payload = append(binary.LittleEndian.AppendUint32(payload, uint32(len(part))), part...)
	}
	return format.Encode(payload)
}

// decode leaves it to the caller to name the file.
func decode(data []byte) (cooked, error) {
	rest, err := format.Decode("", data)
	if err != nil {
		return cooked{}, errors.Unwrap(err)
	}
	var parts []string
	for len(rest) >= 4 && uint64(binary.LittleEndian.Uint32(rest)) <= uint64(len(rest)-4) {
		next := 4 + int(binary.LittleEndian.Uint32(rest))
		parts, rest = append(parts, string(rest[4:next])), rest[next:]
	}
	if len(parts) < 2 || len(rest) > 0 {
		return cooked{}, fmt.Errorf("%w: its parts do not add up; cook it again", stream.ErrCorrupt)
	}
	return cooked{parts[0], parts[1], parts[2:]}, nil
}
