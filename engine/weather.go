package engine

import (
	"math"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

// weatherMS is the time of the passes that the weather's budget covers.
func weatherMS(passes []graph.Timing) (ms float64) {
	for _, p := range passes {
		if p.Tag == frame.Weather {
			ms += p.End - p.Start
		}
	}
	return ms
}

// particleBudget holds the weather to its budget by drawing fewer particles. It drops as soon as two
// frames have been over, and recovers calmly. Its zero value draws them all.
type particleBudget struct {
	limit  float64 // In eighths. Zero means none.
	lastMS float64
	spare  int // How many frames in a row had time for another eighth.
}

const (
	weatherMargin = 0.9
	calmFrames    = 30
)

// holds reports whether there is a budget. Without one for the frame, the image must not depend on time.
func holds(s *settings.Settings) bool { return s.WeatherBudgetMS > 0 && s.BudgetMS > 0 }

// density returns the share of particles to draw.
func (b *particleBudget) density(s *settings.Settings) float64 {
	eighths := math.Round(8 * float64(s.ParticleDensity))
	if b.limit > 0 && holds(s) {
		eighths = min(eighths, b.limit)
	}
	return eighths / 8
}

// observe learns from a finished frame, unless that was drawn before the last change.
func (b *particleBudget) observe(frame *Stats, s *settings.Settings) {
	if !holds(s) || frame.ParticleDensity != b.density(s) || frame.ParticleDensity == 0 {
		return
	}
	budget, eighths := float64(s.WeatherBudgetMS), 8*frame.ParticleDensity
	twice := min(frame.WeatherMS, b.lastMS)
	b.lastMS, b.spare = frame.WeatherMS, b.spare+1
	switch {
	case twice > budget && frame.Particles > 0:
		*b = particleBudget{limit: max(math.Floor(eighths*weatherMargin*budget/twice), 1)}
	case frame.WeatherMS*(eighths+1)/eighths > weatherMargin*budget:
		b.spare = 0
	case b.spare == calmFrames:
		*b = particleBudget{limit: eighths + 1}
	}
}
