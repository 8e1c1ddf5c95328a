package cook

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/outputfile"
)

var (
	errFolderInTheWay = errors.New("a folder is in the way; move it, or rename the object")
	errNotCooked      = errors.New("a file is there that no cook is known to have written; move it away, rename the object, or cook into another folder")
)

// checkOutputs refuses a cook that would replace a file that is not its own. It is called before
// the work, on what is known by then, and again after. It returns the job for each output, in
// lower case, and the files that the cook reads.
func (p *plan) checkOutputs() (writers map[string]*Job, read *outputfile.Set, err error) {
	writers, read = map[string]*Job{}, new(outputfile.Set)
	for _, pkg := range p.listed {
		read.Add(pkg.Path)
	}
	for _, job := range p.jobs {
		for name := range job.record.Inputs {
			read.Add(resolve(job.folder(), name))
		}
		for _, name := range job.outputs() {
			if other := writers[strings.ToLower(name)]; other != nil {
				return nil, nil, fmt.Errorf("%s and %s both write %s; rename one", other.Object, job.Object, name)
			}
			writers[strings.ToLower(name)] = job
		}
	}
	for _, job := range p.jobs {
		if job.reused != nil {
			continue
		}
		for _, name := range job.outputs() {
			if err := p.checkOutput(job, name, read); err != nil {
				return nil, nil, fmt.Errorf("%s: cannot write %s: %w", job.Object, p.output.path(name), err)
			}
		}
	}
	return writers, read, nil
}

func (p *plan) checkOutput(job *Job, name string, read *outputfile.Set) error {
	file := p.output.path(name)
	if missing(file) {
		return nil
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return errFolderInTheWay
	}
	owners := p.ownersOf(name)
	present, _ := digestFile(file)
	sum, written := job.record.Outputs[name]
	input := read.Find(file)
	switch {
	case input != "" && (len(owners) == 0 || job.read.Find(file) != ""):
		return errIsInput(input)
	case written && sum == present: // The same bytes replace nothing, whoever else they belong to.
		return nil
	case input != "" && written:
		return fmt.Errorf("another object of this cook reads that file, as %s; cook this one by itself first", input)
	case len(owners) == 0 && job.names(file) != "":
		return errIsInput(job.names(file))
	}
	// Before the work, whatever may come out the same passes. The manifest may have been lost.
	allowed := len(owners) == 0 && !written && looksCooked(file)
	for _, owner := range owners {
		switch {
		case p.succeeds(job, owner), !written && owner.Key == job.record.Key:
			allowed = true
		case !p.gone[owner] && !p.dropped(owner) && p.working[owner.place()] == nil:
			return fmt.Errorf("it was cooked from %s; rename one of the two, or delete the files of the one that you no longer want", owner)
		case owner.Outputs[name] == present:
			allowed = true
		}
	}
	if !allowed {
		return errNotCooked
	}
	return nil
}

// names returns the path by which one of the object's fields names a file, or else nothing.
func (j *Job) names(file string) string {
	named := new(outputfile.Set)
	for _, value := range j.Object.Fields {
		if name, ok := value.(string); ok {
			named.Add(j.Path(name))
		}
	}
	return named.Find(file)
}

// checkOwnInput is checkOutputs for one file that a job has just read, so that its work need not start.
func (j *Job) checkOwnInput(file string) error {
	for _, name := range j.recipe.Outputs {
		output := new(outputfile.Set)
		if output.Add(j.output.path(name)); output.Find(file) != "" {
			return fmt.Errorf("cannot write %s: %w", j.output.path(name), errIsInput(file))
		}
	}
	return nil
}

func errIsInput(file string) error {
	return fmt.Errorf("this cook reads that file, as %s; rename the object, or cook into another folder", file)
}

// ownersOf returns several records if they were cooked to the same bytes.
func (p *plan) ownersOf(name string) (owners []*record) {
	for _, r := range p.owners[strings.ToLower(name)] {
		for owned := range r.Outputs {
			if sameName(p.output.path(owned), p.output.path(name)) {
				owners = append(owners, r)
			}
		}
	}
	return owners
}

// String names the object and its file, as errors do.
func (r *record) String() string {
	if r.Source == "" {
		return fmt.Sprintf("%s %q of a package named %s", r.Kind, r.Name, r.Package)
	}
	return (&Object{Kind: r.Kind, Name: r.Name, Package: &Package{Path: r.Source}}).String()
}

// cookedMark is in the first bytes of a stream.Format, and of a glTF file that Keel wrote.
var cookedMark = regexp.MustCompile(`^KEELCOOK|"generator": "Keel"`)

func looksCooked(file string) bool {
	if inputfile.Check(file) != nil {
		return false
	}
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	head, _ := io.ReadAll(io.LimitReader(f, 1<<14))
	return cookedMark.Match(head)
}

// checkWritable tries the folders that the jobs are known to write to.
func (p *plan) checkWritable() error {
	folders := map[string]bool{}
	for _, job := range p.jobs {
		if !job.due() {
			continue
		}
		folders["."] = true
		for _, name := range job.outputs() {
			folders[path.Dir(name)] = true
		}
		for _, r := range p.byName[job.Object.identity()] {
			for name := range r.Outputs {
				if p.succeeds(job, r) {
					folders[path.Dir(name)] = true
				}
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if err := p.output.tryFolder(folder); err != nil {
			return err
		}
	}
	return nil
}
