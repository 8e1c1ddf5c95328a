package lighting

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// Helper cooks each stage that has a [lighting] section into lighting/NAME.lighting, and its report
// into lighting/NAME.txt, and so too a glTF file that is the cooker's input. Options that are not
// zero go before the section's.
func (o Options) Helper() cook.Helper { return o.HelperWith("", nil) }

// HelperWith is [Options.Helper] for scenes that a program lights after it has loaded them. Light
// does that, in place of the daylight of a model that has none, and adds the files that it reads
// to the scene's. Version must change with all else that it depends on. With a nil light, it is Helper.
func (o Options) HelperWith(version string, light func(*scene.Scene)) cook.Helper {
	return cook.Helper{
		Kinds: []string{"lighting"},
		Loaded: func(p *cook.Package) error {
			// The rest of a stage is for its own reader: its [[material]] is no stack of layers.
			if i := slices.IndexFunc(p.Objects, func(o *cook.Object) bool { return o.Kind == "lighting" }); i >= 0 {
				p.Objects = p.Objects[i : i+1]
			} else if len(p.Objects) == 1 && (p.Objects[0].Kind == ".gltf" || p.Objects[0].Kind == ".glb") {
				p.Objects[0] = &cook.Object{Kind: "lighting", Name: p.Objects[0].Name}
			}
			return nil
		},
		Cook: func(object *cook.Object) *cook.Recipe {
			if object.Kind != "lighting" {
				return nil
			}
			with := o.settings()
			return &cook.Recipe{
				Version: fmt.Sprintln("lighting", bakerVersion, o.Density, o.MemoryMB, o.Samples, o.ProbeSpacing, o.Draft,
					with.LightStrength, with.EnvironmentStrength, with.EnvironmentRotation, version),
				Outputs: []string{"lighting/" + object.Name + ".lighting"},
				Run:     func(ctx context.Context, job *cook.Job) error { return o.cook(ctx, job, light) },
			}
		},
	}
}

// section is a stage's [lighting].
type section struct {
	File         string
	Density      float32
	MemoryMB     float32 `toml:"memory-mb"`
	Samples      int
	ProbeSpacing float32 `toml:"probe-spacing"`
}

func (o Options) cook(ctx context.Context, job *cook.Job, light func(*scene.Scene)) error {
	world, err := loadUnbaked(ctx, job.Object.Package.Path, job.AllowOutside, light == nil)
	if err != nil {
		return err
	}
	if light != nil {
		light(world)
	}
	var s section
	if err := cmp.Or(job.Object.Decode(&s), job.Depend(world.Files...)); err != nil {
		return err
	}
	o.Density, o.MemoryMB, o.Samples = cmp.Or(o.Density, s.Density), cmp.Or(o.MemoryMB, s.MemoryMB), cmp.Or(o.Samples, s.Samples)
	o.ProbeSpacing, o.Progress = cmp.Or(o.ProbeSpacing, s.ProbeSpacing), job.Progress
	result, report, err := o.Bake(ctx, world)
	if err != nil {
		return err
	}
	name := "lighting/" + job.Object.Name
	return cmp.Or(job.Write(name+".lighting", result.Encode()), job.Write(name+".txt", []byte(report.String())))
}

// loadUnbaked can give a model with no light the sky and sun that the demo would.
func loadUnbaked(ctx context.Context, file string, allowOutside, withDaylight bool) (*scene.Scene, error) {
	if strings.EqualFold(filepath.Ext(file), ".toml") {
		return stage.Options{AllowOutside: allowOutside, Unbaked: true}.LoadContext(ctx, file)
	}
	world, err := gltf.Options{AllowOutside: allowOutside}.LoadContext(ctx, file)
	if err == nil && withDaylight && lights.LacksLight(world) {
		lights.AddDaylight(world)
	}
	return world, err
}
