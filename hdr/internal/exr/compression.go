package exr

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"
)

var errDamaged = errors.New("it does not unpack to the pixels that the header says")

// A method is a kind of compression. Those without unpack are known only by name.
type method struct {
	name      string
	scanlines int // In a chunk.
	unpack    func(u *unpacker, rows []byte, c chunk) error
}

// methods are in the order of their codes.
var methods = [...]method{
	{"raw", 1, func(*unpacker, []byte, chunk) error { return errDamaged }},
	{"RLE", 1, (*unpacker).rle},
	{"ZIPS", 1, (*unpacker).zip},
	{"ZIP", 16, (*unpacker).zip},
	{"PIZ", 32, (*unpacker).piz},
	{name: "PXR24"}, {name: "B44"}, {name: "B44A"}, {name: "DWAA"}, {name: "DWAB"},
}

// unpacker holds the memory that one goroutine uses again from chunk to chunk.
type unpacker struct {
	*header
	rows, differences []byte
	words, values     []uint16
	code              huffman
}

// unpack returns a chunk's rows, which are good until the next call.
func (u *unpacker) unpack(c chunk) ([]byte, error) {
	size := u.rawSize(c.area)
	if len(c.data) == size { // Whatever the method, a chunk that would not shrink is stored.
		return c.data, nil
	}
	if err := u.method.unpack(u, resize(&u.rows, size), c); err != nil {
		return nil, fmt.Errorf("its %s data is damaged: %w", u.method.name, err)
	}
	return u.rows, nil
}

func resize[T any](buffer *[]T, length int) []T {
	*buffer = slices.Grow((*buffer)[:0], length)[:length]
	return *buffer
}

func (u *unpacker) zip(rows []byte, c chunk) error {
	r, err := zlib.NewReader(bytes.NewReader(c.data))
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(r, resize(&u.differences, len(rows))); err != nil {
		return err
	}
	if _, err := io.ReadFull(r, make([]byte, 1)); !errors.Is(err, io.EOF) { // The checksum is at the end.
		return errDamaged
	}
	restore(rows, u.differences)
	return nil
}

// rle reads runs that start with a signed byte: so many literals if negative, or else repeats.
func (u *unpacker) rle(rows []byte, c chunk) error {
	in, out := cursor{rest: c.data}, resize(&u.differences, len(rows))[:0]
	for len(in.rest) > 0 && len(out) < len(rows) {
		count := int(int8(in.take(1)[0]))
		if count < 0 {
			out = append(out, in.take(-count)...)
			continue
		}
		value := in.take(1)[0]
		for range count + 1 {
			out = append(out, value)
		}
	}
	if in.overrun || len(out) != len(rows) {
		return errDamaged
	}
	restore(rows, out)
	return nil
}

// restore undoes what makes halves compressible: the even bytes come first, then the odd ones,
// each as its difference from the one before, plus 128.
func restore(rows, differences []byte) {
	value := byte(128)
	for parity := range 2 {
		for at := parity; at < len(rows); at += 2 {
			value += differences[0] - 128
			rows[at], differences = value, differences[1:]
		}
	}
}
