package inputfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Finder finds the files that another file names as Windows and macOS would: whatever their
// letter case, and however their accents are encoded. It lists each folder once, so it is for one
// load, on one goroutine.
type Finder struct {
	FS      fs.FS
	folders map[string]map[string][]string // By path, the names in each, by their caseless form.
}

// Find returns the path that a name means in a folder, with either kind of slash. If no file is
// spelled so and exactly one matches, it is that one's. If several match, opening the path fails
// with an error that names them.
func (f *Finder) Find(folder, name string) string {
	if name = filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))); filepath.IsAbs(name) {
		folder = ""
	}
	path := filepath.Join(folder, name)
	if _, err := stat(f.FS, path); errors.Is(err, fs.ErrNotExist) {
		if files, all := f.matches(folder, name); len(files) == 1 && all {
			return files[0]
		}
	}
	return path
}

// matches returns the files that a clean name may mean, and whether it has looked everywhere.
func (f *Finder) matches(folder, name string) (files []string, all bool) {
	const mostPaths = 64 // Symbolic links could double them at every step.
	root := filepath.VolumeName(name)
	if strings.HasPrefix(name[len(root):], string(filepath.Separator)) {
		root += string(filepath.Separator)
	}
	paths, all := []string{cmp.Or(root, folder)}, true
	for part := range strings.SplitSeq(name[len(root):], string(filepath.Separator)) {
		var next []string
		for _, path := range paths {
			for _, spelling := range f.spellings(path, part) {
				next = append(next, filepath.Join(path, spelling))
			}
		}
		paths, all = next[:min(len(next), mostPaths)], all && len(next) <= mostPaths
	}
	var found []fs.FileInfo
	for _, path := range paths {
		info, err := stat(f.FS, path)
		isKnown := func(other fs.FileInfo) bool { return os.SameFile(info, other) } // By way of a link.
		if err == nil && !info.IsDir() && !slices.ContainsFunc(found, isKnown) {
			files, found = append(files, path), append(found, info)
		}
	}
	return files, all
}

// spellings returns the names in a folder that match one. A folder that cannot be listed may
// still be passed through.
func (f *Finder) spellings(folder, name string) []string {
	if name == ".." {
		return []string{name}
	}
	names, listed := f.folders[folder]
	if !listed {
		entries, err := list(f.FS, filepath.Clean(folder))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return []string{name}
		}
		names = make(map[string][]string, len(entries))
		for _, entry := range entries {
			key := caseless(entry.Name())
			names[key] = append(names[key], entry.Name())
		}
		if f.folders == nil {
			f.folders = map[string]map[string][]string{}
		}
		f.folders[folder] = names
	}
	return names[caseless(name)]
}

// caseless is the form that Unicode's canonical caseless matching compares.
func caseless(name string) string { return norm.NFD.String(cases.Fold().String(norm.NFD.String(name))) }

// Missing is [Cause] for a failure to find path. It names what a [Finder] would match.
func Missing(fsys fs.FS, path string, err error) error {
	if err = Cause(err); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f, path := Finder{FS: fsys}, filepath.Clean(path)
	if files, _ := f.matches("", path); len(files) > 1 {
		for i, file := range files {
			files[i] = fmt.Sprintf("%+q", filepath.ToSlash(file))
		}
		return fmt.Errorf("%w; apart from letter case and how accents are encoded, it matches %s; spell it as one of them", err, strings.Join(files, " and "))
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, absent := stat(fsys, filepath.Dir(path)); absent != nil {
			continue
		}
		wanted := filepath.Base(path)
		for _, name := range f.spellings(filepath.Dir(path), wanted) {
			if name != wanted {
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
