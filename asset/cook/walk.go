package cook

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/outputfile"
)

// walk finds the packages in a folder, and in those that it links to. It passes over hidden files
// and the output. A folder with several names is searched once, by the one with the fewest links.
func (o Options) walk(root, out string) (names []string, err error) {
	w := walker{root: root, realRoot: outputfile.RealPath(root), realOut: outputfile.RealPath(out), extensions: []string{".toml"}, seen: map[string]bool{}}
	for _, helper := range o.Helpers {
		w.extensions = append(w.extensions, helper.Extensions...)
	}
	err = w.search(".", w.realRoot)
	for i := 0; err == nil && i < len(w.links); i++ {
		target := outputfile.RealPath(filepath.Join(root, w.links[i]))
		// A link to a folder above the input is a loop, and what else is there is no part of the input.
		if !within(target, w.realRoot) && (!within(w.realOut, target) || within(w.realOut, w.realRoot)) {
			err = w.search(w.links[i], target)
		}
	}
	return w.names, err
}

type walker struct {
	root, realRoot, realOut string
	extensions              []string
	seen                    map[string]bool // Folders, by real path.
	names, links            []string        // From the root.
}

func (w *walker) search(folder, realFolder string) error {
	if w.seen[realFolder] || folder != "." && sameName(realFolder, w.realOut) {
		return nil
	}
	w.seen[realFolder] = true
	entries, err := os.ReadDir(realFolder)
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(w.root, folder), inputfile.Cause(err))
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := w.visit(entry, path.Join(folder, entry.Name()), filepath.Join(realFolder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(entry fs.DirEntry, name, file string) error {
	if entry.IsDir() {
		return w.search(name, file)
	}
	if !entry.Type().IsRegular() { // A symbolic link, or a junction on Windows.
		info, err := os.Stat(file)
		if err == nil && info.IsDir() {
			w.links = append(w.links, name)
			return nil
		} else if err != nil && path.Ext(name) == "" { // It may be a folder of packages.
			return fmt.Errorf("%s: cannot follow the link: %w; mend it or remove it", filepath.Join(w.root, name), inputfile.Cause(err))
		}
	}
	if slices.Contains(w.extensions, strings.ToLower(path.Ext(name))) {
		w.names = append(w.names, name)
	}
	return nil
}
