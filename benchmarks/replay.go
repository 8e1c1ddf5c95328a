package benchmarks

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/keel/keel/scaling"
)

// ReplayOptions configures [Replay].
type ReplayOptions struct {
	// BudgetMS is the frame time to hold. It must be above zero.
	BudgetMS float64
	// Controller is "keel", or one of the baselines, "filament" and "unreal".
	// Empty means "keel".
	Controller string
}

const (
	replayMinScale = 0.5
	replayDelay    = 2 // For frame n, a controller knows the frames up to n - replayDelay.
)

// Replay runs a resolution controller over the trace at path, a CSV file with the columns
// fixed_ms and scaled_ms. A frame at scale s takes fixed_ms + s × scaled_ms. It writes the
// columns frame, scale and gpu_ms to csvOut, and one line of scores to summary.
// It writes nothing if the options or the trace are wrong.
func Replay(csvOut, summary io.Writer, path string, o ReplayOptions) error {
	controller, err := o.newController()
	if err != nil {
		return err
	}
	trace, err := loadTrace(path)
	if err != nil {
		return err
	}
	scales := replayTrace(trace, controller)

	rows := bufio.NewWriter(csvOut)
	fmt.Fprintln(rows, "frame,scale,gpu_ms")
	for n, scale := range scales {
		fmt.Fprintf(rows, "%d,%.6f,%.6f\n", n, scale, trace[n].gpuMS(scale))
	}
	if err := rows.Flush(); err != nil {
		return fmt.Errorf("cannot write the replay: %w", err)
	}
	s := scoreReplay(trace, scales, o.BudgetMS)
	_, err = fmt.Fprintf(summary,
		"%s: %d frames at %.4g ms: %.2f%% missed, %.2f%% more that no scale could fit, mean scale %.3f, %.3f of ideal, %.2f turns a second\n",
		path, len(trace), o.BudgetMS, s.missedPercent, s.unfitPercent, s.meanScale, s.ofIdeal, s.turnsPerSecond)
	return err
}

// Validate reports a wrong option, so that a command can tell a wrong call from a bad trace.
func (o ReplayOptions) Validate() error {
	_, err := o.newController()
	return err
}

type replayController interface {
	Observe(scaling.Sample)
	Next() float32
}

func (o ReplayOptions) newController() (replayController, error) {
	if isTime := float32(o.BudgetMS) > 0 && o.BudgetMS <= math.MaxFloat32; !isTime {
		return nil, fmt.Errorf("a replay needs a budget above 0 ms, not %v", o.BudgetMS)
	}
	switch strings.ToLower(o.Controller) {
	case "", "keel":
		return scaling.New(scaling.Config{BudgetMS: float32(o.BudgetMS), MinScale: replayMinScale}), nil
	case "filament":
		return &filamentStyle{budgetMS: o.BudgetMS, scale: 1}, nil
	case "unreal":
		return &unrealStyle{budgetMS: o.BudgetMS, scale: 1}, nil
	}
	return nil, fmt.Errorf("there is no controller %q; use keel, filament or unreal", o.Controller)
}

// replayTrace returns the scale that the controller picks for each frame.
func replayTrace(trace []traceFrame, c replayController) []float64 {
	scales := make([]float64, len(trace))
	for n := range trace {
		if done := n - replayDelay; done >= 0 {
			c.Observe(scaling.Sample{
				Scale:   float32(scales[done]),
				GPUMS:   float32(trace[done].gpuMS(scales[done])),
				FixedMS: float32(trace[done].fixedMS),
			})
		}
		scales[n] = float64(c.Next())
	}
	return scales
}

type replayScores struct {
	missedPercent  float64 // Over budget, where the least scale would have fitted.
	unfitPercent   float64 // Over budget at any scale.
	meanScale      float64
	ofIdeal        float64 // Over the mean of the widest scales that would have fitted.
	turnsPerSecond float64 // Changes of direction, with each frame lasting one budget.
}

func scoreReplay(trace []traceFrame, scales []float64, budgetMS float64) replayScores {
	var missed, unfit, sum, idealSum, turns, lastChange float64
	for n, frame := range trace {
		switch {
		case frame.gpuMS(replayMinScale) > budgetMS:
			unfit++
			idealSum += replayMinScale
		case frame.gpuMS(1) <= budgetMS:
			idealSum++
		default:
			idealSum += (budgetMS - frame.fixedMS) / frame.scaledMS
			if frame.gpuMS(scales[n]) > budgetMS {
				missed++
			}
		}
		sum += scales[n]
		if change := scales[n] - scales[max(n-1, 0)]; change != 0 {
			if change*lastChange < 0 {
				turns++
			}
			lastChange = change
		}
	}
	frames := float64(len(trace))
	return replayScores{
		missedPercent:  100 * missed / frames,
		unfitPercent:   100 * unfit / frames,
		meanScale:      sum / frames,
		ofIdeal:        sum / idealSum,
		turnsPerSecond: turns / (frames * budgetMS / 1000),
	}
}

func clampReplayScale(scale float64) float64 { return min(max(scale, replayMinScale), 1) }
