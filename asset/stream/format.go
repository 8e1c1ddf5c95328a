// Package stream reads cooked files: it checks them, loads them in the background, and keeps
// each in memory for as long as someone holds it.
package stream

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"

	"github.com/keel/keel/internal/base/inputfile"
)

// Format is a kind of cooked file. All kinds share a header, which holds the kind, its version,
// the payload's length and a checksum.
type Format struct {
	// Kind is a name of up to 16 bytes, such as "dialog bank". The rest of a longer one is ignored.
	Kind string
	// Version rises whenever the payload's layout changes.
	Version uint32
}

// The reasons for which a cooked file is refused. Find them with [errors.Is].
var (
	ErrCutShort = errors.New("the file is cut short")
	ErrCorrupt  = errors.New("the file is corrupt")
	ErrKind     = errors.New("the file is of another kind")
	ErrVersion  = errors.New("the file is of another version")
)

// The header, by offset. Numbers are little-endian.
const (
	magic      = "KEELCOOK"
	checksumAt = 8 // CRC-32C of all that follows it.
	versionAt  = 12
	kindAt     = 16
	lengthAt   = 32
	payloadAt  = 40
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Encode returns the file that holds a payload.
func (f Format) Encode(payload []byte) []byte {
	file := append(make([]byte, payloadAt, payloadAt+len(payload)), payload...)
	copy(file, magic)
	binary.LittleEndian.PutUint32(file[versionAt:], f.Version)
	copy(file[kindAt:lengthAt], f.Kind)
	binary.LittleEndian.PutUint64(file[lengthAt:], uint64(len(payload)))
	binary.LittleEndian.PutUint32(file[checksumAt:], crc32.Checksum(file[versionAt:], castagnoli))
	return file
}

// Decode checks a file, and returns its payload, which is part of the same memory.
// An error starts with name.
func (f Format) Decode(name string, file []byte) ([]byte, error) {
	if err := f.check(file); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file[payloadAt:], nil
}

// Read is [Format.Decode] for a file in fsys. Nil stands for the operating system's files.
func (f Format) Read(ctx context.Context, fsys fs.FS, name string) ([]byte, error) {
	file, err := inputfile.ReadFS(ctx, fsys, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f.Decode(name, file)
}

func (f Format) check(file []byte) error {
	if n := min(len(file), len(magic)); string(file[:n]) != magic[:n] {
		return fmt.Errorf("%w: Keel did not cook it", ErrKind)
	}
	if len(file) < payloadAt {
		return fmt.Errorf("%w, at %d bytes; cook it again", ErrCutShort, len(file))
	}
	var (
		version      = binary.LittleEndian.Uint32(file[versionAt:])
		kind         = string(bytes.TrimRight(file[kindAt:lengthAt], "\x00"))
		length, have = binary.LittleEndian.Uint64(file[lengthAt:]), uint64(len(file) - payloadAt)
	)
	switch {
	case have < length:
		return fmt.Errorf("%w, at %d of %d bytes; cook it again", ErrCutShort, have, length)
	case have > length || binary.LittleEndian.Uint32(file[checksumAt:]) != crc32.Checksum(file[versionAt:], castagnoli):
		return fmt.Errorf("%w: its checksum is wrong; cook it again", ErrCorrupt)
	case kind != f.Kind[:min(len(f.Kind), lengthAt-kindAt)]:
		return fmt.Errorf("%w: it is %q, not %q", ErrKind, kind, f.Kind)
	case version > f.Version:
		return fmt.Errorf("%w: %d is newer than %d, which this program reads; update the program", ErrVersion, version, f.Version)
	case version < f.Version:
		return fmt.Errorf("%w: %d is older than %d, which this program reads; cook it again", ErrVersion, version, f.Version)
	}
	return nil
}
