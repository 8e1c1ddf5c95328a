package benchmarks

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/significance"
)

// Setup is what every measurement needs, besides a scene.
type Setup struct {
	// Config makes the renderer. A zero size means one that suits the device, at 16:9.
	Config engine.Config
	// Start is the view that the workload begins with. Nil leaves it to the scene.
	Start *scene.Camera
	// Sequence is played, round and round, in place of the workload and its lights. A Start or stress
	// needs the workload, and leaves it unplayed. With nil, [Run] plays the scene's animated cameras, if it has any.
	Sequence *sequence.Sequence
	// Characters, by their roots, get budgets by their significance while that setting is on.
	Characters map[scene.NodeID]significance.Character
	// Storm is told, before each frame of a workload, how strong the scene's own weather should be:
	// from 0, when calm, to 1 at the peak of a storm or a squall. Nil means that it has none.
	Storm func(strength float32)
	// Nightfall is told, at the same time, how far the workload has come, from 0 to 1. Nil means that the scene's light stays.
	Nightfall func(progress float32)
	// Follow is called before each frame with its camera, for a world whose parts come and go around that.
	// It may change the frame's settings. Nil means that nothing does.
	Follow func(r *engine.Renderer, camera scene.Camera, with *settings.Settings) error
	// Repeat is how many times each cost is measured. Zero means a few. A limit on regression takes at least 3.
	Repeat int
	// Progress shows how far the work has come: as a bar, if it is a terminal. Nil means nowhere.
	Progress io.Writer
}

// Source says where a scene came from, in the words of the command line.
// It is stored in a report, so that a later run can load the same scene.
type Source struct {
	Scene, Variant, Camera, Env, Sun, Lighting, LUT string
	NoCameraCuts                                    bool
}

// Options configures [Run].
type Options struct {
	Setup
	Source Source
	// Frames is how many are measured. Zero means as many as fit in Duration, up to 3,000 or
	// the length of the sequence.
	Frames int
	// Duration is about how long a run may take if Frames is zero. Zero means a minute.
	Duration time.Duration
	// Stress calibrates the lights, and the size if that is zero, so that calm frames use about
	// 80% of the budget and spikes pass it.
	Stress bool

	// Baseline is a run to compare with. Its lights are repeated, unless Stress is set.
	Baseline *Baseline
	// MaxMissed is the percentage of frames that may miss the budget. Nil means any.
	MaxMissed *float64
	// MinMeanScale is the least that the mean share of the full width may be. Nil means any.
	MinMeanScale *float64
	// MaxRegression is the percentage by which the GPU's time at scale 1, in total or of any pass,
	// the CPU's time and memory may pass the baseline's. Nil means any.
	MaxRegression *float64
	// MaxCPURegression and MaxMemoryRegression take its place for those two. Nil means that it holds.
	MaxCPURegression, MaxMemoryRegression *float64
}

func (o *Options) limits() report.Limits {
	return report.Limits{
		MaxMissed: o.MaxMissed, MinMeanScale: o.MinMeanScale,
		MaxRegression: o.MaxRegression, MaxCPURegression: o.MaxCPURegression, MaxMemoryRegression: o.MaxMemoryRegression,
	}
}

const mostRepeats = 1000

func (s *Setup) settings() settings.Settings { return cmp.Or(s.Config.Settings, settings.Campaign()) }

func (s *Setup) validate(fewestRepeats int) error {
	if s.Repeat != 0 && (s.Repeat < fewestRepeats || s.Repeat > mostRepeats) {
		return fmt.Errorf("repeat is %d, and must be %d to %d", s.Repeat, fewestRepeats, mostRepeats)
	}
	return nil
}

func (o *Options) stressed() bool {
	return o.Stress || o.Baseline != nil && o.Baseline.report.Workload.Stress
}

// Validate reports a wrong option, so that a command can tell a wrong call from a failed run.
func (o Options) Validate() error {
	if err := o.limits().Validate(); err != nil {
		return err
	}
	switch budgeted := o.settings().BudgetMS > 0; {
	case o.Frames < 0 || o.Frames > report.MostFrames:
		return fmt.Errorf("frames is %d, and must be 1 to %d", o.Frames, report.MostFrames)
	case o.Stress && !budgeted:
		return errors.New("stress needs a budget, and the settings have none")
	case o.MaxMissed != nil && !budgeted:
		return errors.New("a limit on missed frames needs a budget, and the settings have none")
	case o.limits().NeedBaseline() && o.Baseline == nil:
		return errors.New("a limit on regression needs a baseline")
	case o.limits().NeedBaseline() && o.Stress:
		return errors.New("stress fits new work to the device, which would hide a regression; without it, the baseline's own work is repeated")
	}
	return o.validate(1)
}
