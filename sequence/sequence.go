// Package sequence plays cut-scenes live, as shots of a scene. Package video plays recorded ones.
//
// A [Sequence] is plain data, written in Go or read from a stage file. A [Player] turns a time
// into a camera, lights and settings. None of those depends on what was played before, so a
// sequence can be scrubbed, or split among machines.
//
// The package needs neither cgo nor a device.
package sequence

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/scene"
)

// Sequence is shots that follow one another, and what happens during them.
// Its keys and events count from its start.
type Sequence struct {
	Shots    []Shot
	Lights   []LightTrack
	Settings []SettingTrack
	// Wind changes the scene's, linearly from key to key. The scene keeps its own shelter.
	Wind     []Key[fx.Wind]
	Emitters []EmitterTrack
	// Events may be in any order. Those of one time fire as they are listed.
	Events []Event
	// NoCameraCuts keeps Camera.Cut from being set, so that a renderer keeps its history.
	// The camera still jumps.
	NoCameraCuts bool
}

// Shot is one camera's turn. It has either a Path or a Camera.
type Shot struct {
	Name   string
	Length time.Duration
	// Path is a smooth curve through its keys, which count from the shot's start. Keys past Length
	// keep the camera moving while the next shot blends in.
	Path []Key[scene.Camera]
	// Ease makes the camera leave the first key, and reach the last, at rest.
	Ease bool
	// Camera is a node with a camera, which the shot follows as it is animated.
	Camera scene.NodeID
	// Blend is how long the camera takes to come from that of the shot before. Zero means a cut.
	// The first shot has none.
	Blend time.Duration
	// Load is the work for each pixel, in proportion to that of other shots. Zero means 1.
	Load float32
}

// Key is a value at a time. Keys are listed by rising time. The first holds before it, and the last after it.
type Key[T any] struct {
	At    time.Duration
	Value T
}

// LightTrack changes a node's light, linearly from key to key. What has no keys is left alone.
type LightTrack struct {
	Node scene.NodeID
	// Intensity is in the light's own unit.
	Intensity []Key[float32]
	// Color is black where it is zero.
	Color []Key[mgl32.Vec3]
}

// SettingTrack changes a setting, whose name and values are as settings.Settings.Set takes them.
// One that takes fractions runs linearly from number to number. Any other changes at each key.
type SettingTrack struct {
	Name string
	Keys []Key[string]
}

// Event is a cue for the host, such as to start a sound.
type Event struct {
	At   time.Duration
	Name string
}

// Length returns that of all the shots.
func (s *Sequence) Length() (length time.Duration) {
	for i := range s.Shots {
		length += s.Shots[i].Length
	}
	return length
}
