package fx

import (
	"cmp"
	"errors"
	"fmt"
)

// The numbers that an emitter takes.
var (
	extents = Range{0, 1e5}
	angles  = Range{0, 180}
	speeds  = Range{-1e4, 1e4}
)

// FieldError is a value that an effect cannot have.
type FieldError struct {
	// Key names the field as an effect's file does, such as "emitter.rate".
	Key string
	// Cause is worded to follow the key.
	Cause error
}

// Error returns the key and the cause.
func (e *FieldError) Error() string { return e.Key + " " + e.Cause.Error() }

// Validate returns a [*FieldError] for the first value that is wrong, or nil.
func (e *Effect) Validate() error {
	emitter, unit := &e.Emitter, Range{0, 1}
	for _, field := range [...]FieldError{
		{"life", e.life().checkWithin(Range{0.02, 60})},
		{"gravity", e.Gravity.check(Range{-1000, 1000})},
		{"drag", e.Drag.check(Range{0, 1000})},
		{"turbulence", Range{0, 1000}.check(e.Turbulence)},
		{"size", e.Size.check(Range{0, 1000})},
		{"scale", e.Scale.checkWithin(Range{0, 1000})},
		{"streak", e.Streak.check(Range{0, 10})},
		{"color", cmp.Or(e.Color[0].check(unit), e.Color[1].check(unit), e.Color[2].check(unit))},
		{"opacity", e.Opacity.check(unit)},
		{"glow", Range{0, 1e9}.check(e.Look.Glow)},
		{"softness", Range{0, 1000}.check(e.Look.Softness)},
		{"emitter.shape", Range{0, float32(Area)}.check(float32(emitter.Shape))},
		{"emitter.size", extents.check(emitter.Size[:]...)},
		{"emitter.burst", Range{0, MaxParticles}.check(float32(emitter.Burst))},
		{"emitter.rate", e.checkRate()},
		{"emitter.angle", angles.check(emitter.Angle)},
		{"emitter.speed", emitter.Speed.checkWithin(speeds)},
		{"light.candela", Range{0, 1e9}.check(e.Light.Candela)},
		{"light.range", extents.check(e.Light.Range)},
		{"light.every", Range{0, MaxParticles}.check(float32(e.Light.Every))},
	} {
		if field.Cause != nil {
			return &field
		}
	}
	return nil
}

func (e *Effect) life() Range { return cmp.Or(e.Life, Range{1, 1}) }

func (e *Effect) checkRate() error {
	if alive := e.Emitter.Rate * e.life().Max; alive > MaxParticles {
		return fmt.Errorf("would keep up to %.0f particles alive, and an effect holds %d; lower it, or shorten life", alive, MaxParticles)
	}
	return Range{0, 1e8}.check(e.Emitter.Rate)
}

func (r Range) checkWithin(limits Range) error {
	if r.Min > r.Max {
		return errors.New("runs backward; give the lesser number first")
	}
	return limits.check(r.Min, r.Max)
}
