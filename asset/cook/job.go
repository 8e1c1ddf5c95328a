package cook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/outputfile"
)

// Job is the cooking of one object. It notes what a recipe reads and writes, which is how the next
// cook knows what changed. It is for one goroutine at a time.
type Job struct {
	Object *Object
	// AllowOutside is that of the [Options], for a recipe that loads a model.
	AllowOutside bool

	recipe *Recipe
	output *output
	record record
	reused *record // An earlier cook's, if it still holds.
	read   outputfile.Set
	ran    bool
	tell   func(done float64)
	finder inputfile.Finder
}

// Progress tells the cooker's bar the share of a long recipe that is done.
func (j *Job) Progress(done float64) {
	if j.tell != nil {
		j.tell(done)
	}
}

// Path returns the file that a name in the object's package means.
// The name may differ from the file's in letter case, or in how its accents are encoded.
func (j *Job) Path(name string) string {
	return j.finder.Find(filepath.Dir(j.Object.Package.Path), name)
}

// Read returns the file that a name in the object's package means, and makes the object depend on it.
func (j *Job) Read(name string) ([]byte, error) {
	file := j.Path(name)
	data, err := inputfile.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return data, j.note(file, digest(data))
}

// Depend makes the object depend on files that the recipe reads by other means, such as a
// scene's Files. They are paths as [Job.Path] returns them.
func (j *Job) Depend(files ...string) error {
	for _, file := range files {
		sum, err := digestFile(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if err := j.note(file, sum); err != nil {
			return err
		}
	}
	return nil
}

// note keeps a path from the package's folder, so that moving a project cooks nothing again.
func (j *Job) note(file, sum string) error {
	j.read.Add(file)
	absolute, _ := filepath.Abs(file)
	j.record.Inputs[relative(j.folder(), absolute)] = sum
	return j.checkOwnInput(file)
}

func (j *Job) folder() string {
	folder, _ := filepath.Abs(filepath.Dir(j.Object.Package.Path))
	return folder
}

// Write adds a file to the output, under a path with slashes from the output folder.
// The file appears when the whole cook has succeeded, and is not touched if it is the same.
func (j *Job) Write(name string, data []byte) error {
	if !validOutput(name) {
		return fmt.Errorf("cannot write %q: an output's name is a path inside the output folder, with no part that starts with a dot", name)
	}
	if _, twice := j.record.Outputs[name]; twice {
		return fmt.Errorf("%s is written twice", name)
	}
	j.record.Outputs[name] = digest(data)
	return j.output.stage(name, data, j.record.Outputs[name])
}

// outputs are the files that it wrote, or until then those that it is known to write.
func (j *Job) outputs() []string {
	if j.due() {
		return slices.DeleteFunc(slices.Clone(j.recipe.Outputs), func(name string) bool { return !validOutput(name) })
	}
	return slices.Sorted(maps.Keys(j.record.Outputs))
}

// due reports whether its recipe has yet to run.
func (j *Job) due() bool { return j.recipe.Run != nil && j.reused == nil && !j.ran }

func validOutput(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && !strings.Contains(name, `\`) && !strings.Contains("/"+name, "/.")
}

// prepare starts the job's record, and finds out whether it must run.
func (j *Job) prepare(p *plan) error {
	if j.recipe.Run == nil {
		return nil
	}
	fields, err := toml.Marshal(j.Object.Fields)
	if err != nil {
		return err
	}
	o := j.Object
	j.output = p.output
	j.record = record{
		Source: o.Package.source, Folder: p.root, Package: o.Package.Name, identity: o.identity(), Origin: o.origin(),
		Key: digest(fmt.Appendf(nil, "%q %s", j.recipe.Version, fields)), Inputs: map[string]string{}, Outputs: map[string]string{},
	}
	p.reuse(j)
	return nil
}

func (j *Job) run(ctx context.Context) error {
	if !j.due() {
		return nil
	}
	j.ran = true
	return j.recipe.Run(ctx, j)
}

// unchanged goes by contents, since a checkout or a copy changes times and nothing else.
func unchanged(folder string, sums map[string]string) bool {
	for name, want := range sums {
		if sum, err := digestFile(resolve(folder, path.Clean(name))); err != nil || sum != want {
			return false
		}
	}
	return true
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func digestFile(name string) (string, error) {
	if err := inputfile.Check(name); err != nil {
		return "", err
	}
	file, err := os.Open(name)
	if err != nil {
		return "", inputfile.Cause(err)
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), inputfile.Cause(err)
}
