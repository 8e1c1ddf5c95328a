package sequence

import (
	"errors"
	"fmt"
	"time"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// EmitterTrack changes an effect's rate, linearly from key to key.
type EmitterTrack struct {
	Player *fx.Player
	// Rate is in particles a second.
	Rate []Key[float32]
}

// applyWeather goes before the pose, which runs the effects.
func (s *Sequence) applyWeather(world *scene.Scene, at time.Duration) {
	if len(s.Wind) > 0 {
		from, to, share := locate(s.Wind, at)
		a, b := &s.Wind[from].Value, &s.Wind[to].Value
		world.Wind.Velocity, world.Wind.Gusts = vecmath.Lerp3(a.Velocity, b.Velocity, share), vecmath.Lerp(a.Gusts, b.Gusts, share)
	}
	for _, track := range s.Emitters {
		track.Player.Emitter.Rate = sample(track.Rate, at, vecmath.Lerp)
	}
}

func (s *Sequence) checkWeather() error {
	if err := checkKeys(s.Wind, func(w fx.Wind) error { return checkAmounts(w.Velocity.Len(), w.Gusts) }); err != nil {
		return fmt.Errorf("wind: %w", err)
	}
	for i, track := range s.Emitters {
		err := checkKeys(track.Rate, func(rate float32) error { return checkAmounts(rate) })
		if track.Player == nil || len(track.Rate) == 0 {
			err = errors.New("it needs a player and keys")
		}
		if err != nil {
			return fmt.Errorf("emitter %d: %w", i+1, err)
		}
	}
	return nil
}
