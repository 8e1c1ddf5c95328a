// Package stage reads stage files: TOML that places glTF models, and says what glTF cannot.
//
// An error is one line that gives the file, the line and the cause. docs/stage.md lists the keys.
package stage

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/tomlfile"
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
}

// Open is [Options.LoadContext], and also returns the stage's sequence.
func (o Options) Open(ctx context.Context, path string) (Stage, error) {
	text, err := o.readText(ctx, path)
	if err != nil {
		return Stage{}, err
	}
	l := o.newLoader(path)
	l.ctx = ctx
	switch err := l.load(text); {
	case ctx.Err() != nil:
		return Stage{}, fmt.Errorf("%s: %w", path, ctx.Err())
	case err != nil:
		return Stage{}, fmt.Errorf("%s:%w", path, err)
	case o.Progress != nil:
		o.Progress(1)
	}
	return Stage{l.scene, l.sequence}, nil
}

// loader is the state of one Load. Reading a section only checks its keys, and leaves the rest
// as a step, so that a slip on the last line is reported before any large file is opened.
type loader struct {
	Options
	ctx      context.Context
	scene    *scene.Scene
	sequence *sequence.Sequence
	folder   string
	finder   inputfile.Finder
	// The steps that load models go first, so that a stage of too many nodes has made none.
	modelSteps, steps []func() error
	nodes, lights     int // That the stage will have.
	// For Progress: how many files the stage itself names, and how many of those have been read.
	filesNamed, filesRead int

	names       *names
	noted       map[string]bool   // The scene's Files.
	models      map[string]*model // By path.
	lookalikes  map[fileStamp][]*model
	wind        windParams
	cameraNames map[string]bool
	images      map[string]*image.NRGBA // By path.
	profiles    map[string]*scene.Profile
	shaders     map[string]*scene.Shader
	caches      map[string]*scene.Mesh
}

func (o Options) newLoader(path string) *loader {
	return &loader{
		Options:     o,
		ctx:         context.Background(),
		scene:       &scene.Scene{Name: filepath.Base(path), Files: []string{path}},
		folder:      filepath.Dir(path),
		finder:      inputfile.Finder{FS: o.FS},
		noted:       map[string]bool{path: true},
		models:      map[string]*model{},
		lookalikes:  map[fileStamp][]*model{},
		images:      map[string]*image.NRGBA{},
		profiles:    map[string]*scene.Profile{},
		shaders:     map[string]*scene.Shader{},
		caches:      map[string]*scene.Mesh{},
		cameraNames: map[string]bool{},
	}
}

func (l *loader) later(step func() error) { l.steps = append(l.steps, step) }

// load returns a *fault, the context's error, or nil.
func (l *loader) load(text string) error {
	if err := l.read(text); err != nil {
		return err
	}
	l.nodes, l.lights = countNodes(l.scene)
	l.filesNamed = len(l.scene.Files) - 1
	for _, step := range append(l.modelSteps, l.steps...) {
		if err := cmp.Or(step(), l.ctx.Err()); err != nil {
			return err
		}
	}
	if len(l.models)+len(l.caches) == 0 {
		l.scene.Warnings = append(l.scene.Warnings, l.scene.Name+": it has no [[model]]")
	}
	return nil
}

func (l *loader) read(text string) error {
	type reader struct {
		key  string
		read func(*table)
	}
	root, err := parse(text)
	if err != nil {
		return err
	}
	if err := checkVersion(root); err != nil {
		return err
	}
	l.readEnvironment(root.section("environment"), root.section("sun"))
	// Cameras go first, to come before the models' own. Materials are found in the models.
	for _, kind := range [...]reader{
		{"camera", l.readCamera}, {"light", l.readLight}, {"model", l.readModel}, {"cache", l.readCache},
		{"water", l.readWater}, {"material", l.readMaterial}, {"decal", l.readDecal}, {"probe", l.readProbe},
		{"emitter", l.readPlacedEffect}, {"fluid", l.readFluid}, {"fog-volume", l.readFogVolume},
	} {
		for _, t := range root.sections(kind.key) {
			kind.read(t)
		}
	}
	if lights, _ := root.values["light"].([]any); len(lights) > limits.Lights {
		root.fail("light", "the stage has over %d lights", limits.Lights)
	}
	for _, kind := range [...]reader{{"fog", l.readFog}, {"wind", l.readWind}, {"sequence", l.readSequence}, {"lighting", l.readLighting}} {
		if t := root.section(kind.key); t != nil {
			kind.read(t)
		}
	}
	return root.firstError()
}

// checkVersion comes before all else, since a newer file's other keys would only look wrong.
func checkVersion(root *table) error {
	value, given := root.get("version")
	switch n, isNumber := tomlfile.Number(value); {
	case !given || n == version:
		return nil
	case isNumber && n > version:
		return root.errorAt("version", fmt.Errorf("this stage is version %g, and Keel reads up to version %d; update Keel", n, version))
	}
	return root.errorAt("version", fmt.Errorf("version is %s; it takes %d", describe(value), version))
}
