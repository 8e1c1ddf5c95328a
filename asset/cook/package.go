package cook

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/tomlfile"
)

// Package is a file of objects. In a .toml file, each top-level table such as [[material]] is an
// object of that kind. Any other file is one object, whose kind is its extension, such as ".glsl",
// and whose one field, "file", names it. A stage is a package without its [[material]] and [[cache]] tables.
type Package struct {
	// Name is its path from the input folder, with slashes. The cooker sets it.
	Name string
	// Path is its file, which for a created package need not exist. The cooker sets it.
	Path    string
	Objects []*Object

	source           string            // The sourcePath of its file.
	declared         map[identity]bool // The objects in its file, before any hook.
	created, isStage bool
}

// declares also holds for KIND.PART, which is how a helper names the parts that it splits an object into.
func (p *Package) declares(id identity) bool {
	whole, _, _ := strings.Cut(id.Kind, ".")
	return p.declared[id] || p.declared[identity{whole, id.Name}]
}

func (o *Object) origin() origin {
	switch {
	case o.Package.created:
		return fromCreate
	case o.Package.declares(o.identity()):
		return fromFile
	}
	return fromLoaded
}

// Object is one thing to cook.
type Object struct {
	// Kind and Name tell it from the others in its package. The name is the table's name key,
	// or else that of the file, with a number after it from the second such table on.
	Kind, Name string
	// Fields are its other keys. They hold only what TOML can.
	Fields map[string]any
	// Package is the one that holds it. The cooker sets it.
	Package *Package
}

// String names the object and its file, as errors do.
func (o *Object) String() string {
	if o.Package == nil {
		return fmt.Sprintf("%s %q", o.Kind, o.Name)
	}
	if strings.HasPrefix(o.Kind, ".") {
		return o.Package.Path
	}
	return fmt.Sprintf("%s: %s %q", o.Package.Path, o.Kind, o.Name)
}

// Decode fills a struct with toml tags from the fields. A key that it has no place for is an error.
func (o *Object) Decode(into any) error {
	text, err := toml.Marshal(o.Fields)
	if err != nil {
		return err
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return fmt.Errorf("there is no key %q", strings.Join(unknown.Errors[0].Key(), "."))
	}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := wrong.Position()
		lines := strings.Split(string(text), "\n")
		line := strings.TrimSpace(lines[min(max(row, 1), len(lines))-1])
		return fmt.Errorf("%.80s: %s", line, strings.TrimPrefix(wrong.Error(), "toml: "))
	}
	return err
}

func readPackage(file string) (*Package, error) {
	objects, err := readObjects(file)
	if err != nil {
		return nil, err
	}
	p := &Package{declared: map[identity]bool{}}
	p.Objects, p.isStage = withoutStageTables(objects)
	for _, object := range p.Objects {
		p.declared[object.identity()] = true
	}
	return p, nil
}

func readObjects(file string) (objects []*Object, err error) {
	if err := inputfile.Check(file); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	base := filepath.Base(file)
	stem, extension := strings.TrimSuffix(base, path.Ext(base)), strings.ToLower(path.Ext(base))
	if extension != ".toml" {
		return []*Object{{Kind: extension, Name: stem, Fields: map[string]any{"file": base}}}, nil
	}
	top, err := tomlfile.Read(nil, file)
	if err != nil {
		return nil, err
	}
	for _, kind := range slices.Sorted(maps.Keys(top)) {
		for i, table := range tomlfile.List(top[kind]) {
			fields, ok := table.(map[string]any)
			if !ok {
				continue
			}
			object := &Object{Kind: kind, Name: stem, Fields: fields}
			if i > 0 {
				object.Name = fmt.Sprint(stem, "-", i+1)
			}
			if name, given := fields["name"]; given {
				if object.Name, _ = name.(string); object.Name == "" {
					return nil, fmt.Errorf("%s: the name of %s %d must be some text in quotes", file, kind, i+1)
				}
				delete(fields, "name")
			}
			objects = append(objects, object)
		}
	}
	return objects, nil
}
