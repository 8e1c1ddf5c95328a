package shader

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
)

// A cooked file is the magic, the version, some parts that each follow their length, and a
// SHA-256 of all that. Numbers are 32 bits, little-endian. The parts are the host's source, the
// fingerprint, and the modules. A later Keel needs only the first, whatever became of its shaders.
const (
	magic   = "KEELSHDR"
	version = 1

	sourceExtension = ".glsl"
	cookedExtension = ".kshader"
)

type cooked struct {
	source, fingerprint string
	modules             []string
}

func (c cooked) encode() []byte {
	data := binary.LittleEndian.AppendUint32([]byte(magic), version)
	for _, part := range append([]string{c.source, c.fingerprint}, c.modules...) {
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(part))), part...)
	}
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

var errDamaged = errors.New("it is damaged or cut short; cook it again")

func decode(data []byte) (cooked, error) {
	const header = len(magic) + 4
	if !bytes.HasPrefix(data, []byte(magic)) {
		return cooked{}, errors.New("it is not a cooked shader, and its name does not end in " + sourceExtension)
	}
	end := len(data) - sha256.Size
	if end < header {
		return cooked{}, errDamaged
	}
	if v := binary.LittleEndian.Uint32(data[len(magic):]); v > version {
		return cooked{}, fmt.Errorf("it is of version %d, and Keel reads up to version %d; update Keel, or cook it again", v, version)
	}
	if sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return cooked{}, errDamaged
	}
	var parts []string
	for rest := data[header:end]; len(rest) > 0; {
		if len(rest) < 4 || uint64(binary.LittleEndian.Uint32(rest)) > uint64(len(rest)-4) {
			return cooked{}, errDamaged
		}
		next := 4 + int(binary.LittleEndian.Uint32(rest))
		parts, rest = append(parts, string(rest[4:next])), rest[next:]
	}
	if len(parts) < 2 {
		return cooked{}, errDamaged
	}
	return cooked{parts[0], parts[1], parts[2:]}, nil
}
