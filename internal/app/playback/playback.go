// Package playback is a scene together with what plays in it, and the director that draws it.
package playback

import (
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
	"github.com/keel/keel/significance"
)

// Content is what the demo's commands draw.
type Content struct {
	World *scene.Scene
	// Sequence is nil if the scene has none.
	Sequence *sequence.Sequence
	// Characters, by their roots, are those that the setting significance applies to.
	Characters map[scene.NodeID]significance.Character
	// Storm sets the strength of the scene's weather, from 0 to 1. It is nil if there is none to set.
	Storm func(strength float32)
}
