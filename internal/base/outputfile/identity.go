package outputfile

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A file is what a path leads to, whether or not it exists yet.
type file struct {
	path, resolved string
	info           fs.FileInfo // Nil if it does not exist.
}

func identify(path string) file {
	f := file{path: path, resolved: RealPath(path)}
	if f.info, _ = os.Stat(path); f.info == nil {
		f.info, _ = os.Stat(f.resolved) // As for new/../old.png, once another output has made new.
	}
	return f
}

// isStream reports a terminal, a pipe or the like, which a write does not replace.
func (f file) isStream() bool { return f.info != nil && !f.info.Mode().IsRegular() && !f.info.IsDir() }

// RealPath returns an absolute path with no symbolic links, even if its end does not exist.
func RealPath(path string) string { return resolve(path, mostLinks) }

const mostLinks = 40

// resolve cleans nothing before it is resolved, since link/.. is not the link's own folder.
func resolve(path string, linksLeft int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return absolute(resolved)
	}
	folder, name := filepath.Split(strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator }))
	if name == "" || path == "." {
		return absolute(path)
	}
	folder = resolve(cmp.Or(folder, "."), linksLeft)
	if target, err := os.Readlink(path); err == nil && linksLeft > 0 {
		if !filepath.IsAbs(target) {
			target = folder + string(filepath.Separator) + target
		}
		return resolve(target, linksLeft-1)
	}
	return filepath.Join(folder, name)
}

// absolute is [filepath.Abs] for a current folder that may have been entered through a link.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	current, _ := os.Getwd()
	if resolved, err := filepath.EvalSymlinks(current); err == nil {
		current = resolved
	}
	return filepath.Join(current, path)
}

// A Set finds a file by any of its names, through symbolic and hard links. The zero value is empty.
type Set struct {
	byName map[string]string
	// byStamp narrows the search for a hard link, which among thousands of frames would be slow.
	byStamp map[[2]int64][]file
}

func (f file) key() string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(f.resolved)
	}
	return f.resolved
}

func (f file) stamp() [2]int64 { return [2]int64{f.info.Size(), f.info.ModTime().UnixNano()} }

// Add takes in a file, unless it is absent or known by another name.
func (s *Set) Add(path string) {
	if f := identify(path); f.info != nil && s.find(f) == "" {
		s.add(f)
	}
}

// Find returns the path by which the same file was added, or else nothing.
func (s *Set) Find(path string) string { return s.find(identify(path)) }

func (s *Set) add(f file) {
	if s.byName == nil {
		s.byName, s.byStamp = map[string]string{}, map[[2]int64][]file{}
	}
	if s.byName[f.key()] = f.path; f.info != nil {
		s.byStamp[f.stamp()] = append(s.byStamp[f.stamp()], f)
	}
}

func (s *Set) find(f file) string {
	if path := s.byName[f.key()]; path != "" || f.info == nil {
		return path
	}
	for _, other := range s.byStamp[f.stamp()] {
		if os.SameFile(f.info, other.info) {
			return other.path
		}
	}
	return ""
}
