package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Check returns the error that [Write] would meet in starting, and leaves nothing behind. It also
// refuses a file that is write-protected.
func Check(path string) error { return located(path, check(path)) }

func check(path string) error {
	switch old, err := os.Stat(path); {
	case err != nil:
		return cmp.Or(checkFolder(filepath.Dir(path)), unlessAbsent(err))
	case old.IsDir() || old.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(file.Close(), checkFolder(filepath.Dir(target(path))))
	}
	return nil // Opening a pipe would wait for its reader.
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// checkFolder makes and removes a file in a folder, or in the nearest above it that exists.
func checkFolder(folder string) error {
	if _, err := os.Lstat(folder); err != nil && filepath.Dir(folder) != folder {
		return cmp.Or(checkFolder(filepath.Dir(folder)), unlessAbsent(err))
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: not a directory", folder)
	}
	file, err := createHidden(folder)
	if err != nil {
		return err
	}
	return cmp.Or(file.Close(), os.Remove(file.Name()))
}
