// Package cook does work once, offline, so that the frame and the memory stay small.
//
// The cooker lists packages, loads each, and cooks its objects. It knows no kind of object itself:
// a [Helper] does, whether Keel's or a game's.
package cook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/progress"
)

// Options says how to cook.
type Options struct {
	// Helpers are asked in order, so a game puts its own first.
	Helpers []Helper
	// Workers is how many objects are cooked at once. Zero means one for each core.
	Workers int
	// Prune also removes what was cooked from packages that are no longer in the input folder.
	// Without it, several inputs can share an output folder.
	Prune bool
	// Progress is where to show a bar, or a line if it is no terminal. Nil means nowhere.
	Progress io.Writer
}

// Helper takes over from the cooker at up to four points. Any of its fields may be left out.
// The hooks are called one at a time; only recipes run in parallel.
type Helper struct {
	// Extensions, such as ".glsl", are those of files in the input folder that are packages too,
	// besides the .toml files.
	Extensions []string
	// List returns packages to add to those listed: paths from the input folder, or names for Create.
	List func(listed []string) ([]string, error)
	// Create makes the package of that name on the fly, or returns nil to leave it to the next
	// helper, and at last to be loaded from its file.
	Create func(name string) (*Package, error)
	// Loaded may change a package, before any object is cooked.
	Loaded func(*Package) error
	// Cook returns how to cook an object, or [Skip], or nil to leave it to the next helper.
	Cook func(*Object) *Recipe
}

// Recipe cooks an object. It runs again only if its version, the object's fields, a file that it
// read or a file that it wrote has changed.
type Recipe struct {
	// Version must change with anything else that the output depends on: the code, and its options.
	Version string
	// Run must give the same bytes for the same input. Nil writes nothing.
	Run func(context.Context, *Job) error
}

// Skip is the recipe that leaves an object out, and removes what was cooked from it before.
func Skip() *Recipe { return &Recipe{} }

// Report says what a cook did.
type Report struct {
	// Cooked, Unchanged and Skipped count objects.
	Cooked, Unchanged, Skipped int
	// Unclaimed are the objects that no helper took. What was cooked from them before stays.
	Unclaimed []*Object
	// Written and Removed are files, by their paths from the output folder, in order.
	Written, Removed []string
}

// Run cooks input, which is a package's file or a folder of them, into the folder out.
// Nothing there is replaced until every object is cooked, so a cook that fails or is cancelled
// leaves the last good output. Only files that an earlier cook wrote are ever removed.
func (o Options) Run(ctx context.Context, input, out string) (Report, error) {
	if out == "" {
		return Report{}, errors.New("the output folder has no name")
	}
	root, packages, err := o.load(ctx, input, out)
	if err != nil {
		return Report{}, err
	}
	output, err := openOutput(ctx, out)
	if err != nil {
		return Report{}, err
	}
	defer output.discard()

	var report Report
	var jobs []*Job
	for _, p := range packages {
		for _, object := range p.Objects {
			if recipe := o.recipe(object); recipe != nil {
				jobs = append(jobs, &Job{Object: object, recipe: recipe, root: root, output: output})
			} else {
				report.Unclaimed = append(report.Unclaimed, object)
			}
		}
	}
	if err := o.runAll(ctx, jobs); err != nil {
		return Report{}, err
	}
	records := output.last.retained(root, packages, report.Unclaimed, o.Prune)
	for _, job := range jobs {
		switch {
		case job.recipe.Run == nil:
			report.Skipped++
		case job.ran:
			report.Cooked++
		default:
			report.Unchanged++
		}
	}
	if records, err = records.with(jobs); err != nil {
		return Report{}, err
	}
	report.Written, report.Removed, err = output.commit(records)
	return report, err
}

func (o Options) recipe(object *Object) *Recipe {
	for _, helper := range o.Helpers {
		if helper.Cook != nil {
			if recipe := helper.Cook(object); recipe != nil {
				return recipe
			}
		}
	}
	return nil
}

func (o Options) runAll(ctx context.Context, jobs []*Job) error {
	if len(jobs) == 0 {
		return ctx.Err()
	}
	bar := progress.Bar{Out: o.Progress}
	const steps = 100 // Of each job.
	bar.Begin("cooking", steps*len(jobs))
	defer bar.End()
	var mutex sync.Mutex
	done := 0

	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(max(o.Workers, 0), runtime.GOMAXPROCS(0)))
	for _, job := range jobs {
		told := 0
		job.tell = func(share float64) {
			mutex.Lock()
			defer mutex.Unlock()
			if step := min(int(share*steps), steps); step > told {
				done, told = done+step-told, step
				bar.Reach(done)
			}
		}
		group.Go(func() error {
			if err := job.run(running); err != nil {
				return fmt.Errorf("%s: %w", job.Object, err)
			}
			job.tell(1)
			return nil
		})
	}
	err := group.Wait()
	return cmp.Or(ctx.Err(), err)
}
