package studio

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/base/tomlfile"
)

const mostSteps = 200

// document is a stage's values, as they are edited. No table in it is ever changed.
type document struct {
	file *tomlfile.File
	// saved is what the file has, or would start with if it does not exist.
	saved, values table
	undo, redo    []step
	gesture       string // That of the last edit.
	conflicts     []conflict
}

// step is the values on the other side of an edit.
type step struct {
	label  string
	values table
}

// conflict is the two outcomes of a merge in which the file and the unsaved edits disagreed.
type conflict struct {
	places       []string
	mine, theirs table
}

// openDocument opens a stage, or the one that has another kind of scene as its base. A stage with baked
// lighting counts as another kind, since it would no longer open once its lights or materials were changed.
func openDocument(scene string) (*document, error) {
	name, builtin := strings.CutPrefix(scene, scenes.Prefix)
	base, extension := filepath.Base(scene), filepath.Ext(scene)
	if builtin {
		base, name = scene, strings.ReplaceAll(name, ":", "-")
	} else if _, err := os.Stat(scene); err != nil {
		return nil, fmt.Errorf("%s: no such file", scene)
	} else {
		name = strings.TrimSuffix(scene, extension)
	}
	if !builtin && strings.EqualFold(extension, ".toml") {
		file, err := tomlfile.Open(scene)
		if err != nil {
			return nil, err
		}
		if file.Values["lighting"] == nil {
			return &document{file: file, saved: file.Values, values: file.Values}, nil
		}
	}
	file, err := tomlfile.Open(name + ".studio.toml")
	if err != nil {
		return nil, err
	}
	values := table{"base": base}
	if file.Exists {
		if values = file.Values; values["base"] != base {
			return nil, fmt.Errorf("%s, in which the studio would save, does not have %s as its base; open that stage, or rename it", file.Path, base)
		}
	}
	return &document{file: file, saved: values, values: values}, nil
}

func (d *document) unsaved() bool { return !tomlfile.Equal(d.values, d.saved) }

// record makes values the present ones. Edits of one gesture, such as a drag, are one step.
func (d *document) record(label, gesture string, values table) {
	if gesture == "" || gesture != d.gesture {
		d.undo = append(d.undo[max(len(d.undo)+1-mostSteps, 0):], step{label, d.values})
	}
	d.values, d.redo, d.gesture = values, nil, gesture
}

// travel takes the last step of one list, if show accepts its values, and leaves the way back in the other.
func (d *document) travel(from, to *[]step, show func(table) error) error {
	if len(*from) == 0 {
		return nil
	}
	last := (*from)[len(*from)-1]
	if err := show(last.values); err != nil {
		return err
	}
	*from, *to = (*from)[:len(*from)-1], append(*to, step{last.label, d.values})
	d.values, d.gesture = last.values, ""
	return nil
}

// rebase gives the present values and every step a change that is no edit. Their own differences stay.
func (d *document) rebase(from, to table) {
	d.values = merged(from, d.values, to)
	for _, steps := range [][]step{d.undo, d.redo} {
		for i := range steps {
			steps[i].values = merged(from, steps[i].values, to)
		}
	}
}

func merged(base, winner, loser table) table {
	values, _ := tomlfile.Merge(base, winner, loser)
	return values
}

// adopt takes a file that was saved elsewhere, and keeps the unsaved edits.
func (d *document) adopt(file *tomlfile.File) {
	if mine, places := tomlfile.Merge(d.saved, d.values, file.Values); places != nil {
		d.conflicts = append(d.conflicts, conflict{places, mine, merged(d.saved, file.Values, d.values)})
	}
	d.rebase(d.saved, file.Values)
	d.file, d.saved, d.gesture = file, file.Values, ""
}

// withTheirs returns the values with every conflict settled in the file's favour.
func (d *document) withTheirs() table {
	values := d.values
	for _, c := range d.conflicts {
		values = merged(c.mine, c.theirs, values)
	}
	return values
}

func (d *document) conflictPlaces() (places []string) {
	for _, c := range d.conflicts {
		places = append(places, c.places...)
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func (d *document) save(values table) error {
	if d.conflicts != nil {
		return fmt.Errorf("%s has other values for what you changed; first choose whose to keep", filepath.Base(d.file.Path))
	}
	file, err := d.file.Save(values)
	if err != nil {
		return err
	}
	d.rebase(d.values, values)
	d.file, d.saved, d.gesture = file, values, ""
	return nil
}
