// Package builtin makes the scenes that need no files.
package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/ibl"
	"github.com/keel/keel/scene"
)

// Prefix marks a built-in scene on the command line.
const Prefix = "builtin:"

var scenes = map[string]func() *scene.Scene{"showcase": showcase, "hair": hair}

// Load makes the scene of the given name.
func Load(name string) (*scene.Scene, error) {
	build, ok := scenes[name]
	if !ok {
		return nil, fmt.Errorf("%s%s: no such scene; there are %s", Prefix, name, strings.Join(slices.Sorted(maps.Keys(scenes)), ", "))
	}
	s := build()
	s.Name = Prefix + name
	s.SetTime(0)
	return s, nil
}

// AddDaylight gives a scene the default sky and sun.
func AddDaylight(s *scene.Scene) {
	toSun := mgl32.Vec3{0.45, 1, 0.18}.Normalize()
	s.Environment.Panorama = ibl.Sky(toSun)
	s.Add(scene.Sun(toSun.Mul(-1), 8))
}

func addCameras(s *scene.Scene, cameras ...scene.Camera) {
	for _, c := range cameras {
		s.Add(scene.Node{Name: c.Name, Camera: &c})
	}
}
