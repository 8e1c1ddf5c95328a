// Package outputfile judges, before a command starts its work, whether it may write its outputs.
package outputfile

import (
	"fmt"
	"path/filepath"

	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/inputfile"
)

// Output is a file that a command will write. An empty Path stands for none.
type Output struct {
	Path string
	Kind Kind
}

// Check refuses an output that cannot be written, that is one of the inputs or another output by
// any path, or that would replace a file of another kind. It changes nothing on disk.
func Check(outputs []Output, inputs []string) error {
	var read, written Set
	for _, path := range inputs {
		if path != "" {
			read.add(identify(path))
		}
	}
	var files []file
	for _, o := range outputs {
		if o.Path == "" {
			continue
		}
		f := identify(o.Path)
		if f.isStream() {
			continue
		}
		if input := read.find(f); input != "" && f.info != nil {
			return fmt.Errorf("%s would replace the input %s; write the output elsewhere", o.Path, input)
		}
		if other := written.find(f); other != "" {
			return fmt.Errorf("the outputs %s and %s are the same file; give each its own name", other, o.Path)
		}
		if err := atomicfile.Check(o.Path); err != nil {
			return err
		}
		if err := checkKind(f, o.Kind); err != nil {
			return err
		}
		written.add(f)
		files = append(files, f)
	}
	return checkNesting(files, &written)
}

// checkKind lets an empty file pass, such as mktemp makes.
func checkKind(f file, kind Kind) error {
	if f.info == nil || f.info.Size() == 0 {
		return nil
	}
	switch same, err := kind.includes(f.resolved); {
	case err != nil:
		return fmt.Errorf("%s: cannot read the file that would be replaced: %w", f.path, inputfile.Cause(err))
	case !same:
		return fmt.Errorf("%s exists, and is not %s; write the output elsewhere, or delete that file", f.path, kind.name)
	}
	return nil
}

// checkNesting refuses an output that another needs as a folder.
func checkNesting(files []file, written *Set) error {
	for _, f := range files {
		for folder := filepath.Dir(f.resolved); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if other := written.find(file{resolved: folder}); other != "" {
				return fmt.Errorf("the output %s lies within the output %s; give each its own name", f.path, other)
			}
		}
	}
	return nil
}
