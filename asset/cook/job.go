package cook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/keel/keel/internal/inputfile"
)

// Job is the cooking of one object. It notes what a recipe reads and writes, which is how the next
// cook knows what changed. It is for one goroutine at a time.
type Job struct {
	Object *Object

	recipe *Recipe
	root   string
	output *output
	record record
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
	j.note(file, digest(data))
	return data, nil
}

// Depend makes the object depend on files that the recipe reads by other means, such as a
// scene's Files. They are paths as [Job.Path] returns them.
func (j *Job) Depend(files ...string) error {
	for _, file := range files {
		sum, err := digestFile(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		j.note(file, sum)
	}
	return nil
}

// note keeps a path from the input folder, so that moving a project cooks nothing again.
func (j *Job) note(file, sum string) {
	root, _ := filepath.Abs(j.root)
	file, _ = filepath.Abs(file)
	if relative, err := filepath.Rel(root, file); err == nil {
		file = relative
	}
	j.record.Inputs[filepath.ToSlash(file)] = sum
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

func validOutput(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && !strings.Contains(name, `\`) && !strings.Contains("/"+name, "/.")
}

func (j *Job) run(ctx context.Context) error {
	if err := ctx.Err(); err != nil || j.recipe.Run == nil {
		return err
	}
	fields, err := toml.Marshal(j.Object.Fields)
	if err != nil {
		return err
	}
	key := digest(fmt.Appendf(nil, "%q %s", j.recipe.Version, fields))
	if last, ok := j.output.last[j.Object.identity()]; ok && last.Key == key && unchanged(j.root, last.Inputs) && unchanged(j.output.folder, last.Outputs) {
		j.record = last
		return nil
	}
	j.record = record{identity: j.Object.identity(), Key: key, Inputs: map[string]string{}, Outputs: map[string]string{}}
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
