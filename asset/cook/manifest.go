package cook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/keel/keel/asset/stream"
)

const manifestName = ".manifest"

var manifestFormat = stream.Format{Kind: "manifest", Version: 1}

// manifest says what each object in an output folder was cooked from, and into.
type manifest map[identity]record

type identity struct {
	Package string `json:"package"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
}

func (o *Object) identity() identity { return identity{o.Package.Name, o.Kind, o.Name} }

type record struct {
	identity
	Key     string            `json:"key"`     // Of the recipe's version and the object's fields.
	Inputs  map[string]string `json:"inputs"`  // SHA-256, by path from the input folder.
	Outputs map[string]string `json:"outputs"` // SHA-256, by path from the output folder.
}

func readManifest(ctx context.Context, file string) (manifest, error) {
	payload, err := manifestFormat.Read(ctx, nil, file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, stream.ErrCutShort) || errors.Is(err, stream.ErrCorrupt) {
		return manifest{}, nil // The cure for a damaged file is to cook it again, and this is that cook.
	} else if err != nil {
		return nil, err
	}
	var records []record
	if err := json.Unmarshal(payload, &records); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", file, stream.ErrCorrupt, err)
	}
	m := manifest{}
	for _, r := range records {
		maps.DeleteFunc(r.Outputs, func(name, _ string) bool { return !validOutput(name) })
		m[r.identity] = r
	}
	return m, nil
}

func (m manifest) encode() ([]byte, error) {
	payload, err := json.MarshalIndent(slices.SortedFunc(maps.Values(m), func(a, b record) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	}), "", "\t")
	return manifestFormat.Encode(payload), err
}

// retained returns the records that this cook has no say in: those of other packages, and of
// kinds that it has no helper for.
func (m manifest) retained(root string, packages []*Package, unclaimed []*Object, prune bool) manifest {
	listed, foreign := map[string]bool{}, map[identity]bool{}
	for _, p := range packages {
		listed[p.Name] = true
	}
	for _, object := range unclaimed {
		foreign[object.identity()] = true
	}
	kept := maps.Clone(m)
	maps.DeleteFunc(kept, func(id identity, _ record) bool {
		// A helper that splits an object names the parts KIND.PART, and they share its fate.
		whole := id
		whole.Kind, _, _ = strings.Cut(id.Kind, ".")
		if listed[id.Package] {
			return !foreign[id] && !foreign[whole]
		}
		_, err := os.Stat(resolve(root, id.Package)) // It may be unlisted for want of its helper.
		return prune && errors.Is(err, fs.ErrNotExist)
	})
	return kept
}

// with adds the jobs' records. A retained object whose file one of them took over has moved.
func (m manifest) with(jobs []*Job) (manifest, error) {
	writers := map[string]*Job{} // In lower case, since many file systems ignore it.
	for _, job := range jobs {
		for _, name := range slices.Sorted(maps.Keys(job.record.Outputs)) {
			if other := writers[strings.ToLower(name)]; other != nil {
				return nil, fmt.Errorf("%s and %s both write %s; rename one", other.Object, job.Object, name)
			}
			writers[strings.ToLower(name)] = job
		}
	}
	for id, r := range m {
		for name := range r.Outputs {
			if writers[strings.ToLower(name)] != nil {
				delete(m, id)
			}
		}
	}
	for _, job := range jobs {
		if job.recipe.Run != nil {
			m[job.record.identity] = job.record
		} else {
			delete(m, job.Object.identity())
		}
	}
	return m, nil
}

func (m manifest) outputs() map[string]string {
	all := map[string]string{}
	for _, r := range m {
		maps.Copy(all, r.Outputs)
	}
	return all
}
