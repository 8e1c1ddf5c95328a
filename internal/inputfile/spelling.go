package inputfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Missing is [Cause] for a failure to find path. Windows and macOS would also find a name in
// other letter case, or with its accents encoded otherwise, so it says if there is such a one.
func Missing(fsys fs.FS, path string, err error) error {
	if err = Cause(err); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		entries, listErr := list(fsys, filepath.Dir(path))
		if listErr != nil {
			continue
		}
		wanted := filepath.Base(path)
		for _, entry := range entries {
			if name := entry.Name(); name != wanted && strings.EqualFold(norm.NFC.String(name), norm.NFC.String(wanted)) {
				return fmt.Errorf("%w; %+q is spelled %+q on the disk", err, wanted, name)
			}
		}
		break
	}
	return err
}

func list(fsys fs.FS, folder string) ([]fs.DirEntry, error) {
	if fsys == nil {
		return os.ReadDir(folder)
	}
	return fs.ReadDir(fsys, filepath.ToSlash(folder))
}
