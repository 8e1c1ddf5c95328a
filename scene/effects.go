package scene

import (
	"iter"
	"slices"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/base/vecmath"
)

// emitter is an effect that plays at a node.
type emitter struct {
	node   NodeID
	player *fx.Player
}

// AddEffect starts a particle effect at a node, or with the zero NodeID at the origin. It runs by
// the scene's clock and in its wind, is hidden with the node, and ends when that is removed.
// Change the player's Emitter at any time. [Scene.Insert] does not copy effects.
//
// If the effect's compiled code is out of date, the notice joins the scene's Warnings.
func (s *Scene) AddEffect(at NodeID, e *fx.Effect) (*fx.Player, error) {
	if !s.hasOrIsRoot(at) {
		return nil, ErrNoNode
	}
	player, err := fx.NewPlayer(e, fx.Options{Seed: s.effectsAdded, StartSeconds: s.seconds})
	if err != nil {
		return nil, err
	}
	if _, notice := player.Compiled(); notice != "" && !slices.Contains(s.Warnings, notice) {
		s.Warnings = append(s.Warnings, notice)
	}
	s.emitters, s.effectsAdded = append(s.emitters, emitter{at, player}), s.effectsAdded+1
	return player, nil
}

// Effects yields each effect's node and player, in the order that they were added.
func (s *Scene) Effects() iter.Seq2[NodeID, *fx.Player] {
	return func(yield func(NodeID, *fx.Player) bool) {
		for _, e := range s.emitters {
			if s.hasOrIsRoot(e.node) && !yield(e.node, e.player) {
				return
			}
		}
	}
}

func (s *Scene) runEffects() {
	s.emitters = slices.DeleteFunc(s.emitters, func(e emitter) bool { return !s.hasOrIsRoot(e.node) })
	for _, e := range s.emitters {
		origin := vecmath.OriginNear(s.Position(e.node))
		e.player.RunFrom(origin, s.seconds, s.WorldFrom(e.node, origin), s.Wind)
	}
}
