package cook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/keel/keel/internal/base/outputfile"
)

// resolve returns the file that a name means, if written in a file in folder, on any system.
func resolve(folder, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// relative is the inverse of resolve. A file on another drive keeps its whole path.
func relative(folder, file string) string {
	if name, err := filepath.Rel(folder, file); err == nil {
		file = name
	}
	return filepath.ToSlash(file)
}

// within reports whether a path is a folder's, or of something in it.
func within(folder, file string) bool { return filepath.IsLocal(relative(folder, file)) }

// sourcePath is what a package is known by. A link to its file is a package of its own, since it
// has its own name, and its own folder for paths to start from.
func sourcePath(file string) string {
	return filepath.Join(outputfile.RealPath(filepath.Dir(file)), filepath.Base(file))
}

// missing is false for a file that is only out of reach, as in a folder that cannot be read.
func missing(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// sameName reports whether two paths are equal, or differ in a letter case that the disk ignores.
func sameName(a, b string) bool {
	if a == b || !strings.EqualFold(a, b) {
		return a == b
	}
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
