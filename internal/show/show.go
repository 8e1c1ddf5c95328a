// Package show is a scene together with what plays in it.
package show

import (
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// Show is what the demo's commands draw.
type Show struct {
	World *scene.Scene
	// Sequence is nil if the scene has none.
	Sequence *sequence.Sequence
}
