package inputfile

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText returns the [Text] of a file that is [Slurp]ed.
func ReadText(fsys fs.FS, path string, limit int64) (string, error) {
	file, err := Open(fsys, path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := Slurp(file, file, limit)
	if err != nil {
		return "", err
	}
	return Text(data)
}

// Text returns what a text file says, without its byte order mark. One marks UTF-16, which is
// what Windows PowerShell's > writes. Lines that all end in a bare CR end in LF.
func Text(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("it has zero bytes, so it is binary, UTF-32, or UTF-16 with no byte order mark; save it as UTF-8")
	}
	if bytes.IndexByte(data, '\n') < 0 {
		return strings.ReplaceAll(string(data), "\r", "\n"), nil
	}
	return string(data), nil
}
