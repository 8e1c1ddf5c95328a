package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/lightflags"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
)

// ownCamera returns the camera that was asked for, where it stands now, if it is one of the scene's.
func (f *sceneFlags) ownCamera(s *playback.Content, aspect float32) (scene.Camera, bool) {
	name := cmp.Or(f.camera, s.View)
	for _, c := range s.World.Cameras() {
		if name == "" || c.Name == name {
			return c.Fit(aspect), true
		}
	}
	return scene.Camera{}, false
}

// frameCamera returns the sequence's camera, unless there is none or --camera names another. Then
// it is the one that was picked, where it stands now.
func (f *sceneFlags) frameCamera(s *playback.Content, cued, picked scene.Camera, aspect float32) scene.Camera {
	if s.Sequence != nil && f.camera == "" {
		return cued.Fit(aspect)
	}
	if own, ok := f.ownCamera(s, aspect); ok {
		return own
	}
	return picked
}

// pickCamera returns the camera that was asked for, or the stage's view, or the scene's first, or one that frames it.
// One given as numbers is used as it is; the others are fitted to the screen's shape.
func (f *sceneFlags) pickCamera(s *playback.Content, aspect float32) (scene.Camera, error) {
	world := s.World
	if c, ok := f.ownCamera(s, aspect); ok {
		return c, nil
	}
	if f.camera == "" {
		return world.Overview(aspect), nil
	}
	if !lightflags.LooksNumeric(f.camera) {
		var names []string
		for _, c := range world.Cameras() {
			names = append(names, fmt.Sprintf("%q", c.Name))
		}
		return scene.Camera{}, cli.Usagef("--camera %s: %s has no camera of that name; it has %s", f.camera, world.Name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	n, err := lightflags.ParseNumbers[float64]("camera", f.camera, "ex,ey,ez,tx,ty,tz,fov")
	if err != nil {
		return scene.Camera{}, err
	}
	c := scene.Camera{FieldOfView: float32(n[6])}.LookAt(mgl64.Vec3(n), mgl64.Vec3(n[3:]))
	if c.Eye == c.Target || c.FieldOfView <= 0 || c.FieldOfView >= 180 {
		return c, cli.Usagef("--camera %s: want a target apart from the eye, and between 0 and 180 degrees", f.camera)
	}
	c.Near = min(c.Target.Sub(c.Eye).Len()/1000, 0.001)
	return c, nil
}
