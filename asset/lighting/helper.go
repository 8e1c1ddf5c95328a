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
	"github.com/keel/keel/internal/daylight"
	"github.com/keel/keel/scene"
)

// Helper cooks each stage that has a [lighting] section into lighting/NAME.lighting, and its report
// into lighting/NAME.txt, and so too a glTF file that is the cooker's input. Options that are not
// zero go before the section's.
func (o Options) Helper() cook.Helper {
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
			return &cook.Recipe{Version: fmt.Sprint("lighting 1 ", o.Density, o.MemoryMB, o.Samples, o.ProbeSpacing), Outputs: []string{"lighting/" + object.Name + ".lighting"}, Run: o.cook}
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

func (o Options) cook(ctx context.Context, job *cook.Job) error {
	world, err := loadUnbaked(ctx, job.Object.Package.Path, job.AllowOutside)
	if err != nil {
		return err
	}
	var s section
	if err := cmp.Or(job.Object.Decode(&s), job.Depend(world.Files...)); err != nil {
		return err
	}
	o = Options{cmp.Or(o.Density, s.Density), cmp.Or(o.MemoryMB, s.MemoryMB), cmp.Or(o.Samples, s.Samples), cmp.Or(o.ProbeSpacing, s.ProbeSpacing), job.Progress}
	result, report, err := o.Bake(ctx, world)
	if err != nil {
		return err
	}
	name := "lighting/" + job.Object.Name
	return cmp.Or(job.Write(name+".lighting", result.Encode()), job.Write(name+".txt", []byte(report.String())))
}

// loadUnbaked gives a model with no light the sky and sun that the demo would.
func loadUnbaked(ctx context.Context, file string, allowOutside bool) (*scene.Scene, error) {
	if strings.EqualFold(filepath.Ext(file), ".toml") {
		return stage.Options{AllowOutside: allowOutside, Unbaked: true, Convert: true}.LoadContext(ctx, file)
	}
	world, err := gltf.Options{AllowOutside: allowOutside, Convert: true}.LoadContext(ctx, file)
	if err == nil && daylight.Lacks(world) {
		daylight.Add(world)
	}
	return world, err
}
