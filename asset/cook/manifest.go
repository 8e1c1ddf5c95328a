package cook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/keel/keel/asset/stream"
)

const manifestName = ".manifest"

var (
	manifestFormat = stream.Format{Kind: "manifest", Version: 2}
	// Version 1 does not say where a package is, and its inputs are paths from the input folder.
	manifestFormat1 = stream.Format{Kind: "manifest", Version: 1}
)

// manifest says what each object in an output folder was cooked from, and into.
type manifest []*record

// identity tells an object from the others in its package.
type identity struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func (o *Object) identity() identity { return identity{o.Kind, o.Name} }

// origin says how an object came to be, and so how to tell that it is gone.
type origin string

const (
	fromFile   origin = "file"   // The package's file holds it.
	fromLoaded origin = "loaded" // A hook added it, so another cook of the same file may lack it.
	fromCreate origin = "create" // A hook made its package, which has no file.
)

type record struct {
	// Source is the package's file, and Folder the input that it was cooked with. Both are empty
	// if they are not known. In memory they are real paths. The manifest's file has them from the
	// output folder, so that a project can move.
	Source  string `json:"source,omitempty"`
	Folder  string `json:"folder,omitempty"`
	Package string `json:"package"`
	identity
	Origin  origin            `json:"origin,omitempty"`
	Key     string            `json:"key"`     // Of the recipe's version and the object's fields.
	Inputs  map[string]string `json:"inputs"`  // SHA-256, by path from the package's folder.
	Outputs map[string]string `json:"outputs"` // SHA-256, by path from the output folder.
}

// readManifest takes the output folder by its name, and by its real path.
func readManifest(ctx context.Context, folder, realFolder string) (manifest, error) {
	file := filepath.Join(folder, manifestName)
	payload, err := manifestFormat.Read(ctx, nil, file)
	isVersion1 := false
	if errors.Is(err, stream.ErrVersion) {
		if older, olderErr := manifestFormat1.Read(ctx, nil, file); olderErr == nil {
			payload, err, isVersion1 = older, nil, true
		}
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, stream.ErrCutShort) || errors.Is(err, stream.ErrCorrupt) {
		return nil, nil // The cure for a damaged file is to cook it again, and this is that cook.
	} else if err != nil {
		return nil, err
	}
	var records []record
	if err := json.Unmarshal(payload, &records); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", file, stream.ErrCorrupt, err)
	}
	var m manifest
	for _, r := range records {
		maps.DeleteFunc(r.Outputs, func(name, _ string) bool { return !validOutput(name) })
		if isVersion1 {
			r.migrate()
		} else if r.Source != "" {
			r.Source, r.Folder = resolve(realFolder, r.Source), resolve(realFolder, r.Folder)
		}
		m = append(m, &r)
	}
	return m, nil
}

// migrate brings a record from version 1. Its source stays unknown until a cook meets it.
func (r *record) migrate() {
	inputs := map[string]string{}
	for name, sum := range r.Inputs {
		inputs[relative(filepath.FromSlash(path.Dir(r.Package)), filepath.FromSlash(name))] = sum
	}
	r.Source, r.Folder, r.Inputs = "", "", inputs
}

func (m manifest) encode(realFolder string) ([]byte, error) {
	records := make([]record, len(m))
	for i, r := range m {
		if records[i] = *r; r.Source != "" {
			records[i].Source, records[i].Folder = relative(realFolder, r.Source), relative(realFolder, r.Folder)
		}
	}
	slices.SortStableFunc(records, func(a, b record) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Package, b.Package), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	payload, err := json.MarshalIndent(records, "", "\t")
	return manifestFormat.Encode(payload), err
}

func (m manifest) outputs() map[string]string {
	all := map[string]string{}
	for _, r := range m {
		maps.Copy(all, r.Outputs)
	}
	return all
}
