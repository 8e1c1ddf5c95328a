package lighting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Options says how finely to bake.
type Options struct {
	// Density is in texels a metre. It is lowered if it would not fit MemoryMB. Zero means 16.
	Density float32
	// MemoryMB is the most millions of bytes that lightmaps and probes take on a device. Zero means 250.
	MemoryMB float32
	// Samples is the number of paths from each texel. Zero means 256.
	Samples int
	// ProbeSpacing is in metres. It is raised if the probes would take over an eighth of MemoryMB. Zero means 1.
	ProbeSpacing float32
	// Draft is for a quick look. It halves the density, doubles the probes' spacing and takes an eighth of the samples.
	Draft bool
	// Device traces the paths, as engine.BakeDevice gives it. Nil means the CPU's cores.
	Device *scene.BakeDevice
	// Settings are those that the scene will be drawn with. A bake takes their LightStrength,
	// EnvironmentStrength and EnvironmentRotation. Nil leaves the scene's light as it is.
	Settings *settings.Settings
	// Progress is told the share that is done, rising to 1, on the goroutine that bakes.
	Progress func(done float64)
}

// Baked is the light of one scene. It never changes, and may be applied to any number of copies of that.
type Baked struct {
	name string
	file *bakefile.File
}

// ErrStale reports a scene whose stationary meshes or materials are not those that were baked, or
// that has a stationary light where none like it was. Find it with [errors.Is].
var ErrStale = bakefile.ErrStale

// Bake traces the light of what [scene.Scene.Stationary] yields, on all cores, and leaves the scene
// as it is. The result does not depend on the number of cores. Those of two devices differ in their noise.
func (o Options) Bake(ctx context.Context, world *scene.Scene) (_ *Baked, _ Report, err error) {
	if o, err = o.complete(); err != nil {
		return nil, Report{}, err
	}
	b := &baker{Options: o, ctx: ctx}
	if b.survey, err = bakefile.NewSurvey(world); err != nil {
		return nil, Report{}, err
	}
	if b.survey.Deferred {
		return nil, Report{}, errors.New("some of its images have no texels in memory; load it without DeferImages")
	}
	for i, p := range b.survey.Lights {
		b.survey.Lights[i].Light = lights.BeforeStrength(p.Light, b.Settings.LightStrength)
	}
	around := b.surroundingsOf(world)
	b.file, b.world = b.survey.File, tracer.New(around.survey, around.environment, b.Settings)
	b.file.Sources = &bakefile.Sources{Sky: around.recorded, LightStrength: b.Settings.LightStrength}
	switch {
	case !(b.world.Bounds.Radius() > 0 && b.world.Bounds.Radius() < 1e9):
		return nil, Report{}, errors.New("it has no stationary triangles to bake, or some are out of all reach")
	case b.world.Dark():
		return nil, Report{}, errors.New("it has no light to bake; give it a sun, a lamp, an environment or an emissive material")
	}
	if err := b.openDevice(around); err != nil {
		return nil, Report{}, err
	} else if b.device != nil {
		defer func() { err = cmp.Or(err, b.device.Close()) }()
	}
	for _, step := range [...]func() error{b.placeProbes, b.layOut, b.assignChannels, b.findTexels, b.trace, b.lightProbes, b.weighSources, b.paint} {
		if err := cmp.Or(step(), ctx.Err()); err != nil {
			return nil, Report{}, err
		}
	}
	b.reportProgress(1)
	return &Baked{file: b.file}, b.report, nil
}

func (o Options) complete() (Options, error) {
	o.Density, o.MemoryMB, o.Samples, o.ProbeSpacing = cmp.Or(o.Density, 16), cmp.Or(o.MemoryMB, 250), cmp.Or(o.Samples, 256), cmp.Or(o.ProbeSpacing, 1)
	o.Settings = o.settings()
	switch with := o.Settings; {
	case !(min(with.LightStrength, with.EnvironmentStrength) >= 0 && max(with.LightStrength, with.EnvironmentStrength) <= 1e5):
		return o, fmt.Errorf("the light's strength is %v and the environment's %v; each takes 0 to 100000", with.LightStrength, with.EnvironmentStrength)
	case !(with.EnvironmentRotation >= -360 && with.EnvironmentRotation <= 360):
		return o, fmt.Errorf("the environment's rotation is %v; it takes -360 to 360 degrees", with.EnvironmentRotation)
	case !(o.Density >= 1e-3 && o.Density <= 1e5):
		return o, fmt.Errorf("the density is %v; it takes 0.001 to 100000 texels a metre", o.Density)
	case !(o.MemoryMB >= 0.01 && o.MemoryMB <= 1000):
		return o, fmt.Errorf("the memory is %v; it takes 0.01 to 1000 MB", o.MemoryMB)
	case o.Samples < 1 || o.Samples > 1<<16:
		return o, fmt.Errorf("the samples are %d; it takes 1 to 65536", o.Samples)
	case !(o.ProbeSpacing >= 1e-3 && o.ProbeSpacing <= 1e5):
		return o, fmt.Errorf("the probe spacing is %v; it takes 0.001 to 100000 metres", o.ProbeSpacing)
	}
	if o.Draft {
		o.Density, o.Samples, o.ProbeSpacing = o.Density/2, (o.Samples+7)/8, 2*o.ProbeSpacing
	}
	return o, nil
}

func (o Options) settings() *settings.Settings {
	return cmp.Or(o.Settings, &settings.Settings{LightStrength: 1, EnvironmentStrength: 1})
}

// Apply sets the scene's Bake, and gives its stationary nodes meshes with lightmap coordinates.
// Nodes that are added later are movable. If it fails, the scene is as it was.
//
// The environment, and the lights' colours and strengths, need not be those that were baked:
// a renderer scales the bake to them, or else lights the scene live.
func (b *Baked) Apply(world *scene.Scene) error {
	if b.file == nil {
		return errors.New("the baked lighting is empty; bake or load it")
	}
	err := b.file.Apply(world)
	if err != nil && b.name != "" {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	return err
}

// Encode returns the contents of a .lighting file.
func (b *Baked) Encode() []byte { return cmp.Or(b.file, new(bakefile.File)).Encode() }

// Load reads a .lighting file. An error starts with path, and may wrap one of package stream's.
func Load(path string) (*Baked, error) { return LoadFS(context.Background(), nil, path) }

// LoadFS is [Load] for a file of fsys. Nil stands for the operating system's files.
func LoadFS(ctx context.Context, fsys fs.FS, name string) (*Baked, error) {
	file, err := bakefile.Read(ctx, fsys, name)
	if err != nil {
		return nil, err
	}
	return &Baked{name, file}, nil
}
