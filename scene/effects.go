package scene

import (
	"iter"
	"slices"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/fxorigin"
)

// attached is an effect's player or a fluid, which lasts as long as its node.
type attached[T any] struct {
	node  NodeID
	value T
}

// living yields those whose node is still in the scene.
func living[T any](s *Scene, list *[]attached[T]) iter.Seq2[NodeID, T] {
	return func(yield func(NodeID, T) bool) {
		for _, a := range *list {
			if s.hasOrIsRoot(a.node) && !yield(a.node, a.value) {
				return
			}
		}
	}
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
	s.emitters, s.effectsAdded = append(s.emitters, attached[*fx.Player]{at, player}), s.effectsAdded+1
	return player, nil
}

// Effects yields each effect's node and player, in the order that they were added.
func (s *Scene) Effects() iter.Seq2[NodeID, *fx.Player] { return living(s, &s.emitters) }

func (s *Scene) runEffects() {
	s.emitters = slices.DeleteFunc(s.emitters, func(e attached[*fx.Player]) bool { return !s.hasOrIsRoot(e.node) })
	for _, e := range s.emitters {
		origin := vecmath.OriginNear(s.Position(e.node))
		fxorigin.RunTo(e.value, origin, s.seconds, s.WorldFrom(e.node, origin), s.Wind)
	}
}
