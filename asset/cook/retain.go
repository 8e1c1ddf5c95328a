package cook

import (
	"maps"
	"path"
	"strings"
)

// next returns the manifest for when the jobs are done: their records, and the earlier ones that
// this cook has no say in. writers has the job for each output, in lower case.
func (p *plan) next(writers map[string]*Job, prune bool) (m manifest) {
	p.followMoves()
	for _, r := range p.output.last {
		if p.superseded(r, writers) || p.dropped(r) || prune && p.prunable(r) {
			continue
		}
		kept := *r
		kept.Outputs = maps.Clone(r.Outputs)
		maps.DeleteFunc(kept.Outputs, func(name, sum string) bool {
			job := p.writerOf(name, writers)
			return job != nil && (p.gone[r] || job.record.Outputs[name] != sum)
		})
		if len(kept.Outputs) < len(r.Outputs) {
			kept.Key = "" // It is no longer whole.
		}
		if len(kept.Outputs) > 0 || len(r.Outputs) == 0 && r.Source != "" && !p.gone[r] {
			m = append(m, &kept)
		}
	}
	for _, job := range p.jobs {
		if job.recipe.Run != nil {
			m = append(m, &job.record)
		}
	}
	return m
}

func (p *plan) writerOf(name string, writers map[string]*Job) *Job {
	if job := writers[strings.ToLower(name)]; job != nil {
		for written := range job.record.Outputs {
			if sameName(p.output.path(written), p.output.path(name)) {
				return job
			}
		}
	}
	return nil
}

// superseded reports whether a job has remade a record's object. A package has another name in
// another input folder, and outputs that were named after that are not remade.
func (p *plan) superseded(r *record, writers map[string]*Job) bool {
	if job := p.working[r.place()]; job != nil && (job.record.Package == r.Package || job.recipe.Run == nil) {
		return true
	}
	for name := range r.Outputs {
		if job := p.writerOf(name, writers); job != nil && p.succeeds(job, r) {
			return true
		}
	}
	return false
}

// followMoves finds the input folders that have become this one: no package is left in them, and
// one of their objects is here, unchanged. Their other records are then this input's to prune.
func (p *plan) followMoves() {
	moved := map[string]bool{}
	for _, job := range p.jobs {
		if job.reused != nil && p.gone[job.reused] && len(p.byName[job.reused.identity]) == 1 {
			moved[job.reused.Folder] = true
		}
	}
	for _, r := range p.output.last {
		if moved[r.Folder] && !missing(r.Source) {
			delete(moved, r.Folder)
		}
	}
	for _, r := range p.output.last {
		if moved[r.Folder] && missing(resolve(p.root, r.Package)) {
			r.Folder = p.root
		}
	}
}

// prunable looks no further than the input folder: a source that is missing elsewhere may be on a
// disk that is not mounted, or seem missing because the output folder has moved.
func (p *plan) prunable(r *record) bool {
	if !p.gone[r] || !within(p.root, r.Source) && !within(p.root, resolve(r.Folder, r.Package)) {
		return false
	}
	// It may have moved within the input, and wait for a cook of its own kind.
	for _, pkg := range p.listed {
		holds := pkg.declares(r.identity) || r.Origin == fromLoaded && path.Base(pkg.Name) == path.Base(r.Package)
		if holds && p.working[place{pkg.source, r.identity}] == nil {
			return false
		}
	}
	return true
}
