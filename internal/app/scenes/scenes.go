// Package scenes makes the scenes that need no files.
package scenes

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes/valley"
	"github.com/keel/keel/scene"
)

// Prefix marks a built-in scene on the command line.
const Prefix = "builtin:"

// scenes make each from the counts that follow its name, as in city:1000:50.
var scenes = map[string]struct {
	counts []count
	build  func(counts ...int) *playback.Content
}{
	"showcase":  {[]count{{"storm", 0, 100}, {"day", 1, 86_400}}, stormyShowcase},
	"hair":      {build: func(...int) *playback.Content { return &playback.Content{World: hair()} }},
	"fluids":    {build: func(...int) *playback.Content { return &playback.Content{World: fluids()} }},
	"room":      {build: func(...int) *playback.Content { return &playback.Content{World: room()} }},
	"occlusion": {build: func(...int) *playback.Content { return occlusion() }},
	"city":      {[]count{{"instances", 1, 10_000_000}, {"characters", 0, 100_000}}, city},
	"valley":    {[]count{{"trees", 1, 2_000_000}}, func(counts ...int) *playback.Content { return valley.New(append(counts, valley.Trees)[0]) }},
}

type count struct {
	name        string
	least, most int
}

// Load makes the scene of the given name.
func Load(name string) (*scene.Scene, error) {
	s, err := Open(name)
	if err != nil {
		return nil, err
	}
	return s.World, nil
}

// Open is [Load] with the scene's sequence and characters.
func Open(name string) (*playback.Content, error) {
	words := strings.Split(name, ":")
	kind, ok := scenes[words[0]]
	if !ok {
		return nil, fmt.Errorf("%s%s: no such scene; there are %s", Prefix, name, strings.Join(slices.Sorted(maps.Keys(scenes)), ", "))
	}
	form := Prefix + words[0]
	for _, c := range kind.counts {
		form += ":" + strings.ToUpper(c.name)
	}
	if len(words[1:]) > len(kind.counts) {
		return nil, fmt.Errorf("%s%s: too many counts; write %s", Prefix, name, form)
	}
	var counts []int
	for i, word := range words[1:] {
		n, err := strconv.Atoi(word)
		if c := kind.counts[i]; err != nil || n < c.least || n > c.most {
			return nil, fmt.Errorf("%s%s: want %d to %d %s, as in %s", Prefix, name, c.least, c.most, c.name, form)
		}
		counts = append(counts, n)
	}
	s := kind.build(counts...)
	s.World.Name = Prefix + name
	s.World.SetTime(0)
	if words[0] == "room" {
		return s, bake(s.World)
	}
	return s, nil
}

// IsStage reports whether a scene's path is that of a stage.
func IsStage(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// StageOptions are those with which the demo reads a stage. If its base is built in, base gets that scene's content.
func StageOptions(allowOutside bool, base *playback.Content) stage.Options {
	return stage.Options{AllowOutside: allowOutside, DeferImages: true, Builtin: func(name string) (stage.Stage, error) {
		content, err := Open(name)
		if err != nil {
			return stage.Stage{}, err
		}
		*base = *content
		return stage.Stage{World: base.World, Sequence: base.Sequence}, nil
	}}
}

func addSunAndSky(s *scene.Scene, toSun mgl32.Vec3, lux float32) {
	s.Environment.Sky = scene.Sky{Sun: s.Add(scene.Sun(toSun.Mul(-1), lux)), Haze: 2, Clouds: 0.4}
}

func addCameras(s *scene.Scene, cameras ...scene.Camera) {
	for _, c := range cameras {
		s.Add(scene.Node{Name: c.Name, Camera: &c})
	}
}

// ShrinkLamps makes spheres points. A CPU compiles their shaders in far less time.
func ShrinkLamps(world *scene.Scene) {
	for id, n := range world.Nodes() {
		if n.Light.Kind == scene.Sphere {
			n.Light.Kind, n.Light.Radius = scene.Point, 0
			_ = world.Set(id, n) // The node exists.
		}
	}
}
