package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/internal/base/outputfile"
	"github.com/keel/keel/scene"
)

// runLengths are few and far apart, so that one device picks the same from run to run.
var runLengths = [...]int{16, 32, 64, 120, 300, 1000, 3000}

// Run plays a scene's sequence or flies through it, and writes report.html, report.md, report.json
// and frames.csv into dir and a summary to out. During a workload, the world has more lights.
//
// If a limit is passed, or ctx ends once frames have been measured, it writes all of that and
// returns an error, which may be [ErrTooNoisy]. But a run that is cut short does not replace a whole report.
//
// It refuses to start if one of those cannot be written, or would replace the baseline, one of
// the world's files, or a file that is not from a benchmark. With a limit on regression, it may refuse
// with [ErrIncomparable].
func Run(ctx context.Context, world *scene.Scene, dir string, out io.Writer, o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	var baseline *report.Report
	inputs := slices.Clip(world.Files)
	if o.Baseline != nil {
		inputs = append(inputs, o.Baseline.path)
		baseline = o.Baseline.report
		if err := checkMeasured(baseline, o.Baseline.path); err != nil && o.limits().NeedBaseline() {
			return err
		}
	}
	if err := outputfile.Check(outputfile.Report(dir), inputs); err != nil {
		return err
	}
	r, err := measure(ctx, world, o)
	if err != nil {
		return err
	}
	r.Judge(baseline, o.limits())
	if r.CutShort && report.HasWhole(dir) {
		return cmp.Or(r.WriteText(out), fmt.Errorf("%w after %d frames; %s keeps the last whole report", errInterrupted, r.Frames, dir))
	}
	if err := cmp.Or(r.Write(dir), r.WriteText(out)); err != nil {
		return err
	}
	if err = announce(dir, out); r.CutShort {
		return fmt.Errorf("%w; %s has the %d frames so far", errInterrupted, pageIn(dir), r.Frames)
	}
	return cmp.Or(gateError(r), err)
}

func measure(ctx context.Context, world *scene.Scene, o Options) (r *report.Report, err error) {
	var loads []workload.Load
	if o.Baseline != nil && !o.Stress {
		loads = o.Baseline.loads()
	}
	switch {
	case o.stressed():
		o.Sequence = nil
	case o.Sequence == nil && (o.Baseline == nil || o.Baseline.report.Workload.Sequence):
		if o.Sequence = animatedCameras(world); o.Sequence != nil {
			o.Sequence.NoCameraCuts = o.Source.NoCameraCuts
		}
	}
	p, err := newPlayer(ctx, world, o.Setup, cmp.Or(o.Frames, runLengths[0]), loads)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, p.close()) }()

	r = &report.Report{Format: report.Format, Date: time.Now().UTC().Truncate(time.Second), Machine: p.machine()}
	if o.Frames == 0 {
		p.setLength(p.affordableFrames(cmp.Or(o.Duration, time.Minute), o.Stress))
	}
	if o.Stress {
		r.Notes = p.calibrate(o.Config.Width == 0)
	}
	r.Workload = p.describeWorkload(o)
	repeats, sampled := cmp.Or(o.Repeat, costRepeats), p.frames
	if o.Baseline != nil && o.Baseline.report.Cost != nil && !o.Stress {
		sampled = o.Baseline.report.SampledFrom() // Only the same frames can be compared.
	}
	if o.limits().NeedBaseline() {
		p.fail(checkComparable(o.Baseline.report, r))
		repeats = max(repeats, fewestGatedRepeats)
	}
	if p.ok() {
		p.record(r)
	}
	if p.ok() {
		r.Cost = p.costAtScale1(sampled, repeats)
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
		Variant: o.Source.Variant, LUT: o.Source.LUT, DeviceMemoryMiB: p.config.DeviceMemoryMiB,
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
