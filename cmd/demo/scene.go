package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/builtin"
	"github.com/keel/keel/internal/daylight"
	"github.com/keel/keel/internal/show"
	"github.com/keel/keel/scene"
)

// sceneFlags choose the world, its light, and the point of view.
type sceneFlags struct {
	camera, env, sun, lighting string
	seconds                    float64
	allowOutside, noCameraCuts bool
}

func (f *sceneFlags) register(c *cobra.Command) {
	flags := c.Flags()
	flags.StringVar(&f.camera, "camera", "", "`ex,ey,ez,tx,ty,tz,fov` (eye, target, vertical degrees), or a camera's name")
	flags.StringVar(&f.env, "env", "", "a .hdr or .exr panorama, or a uniform `r,g,b` in cd/m²")
	flags.StringVar(&f.sun, "sun", "", "add a white sun that shines along a direction: `dx,dy,dz,lux`")
	flags.StringVar(&f.lighting, "lighting", "", "a .lighting `FILE` that cook lighting baked for the scene")
	flags.Float64Var(&f.seconds, "time", 0, "where animations and the sequence stand, in `SECONDS`")
	flags.BoolVar(&f.noCameraCuts, "no-camera-cuts", false, "keep the renderer's history through the sequence's cuts")
	flags.BoolVar(&f.allowOutside, "allow-outside", false, "let a model name files outside its folder")
}

// load reads the scene that a command's arguments name, and lights and poses it.
func (f *sceneFlags) load(args []string) (*show.Show, error) {
	if !(math.Abs(f.seconds) <= 1e9) {
		return nil, wrongCallf("--time %v: want a number of seconds, up to a billion", f.seconds)
	}
	sun, err := f.parseSun()
	if err != nil {
		return nil, err
	}
	environment, err := f.loadEnvironment()
	if err != nil {
		return nil, err
	}
	path := builtin.Prefix + "showcase"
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
	for _, warning := range world.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	if f.env != "" {
		world.Environment = environment
	}
	if environment.Panorama != nil && !slices.Contains(world.Files, f.env) {
		world.Files = append(world.Files, f.env)
	}
	if f.sun != "" {
		world.Add(sun)
	}
	if f.env == "" && daylight.Lacks(world) {
		daylight.Add(world)
	}
	if err := f.applyLighting(world); err != nil {
		return nil, err
	}
	world.SetTime(f.seconds)
	return s, nil
}

func (f *sceneFlags) open(path string) (*show.Show, error) {
	if name, ok := strings.CutPrefix(path, builtin.Prefix); ok {
		return builtin.Open(name)
	}
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		s, err := stage.Options{AllowOutside: f.allowOutside, Convert: true}.Open(context.Background(), path)
		return &show.Show{World: s.World, Sequence: s.Sequence}, err
	}
	world, err := gltf.Options{AllowOutside: f.allowOutside, Convert: true}.Load(path)
	return &show.Show{World: world}, err
}

// start is --time.
func (f *sceneFlags) start() time.Duration {
	return time.Duration(math.Round(f.seconds * float64(time.Second)))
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

func (f *sceneFlags) parseSun() (scene.Node, error) {
	if f.sun == "" {
		return scene.Node{}, nil
	}
	n, err := parseNumbers("sun", f.sun, "dx,dy,dz,lux")
	if err != nil {
		return scene.Node{}, err
	}
	if mgl32.Vec3(n).Len() == 0 || n[3] < 0 {
		return scene.Node{}, wrongCallf("--sun %s: want a direction that is not zero, and lux that are not negative", f.sun)
	}
	return scene.Sun(mgl32.Vec3(n), n[3]), nil
}

// looksNumeric tells a list of numbers, even a mistyped one, from a name.
func looksNumeric(text string) bool {
	return strings.Contains(text, ",") && strings.ContainsAny(strings.TrimSpace(text)[:1], "0123456789+-.")
}

func (f *sceneFlags) loadEnvironment() (e scene.Environment, err error) {
	if f.env == "" {
		return e, nil
	}
	if _, err := os.Stat(f.env); err == nil || !looksNumeric(f.env) {
		e.Panorama, err = hdr.Load(f.env)
		return e, err
	}
	rgb, err := parseNumbers("env", f.env, "r,g,b")
	if err != nil {
		return e, err
	}
	if slices.Min(rgb) < 0 {
		return e, wrongCallf("--env %s: light cannot be negative", f.env)
	}
	return scene.Environment{Color: mgl32.Vec3(rgb)}, nil
}
