// Package inputfile reads the files that a scene names. Its errors hold only the cause,
// to follow the name as the user wrote it.
package inputfile

import (
	"errors"
	"io/fs"
	"os"
)

const maxBytes = 4 << 30 // All that glTF's 32-bit offsets can address.

// Check accepts only a regular file of up to 4 GiB: a pipe or a device might never end.
func Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Cause(err)
	case info.IsDir():
		return errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Size() > maxBytes:
		return errors.New("it is over 4 GiB; split it into several files")
	}
	return nil
}

// Read returns the bytes of a file that passes [Check].
func Read(path string) ([]byte, error) {
	if err := Check(path); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return data, Cause(err)
}

// Cause takes the operation and the path off an error of the file system's.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
