package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/lightflags"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// sceneFlags choose the world, its light, and the point of view.
type sceneFlags struct {
	lights                     lightflags.Sources
	camera, lighting, variant  string
	seconds                    float64
	allowOutside, noCameraCuts bool

	addedDaylight bool // Whether load found no light.
}

func (f *sceneFlags) register(c *cobra.Command) {
	flags := c.Flags()
	flags.StringVar(&f.camera, "camera", "", "`ex,ey,ez,tx,ty,tz,fov` (eye, target, vertical degrees), or a camera's name")
	f.lights.Register(flags)
	flags.StringVar(&f.lighting, "lighting", "", "a .lighting `FILE` that cook lighting baked for the scene")
	flags.StringVar(&f.variant, "variant", "", "the `NAME` of a material variant, for every model that has it")
	flags.Float64Var(&f.seconds, "time", 0, "where animations and the sequence stand, in `SECONDS`")
	flags.BoolVar(&f.noCameraCuts, "no-camera-cuts", false, "keep the renderer's history through the sequence's cuts")
	flags.BoolVar(&f.allowOutside, "allow-outside", false, "let a model name files outside its folder")
}

// load reads the scene that a command's arguments name, and lights and poses it.
func (f *sceneFlags) load(args []string) (*playback.Content, error) {
	if !(math.Abs(f.seconds) <= 1e9) {
		return nil, cli.Usagef("--time %v: want a number of seconds, up to a billion", f.seconds)
	}
	light, err := f.lights.Load()
	if err != nil {
		return nil, err
	}
	path := scenes.Prefix + "showcase"
	if len(args) > 0 {
		path = args[0]
	}
	s, err := f.open(path)
	if err != nil {
		return nil, err
	}
	if s.Sequence != nil && f.noCameraCuts {
		s.Sequence.NoCameraCuts = true
	}
	world := s.World
	if err := f.applyVariant(world); err != nil {
		return nil, err
	}
	for _, warning := range world.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	light(world)
	// The cooker gives daylight only to a model, so a baked stage has all the light that it is meant to.
	bakedStage := world.Bake != nil || f.lighting != "" && scenes.IsStage(path)
	if f.lights.Env == "" && !bakedStage && lights.LacksLight(world) {
		lights.AddDaylight(world)
		f.addedDaylight = true
	}
	if err := f.applyLighting(world); err != nil {
		return nil, err
	}
	world.SetTime(f.seconds)
	return s, nil
}

func (f *sceneFlags) open(path string) (*playback.Content, error) {
	if name, ok := strings.CutPrefix(path, scenes.Prefix); ok {
		return scenes.Open(name)
	}
	if scenes.IsStage(path) {
		content := new(playback.Content)
		s, err := scenes.StageOptions(f.allowOutside, content).Open(context.Background(), path)
		if err == nil {
			content.World, content.Sequence, content.View = s.World, s.Sequence, s.Look.View
		}
		return content, err
	}
	world, err := gltf.Options{AllowOutside: f.allowOutside, DeferImages: true}.Load(path)
	return &playback.Content{World: world}, err
}

// start is --time.
func (f *sceneFlags) start() time.Duration {
	return time.Duration(math.Round(f.seconds * float64(time.Second)))
}

func (f *sceneFlags) applyVariant(world *scene.Scene) error {
	if f.variant == "" || world.SetVariant(scene.NodeID{}, f.variant) == nil {
		return nil
	}
	var names []string
	for _, name := range world.Variants(scene.NodeID{}) {
		names = append(names, fmt.Sprintf("%q", name))
	}
	return cli.Usagef("--variant %s: %s has no variant of that name; it has %s", f.variant, world.Name, cmp.Or(strings.Join(names, ", "), "none"))
}

func (f *sceneFlags) applyLighting(world *scene.Scene) error {
	if f.lighting == "" {
		return nil
	}
	baked, err := lighting.Load(f.lighting)
	if err != nil {
		return err
	}
	world.Files = append(world.Files, f.lighting)
	return baked.Apply(world)
}
