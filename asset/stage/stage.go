// Package stage reads stage files: TOML that places glTF models, and says what glTF cannot.
//
// An error is one line that gives the file, the line and the cause. docs/reference/stage.md lists the keys.
package stage

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// version is the newest version of the format.
const version = 1

// Options adjusts how a stage is read.
type Options struct {
	// AllowOutside lets each model name buffers and images outside its own folder.
	// The stage itself may always name files anywhere.
	AllowOutside bool
	// Unbaked leaves out the stage's baked lighting, which then need not exist.
	Unbaked bool
	// FS holds the stage and all the files that it names, if it is not nil.
	FS fs.FS
	// DeferImages is that of [gltf.Options], for each model.
	DeferImages bool
	// Workers is the most goroutines that decode at once. Zero means one for each core, less two
	// if there are more than four, so that a load in the background leaves room for the frame.
	Workers int
	// Progress is told the share that is done, rising to 1, on the goroutine that loads.
	Progress func(done float64)
	// Builtin makes the scene of a stage whose base is "builtin:" and a name. Nil means that there are none.
	Builtin func(name string) (Stage, error)

	depth int // How many stages have this one as their base.
}

// Load reads a stage file, with the zero [Options].
func Load(path string) (*scene.Scene, error) {
	return Options{}.Load(path)
}

// Load reads a stage file, and the files that it names. The scene's Name is the file's base name.
func (o Options) Load(path string) (*scene.Scene, error) {
	return o.LoadContext(context.Background(), path)
}

// LoadContext is [Options.Load], but stops once ctx is done, with an error that wraps ctx's.
// It leaves no goroutine behind.
func (o Options) LoadContext(ctx context.Context, path string) (*scene.Scene, error) {
	s, err := o.Open(ctx, path)
	return s.World, err
}

// Stage is all that a stage file describes.
type Stage struct {
	World *scene.Scene
	// Sequence plays in World. It is nil if the file has none.
	Sequence *sequence.Sequence
	// Look has its settings, its grade and its first view.
	Look *Look
}

// Open is [Options.LoadContext], and also returns the stage's sequence and look.
func (o Options) Open(ctx context.Context, path string) (Stage, error) {
	text, err := o.readText(ctx, path)
	if err != nil {
		return Stage{}, err
	}
	l, err := o.open(ctx, path, text)
	if err != nil {
		return Stage{}, err
	}
	return l.stage(), nil
}

func (o Options) open(ctx context.Context, path, text string) (*loader, error) {
	l := o.newLoader(path)
	l.ctx = ctx
	switch err := l.load(text); {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", path, ctx.Err())
	case err != nil:
		return nil, fmt.Errorf("%s:%w", path, err)
	case o.Progress != nil:
		o.Progress(1)
	}
	return l, nil
}
