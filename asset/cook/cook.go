package cook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/progress"
)

// Options says how to cook.
type Options struct {
	// Helpers are asked in order, so a game puts its own first.
	Helpers []Helper
	// Workers is how many objects are cooked at once. Zero means one for each core.
	Workers int
	// Prune also removes what was cooked from packages that are gone from the input folder.
	Prune bool
	// AllowOutside lets a model name buffers and images outside its own folder.
	AllowOutside bool
	// Progress is where to show a bar, or a line if it is no terminal. Nil means nowhere.
	Progress io.Writer
}

// Helper takes over from the cooker at up to four points. Any of its fields may be left out.
// The hooks are called one at a time; only recipes run in parallel.
type Helper struct {
	// Extensions, such as ".glsl", are those of files in the input folder that are packages too,
	// besides the .toml files.
	Extensions []string
	// Kinds are the kinds of object that it cooks. With them, the outputs of an object that has
	// left its package are removed even if the input has no other object of that kind.
	Kinds []string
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
	// Outputs are files that Run is sure to write, so that a cook that may not write them is
	// refused before any work starts. The others are checked when the work is done.
	Outputs []string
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

// Run cooks input, which is a package's file or a folder of them, into the folder out. It waits for
// any other cook that is using out. Nothing there is replaced until every object is cooked, so a
// cook that fails or is cancelled leaves the last good output.
//
// It replaces and removes only what was cooked from the packages and kinds that it remakes, or from
// sources that are gone. It fails rather than replace any other file, or one that it reads.
func (o Options) Run(ctx context.Context, input, out string) (Report, error) {
	if out == "" {
		return Report{}, errors.New("the output folder has no name")
	}
	if info, err := os.Stat(out); err == nil && !info.IsDir() {
		return Report{}, fmt.Errorf("%s: it is a file, and the output needs a folder", out)
	}
	output := &output{folder: out}
	defer output.close()
	if output.cookedBefore() { // The packages may change during the wait.
		if err := output.open(ctx, o.Progress); err != nil {
			return Report{}, err
		}
	}
	root, packages, err := o.load(ctx, input, out)
	if err != nil {
		return Report{}, err
	}
	var report Report
	var jobs []*Job
	for _, p := range packages {
		for _, object := range p.Objects {
			if recipe := o.recipe(object); recipe != nil {
				jobs = append(jobs, &Job{Object: object, AllowOutside: o.AllowOutside, recipe: recipe})
			} else if !object.isStageSection() {
				report.Unclaimed = append(report.Unclaimed, object)
			}
		}
	}
	if slices.ContainsFunc(jobs, (*Job).due) {
		if err := output.open(ctx, o.Progress); err != nil {
			return Report{}, err
		}
	}
	if report.Written, report.Removed, err = o.execute(ctx, o.newPlan(output, root, packages, jobs)); err != nil {
		return Report{}, err
	}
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
	return report, nil
}

func (o Options) execute(ctx context.Context, p *plan) (written, removed []string, err error) {
	if err := o.each(ctx, p.jobs, func(_ context.Context, job *Job) error { return job.prepare(p) }); err != nil {
		return nil, nil, err
	}
	if _, _, err := p.checkOutputs(); err != nil {
		return nil, nil, err
	}
	if err := p.checkWritable(); err != nil {
		return nil, nil, err
	}
	if err := o.runAll(ctx, p.jobs); err != nil {
		return nil, nil, err
	}
	writers, read, err := p.checkOutputs()
	if err != nil {
		return nil, nil, err
	}
	return p.output.commit(p.next(writers, o.Prune), read)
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
	return o.each(ctx, jobs, func(ctx context.Context, job *Job) error {
		told := 0
		job.tell = func(share float64) {
			mutex.Lock()
			defer mutex.Unlock()
			if step := min(int(share*steps), steps); step > told {
				done, told = done+step-told, step
				bar.Reach(done)
			}
		}
		err := job.run(ctx)
		if err == nil {
			job.tell(1)
		}
		return err
	})
}

// each works on the jobs in parallel, until one fails.
func (o Options) each(ctx context.Context, jobs []*Job, work func(context.Context, *Job) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(max(o.Workers, 0), runtime.GOMAXPROCS(0)))
	for _, job := range jobs {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			return inputfile.Named(job.Object.String(), work(running, job))
		})
	}
	err := group.Wait()
	return cmp.Or(ctx.Err(), err)
}
