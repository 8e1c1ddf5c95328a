package benchmarks

import (
	"cmp"
	"slices"
	"time"

	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// animatedCameras returns a sequence with a shot for each camera that the scene's own clips move,
// as long as the longest of those. It returns nil if they move none.
func animatedCameras(world *scene.Scene) *sequence.Sequence {
	if world == nil {
		return nil
	}
	const longestSeconds = 24 * 60 * 60
	moved := map[scene.NodeID]float64{} // For how many seconds.
	for i := range world.Animations {
		clip := &world.Animations[i]
		seconds := min(clip.Duration(), longestSeconds)
		for _, track := range clip.Tracks {
			if varies(track.Translation) || varies(track.Rotation) {
				moved[track.Node] = max(moved[track.Node], seconds)
			}
		}
	}
	var shots []sequence.Shot
	for id, n := range world.Nodes() {
		var seconds float64
		for at := id; n.Camera != nil && at != (scene.NodeID{}); at = world.Parent(at) {
			seconds = max(seconds, moved[at])
		}
		if seconds >= workload.Step.Seconds() {
			shots = append(shots, sequence.Shot{Name: cmp.Or(n.Camera.Name, n.Name), Camera: id, Length: time.Duration(seconds * float64(time.Second))})
		}
	}
	if shots == nil {
		return nil
	}
	return &sequence.Sequence{Shots: shots}
}

// varies is false for a curve whose keys are all equal, as exporters write for what stands still.
func varies(c scene.Curve) bool {
	key := len(c.Values) / max(len(c.Seconds), 1)
	return !slices.Equal(c.Values[key:], c.Values[:len(c.Values)-key])
}
