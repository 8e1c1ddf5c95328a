package cook

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/outputfile"
)

// load returns the input folder and its packages, in order of name.
func (o Options) load(ctx context.Context, input, out string) (root string, packages []*Package, err error) {
	root, names, err := o.list(input, out)
	if err != nil {
		return "", nil, err
	}
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return "", nil, err
		}
		p, err := o.loadPackage(root, name)
		if err != nil {
			return "", nil, err
		}
		packages = append(packages, p)
	}
	return root, packages, nil
}

func (o Options) list(input, out string) (root string, names []string, err error) {
	info, err := os.Stat(input)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", input, inputfile.Cause(err))
	}
	if info.IsDir() {
		root = input
		if names, err = o.walk(root, out); err != nil {
			return "", nil, err
		}
	} else {
		root, names = filepath.Dir(input), []string{filepath.Base(input)}
	}
	for _, helper := range o.Helpers {
		if helper.List != nil {
			more, err := helper.List(slices.Clone(names))
			if err != nil {
				return "", nil, fmt.Errorf("%s: %w", input, err)
			}
			for _, name := range more {
				names = append(names, path.Clean(filepath.ToSlash(name)))
			}
		}
	}
	slices.Sort(names)
	return root, slices.Compact(names), nil
}

func (o Options) loadPackage(root, name string) (p *Package, err error) {
	file := resolve(root, name)
	source := sourcePath(file)
	if source != resolve(outputfile.RealPath(root), name) {
		file = source // It is in a linked folder, where .. means the parent of the link's target.
	}
	for _, helper := range o.Helpers {
		if helper.Create != nil && p == nil {
			if p, err = helper.Create(name); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	if p != nil {
		p.created = true
	} else if p, err = readPackage(file); err != nil {
		return nil, err
	}
	p.Name, p.Path, p.source = name, file, source
	p.adopt()
	for _, helper := range o.Helpers {
		if helper.Loaded != nil {
			if err := helper.Loaded(p); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			p.adopt()
		}
	}
	seen := map[identity]bool{}
	for _, object := range p.Objects {
		if seen[object.identity()] && !object.isStageSection() {
			return nil, fmt.Errorf("%s is there twice; rename one", object)
		}
		seen[object.identity()] = true
	}
	return p, nil
}

func (p *Package) adopt() {
	for _, object := range p.Objects {
		object.Package = p
	}
}
