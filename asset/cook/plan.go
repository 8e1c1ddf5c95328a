package cook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/outputfile"
)

// plan relates the records of earlier cooks to the objects of this one.
type plan struct {
	output *output
	root   string // The real path of the input folder.
	jobs   []*Job

	listed  map[string]*Package // By source.
	loaded  map[place]bool      // The objects that the hooks left.
	working map[place]*Job
	kinds   map[string]bool        // Those that this cook has a helper for.
	byName  map[identity][]*record // Of any source.
	owners  map[string][]*record   // By output, in lower case, since many file systems ignore it.
	gone    map[*record]bool
}

// place tells an object from all others.
type place struct {
	source string
	identity
}

func (r *record) place() place { return place{r.Source, r.identity} }
func (o *Object) place() place { return place{o.Package.source, o.identity()} }

func (o Options) newPlan(output *output, root string, packages []*Package, jobs []*Job) *plan {
	p := &plan{
		output: output, root: outputfile.RealPath(root), jobs: jobs,
		listed: map[string]*Package{}, loaded: map[place]bool{}, working: map[place]*Job{}, kinds: map[string]bool{},
		byName: map[identity][]*record{}, owners: map[string][]*record{}, gone: map[*record]bool{},
	}
	for _, helper := range o.Helpers {
		for _, kind := range helper.Kinds {
			p.kinds[kind] = true
		}
	}
	for _, job := range jobs {
		p.working[job.Object.place()], p.kinds[job.Object.Kind] = job, true
	}
	spellings := map[string]string{}
	for _, pkg := range packages {
		p.listed[pkg.source], spellings[strings.ToLower(pkg.source)] = pkg, pkg.source
		for _, object := range pkg.Objects {
			p.loaded[object.place()] = true
		}
	}
	read := map[string]*Package{}
	for _, r := range output.last {
		// A link on the way to the package may lead elsewhere by now.
		if file := resolve(r.Folder, r.Package); r.Source != "" && !missing(file) {
			r.Source = sourcePath(file)
		}
		if source := spellings[strings.ToLower(r.Source)]; sameName(source, r.Source) {
			r.Source = source
		}
		p.byName[r.identity] = append(p.byName[r.identity], r)
		for name := range r.Outputs {
			p.owners[strings.ToLower(name)] = append(p.owners[strings.ToLower(name)], r)
		}
		p.gone[r] = p.isGone(r, read)
	}
	return p
}

// isGone reports whether a record's package no longer exists, or no longer holds its object.
// When in doubt, it is not gone. read keeps the packages that had to be read to find out.
func (p *plan) isGone(r *record, read map[string]*Package) bool {
	pkg := p.listed[r.Source]
	switch {
	case r.Source == "" || p.loaded[r.place()]:
		return false
	case r.Origin == fromCreate:
		return pkg == nil && r.Folder == p.root && p.kinds[r.Kind]
	case missing(r.Source):
		return true
	case r.Origin != fromFile:
		return false
	case pkg == nil:
		if _, tried := read[r.Source]; !tried {
			read[r.Source], _ = readPackage(r.Source)
		}
		pkg = read[r.Source]
	}
	return pkg != nil && !pkg.declares(r.identity)
}

// dropped reports whether this cook remakes a record's source and kind, and its object is not there.
func (p *plan) dropped(r *record) bool {
	pkg := p.listed[r.Source]
	if pkg == nil || p.loaded[r.place()] || !p.kinds[r.Kind] {
		return false
	}
	return r.Origin != fromLoaded || slices.ContainsFunc(pkg.Objects, func(o *Object) bool { return o.Kind == r.Kind })
}

// succeeds reports whether a job's object is a record's, or may be that one in a new place.
func (p *plan) succeeds(job *Job, r *record) bool {
	switch pkg := job.Object.Package; {
	case r.identity != job.Object.identity():
		return false
	case r.Source == "":
		return r.Package == pkg.Name || strings.HasSuffix(filepath.ToSlash(pkg.source), "/"+r.Package) ||
			r.Key == job.record.Key && unchanged(job.folder(), r.Inputs)
	case r.Origin == fromCreate && pkg.created && r.Package == pkg.Name:
		return true
	default:
		return r.Source == pkg.source || p.gone[r]
	}
}

// reuse gives a job the outputs of an earlier cook, if nothing that they depend on has changed.
func (p *plan) reuse(job *Job) {
	for _, r := range p.byName[job.Object.identity()] {
		// An output may be named after its package.
		if p.succeeds(job, r) && r.Package == job.record.Package && r.Key == job.record.Key &&
			unchanged(job.folder(), r.Inputs) && unchanged(p.output.folder, r.Outputs) {
			job.record.Inputs, job.record.Outputs, job.reused = r.Inputs, r.Outputs, r
			return
		}
	}
}
