package tomlfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// ErrChanged reports that another program has written a file since it was read.
var ErrChanged = errors.New("it has been changed by another program")

// File is a TOML file as it was when it was read, for a program that edits it.
type File struct {
	Path   string
	Text   string
	Values Table // Not to be changed.
	Exists bool

	stored string // Its bytes.
}

// Open reads a file. One that does not exist is empty. An error starts with path, and the line if there is one.
func Open(path string) (*File, error) {
	stored, exists, err := readStored(path)
	f := &File{Path: path, Values: Table{}, Exists: exists, stored: stored}
	if err == nil {
		f.Text, err = inputfile.Text([]byte(stored))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if values, line, err := Decode(f.Text); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	} else if values != nil {
		f.Values = values
	}
	return f, nil
}

func readStored(path string) (stored string, exists bool, err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	if err := inputfile.Check(path); err != nil {
		return "", true, err
	}
	file, err := inputfile.Open(nil, path)
	if err != nil {
		return "", true, err
	}
	defer func() { _ = file.Close() }()
	data, err := inputfile.Slurp(file, file, limits.TOMLBytes)
	return string(data), true, err
}

// Save gives the file new values as [Update] does, in the encoding that it has, and returns it as it then
// is. It writes all or nothing, and fails with [ErrChanged] rather than replace what it has not read.
func (f *File) Save(values Table) (*File, error) {
	text, err := Update(f.Text, values)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	stored, err := f.encode(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	saved := &File{Path: f.Path, Text: text, Values: values, Exists: true, stored: stored}
	if now, exists, _ := readStored(f.Path); exists && now == stored {
		return saved, nil
	}
	if err := atomicfile.Check(f.Path); err != nil {
		return nil, err
	}
	err = atomicfile.Write(f.Path, func(w io.Writer) error {
		if _, err := io.WriteString(w, stored); err != nil {
			return err
		}
		return f.checkUnchanged() // As late as can be.
	})
	if err != nil {
		return nil, err
	}
	return saved, nil
}

// Same reports whether two readings found the same bytes.
func (f *File) Same(other *File) bool { return f.stored == other.stored }

// checkUnchanged passes a file that has been deleted, since writing it loses nothing.
func (f *File) checkUnchanged() error {
	stored, exists, err := readStored(f.Path)
	if err == nil && exists && stored != f.stored {
		return ErrChanged
	}
	return err
}

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// encode undoes [inputfile.Text].
func (f *File) encode(text string) (string, error) {
	if strings.Contains(f.stored, "\r") && !strings.Contains(f.stored, "\n") {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	for mark, e := range byteOrderMarks {
		if strings.HasPrefix(f.stored, mark) {
			return e.NewEncoder().String(text)
		}
	}
	return text, nil
}
