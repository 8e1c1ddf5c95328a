package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/internal/base/outputfile"
	"github.com/keel/keel/scene"
)

// runLengths are few and far apart, so that one device picks the same from run to run.
var runLengths = [...]int{16, 32, 64, 120, 300, 1000, 3000}

const (
	// The cost at scale 1 comes from takes of this many frames.
	costTakeFrames = 5
	mostCostTakes  = 32
	costRepeats    = 3
)

// Run plays a scene's sequence or flies through it, and writes report.html, report.json and
// frames.csv into dir and a summary to out. During a workload, the world has more lights.
//
// If a limit is passed, or ctx ends once frames have been measured, it writes all of that and
// returns an error. But a run that is cut short does not replace a whole report.
//
// It refuses to start if one of the three cannot be written, or would replace the baseline, one of
// the world's files, or a file that is not from a benchmark.
func Run(ctx context.Context, world *scene.Scene, dir string, out io.Writer, o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	var baseline *report.Report
	inputs := slices.Clip(world.Files)
	if o.Baseline != nil {
		inputs = append(inputs, o.Baseline.path)
		if baseline = o.Baseline.report; baseline.Cost == nil && o.MaxRegression != nil {
			return fmt.Errorf("%s: that run was cut short before its cost was measured; record a new baseline", o.Baseline.path)
		}
	}
	if err := outputfile.Check(outputfile.Report(dir), inputs); err != nil {
		return err
	}
	r, err := measure(ctx, world, o)
	if err != nil {
		return err
	}
	r.Judge(baseline, report.Limits{MaxMissed: o.MaxMissed, MaxRegression: o.MaxRegression})
	if r.CutShort && report.HasWhole(dir) {
		return cmp.Or(r.WriteText(out), fmt.Errorf("%w after %d frames; %s keeps the last whole report", errInterrupted, r.Frames, dir))
	}
	if err := cmp.Or(r.Write(dir), r.WriteText(out)); err != nil {
		return err
	}
	page := filepath.Join(dir, "report.html")
	switch _, err := fmt.Fprintln(out, "Report:", page); {
	case r.CutShort:
		return fmt.Errorf("%w; %s has the %d frames so far", errInterrupted, page, r.Frames)
	case len(r.Failures) > 0:
		return errors.New(strings.Join(r.Failures, "; "))
	default:
		return err
	}
}

func measure(ctx context.Context, world *scene.Scene, o Options) (r *report.Report, err error) {
	var loads []workload.Load
	if o.Baseline != nil && !o.Stress {
		loads = o.Baseline.loads()
	}
	if o.stressed() {
		o.Sequence = nil
	}
	p, err := newPlayer(ctx, world, o.Setup, cmp.Or(o.Frames, runLengths[0]), loads)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, p.close()) }()

	r = &report.Report{Format: report.Format, Date: time.Now().UTC().Truncate(time.Second), Machine: p.machine()}
	repeats := cmp.Or(o.Repeat, costRepeats)
	if o.Frames == 0 {
		p.setLength(p.affordableFrames(cmp.Or(o.Duration, time.Minute), o.Stress))
	}
	if o.Stress {
		r.Notes = p.calibrate(o.Config.Width == 0)
	}
	r.Workload = p.describeWorkload(o)
	p.record(r)
	if p.ok() {
		r.Cost = p.costAtScale1(repeats)
	}
	if p.ok() {
		r.Screenshots = p.screenshots(r.Rows)
	}
	if r.CutShort = errors.Is(p.err, errInterrupted); r.CutShort && len(r.Rows) > 0 {
		return r, nil
	}
	return r, p.err
}

// affordableFrames times a few frames, and returns the longest run that would fit in a duration.
// The workload should be a short one, whose fast camera leaves few shadow maps to reuse.
func (p *player) affordableFrames(within time.Duration, stress bool) int {
	p.progress.Begin("Timing the device", 1)
	frames := p.play(p.sample(3, 2)...)
	eachMS := report.Median(report.Series(frames, gpuMS)) + report.Median(report.Series(frames, cpuMS))
	if stress {
		eachMS = max(eachMS, float64(p.config.Settings.BudgetMS))
	}
	lengths := runLengths[:]
	if p.workload == nil {
		whole := min(framesIn(p.director.Sequence.Length()), report.MostFrames)
		shorter, _ := slices.BinarySearch(lengths, whole)
		lengths = append(lengths[:shorter:shorter], whole)
	}
	fitting := lengths[0]
	for _, length := range lengths {
		const warmUpAndScreenshots = 40
		drawn := length + costRepeats*costTakes(length)*costTakeFrames + warmUpAndScreenshots
		if float64(drawn)*eachMS <= float64(within.Milliseconds()) {
			fitting = length
		}
	}
	return fitting
}

func costTakes(frames int) int { return min(max(frames/(3*costTakeFrames), 1), mostCostTakes) }

// costAtScale1 returns nil if it is interrupted.
func (p *player) costAtScale1(repeats int) *report.Cost {
	p.progress.Begin("Measuring the cost at scale 1", repeats)
	p.fixScale(1)
	takes := p.sample(costTakes(p.frames), costTakeFrames)
	samples := make([][]report.Sample, repeats)
	for i := range samples {
		for _, stats := range p.play(takes...) {
			sample := report.Sample{GPUMS: stats.GPUMS}
			for _, pass := range stats.Passes {
				sample.Passes = append(sample.Passes, report.Pass(pass))
			}
			samples[i] = append(samples[i], sample)
		}
		if !p.ok() {
			return nil
		}
		p.progress.Reach(i + 1)
	}
	return report.NewCost(samples)
}

func (p *player) machine() report.Machine {
	d := p.renderer.Device()
	return report.Machine{
		Device: d.Name, DeviceKind: d.Kind, Driver: d.Driver, Vulkan: d.Vulkan, AsyncCompute: d.AsyncCompute,
		Go: runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH,
	}
}

func (p *player) describeWorkload(o Options) report.Workload {
	w := report.Workload{
		Scene: cmp.Or(o.Source.Scene, p.world.Name), Camera: o.Source.Camera, Env: o.Source.Env, Sun: o.Source.Sun, Lighting: o.Source.Lighting,
		View: p.config.View, Validate: p.config.Validate, Size: [2]int{p.config.Width, p.config.Height}, Frames: p.frames,
		Stress: o.stressed(), Sequence: p.workload == nil, NoCameraCuts: o.Source.NoCameraCuts,
		Settings: settingsAsText(p.config.Settings),
	}
	for shot := range p.script.Shots() {
		load := workload.Load{Reach: workload.DefaultReach}
		if p.workload != nil {
			load = p.workload.Loads[shot]
		}
		w.Shots = append(w.Shots, report.Shot{Name: p.script.Name(shot), Load: load})
	}
	for _, n := range p.world.Nodes() {
		for i := 0; n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
			if part := &n.Mesh.Primitives[i]; part.Topology == scene.Triangles {
				w.Triangles += len(part.Indices) / 3
			}
		}
	}
	return w
}
