package passes

import (
	"cmp"
	"context"
	"slices"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
)

// outgoing is a frame that has been replaced, and whose last runs may not have been reported.
type outgoing struct {
	*frame
	draws int // Since then.
}

func (r *renderer) Configure(config drawing.Config) (prepared bool, err error) {
	if err := chooseGeometry(r.device, &config); err != nil {
		return false, err
	}
	shape := shapeOf(config)
	if r.frame != nil && shapeOf(r.frame.Config) == shape {
		r.frame.altered = r.frame.altered || r.frame.Config != config
		r.frame.Config = config
		return false, nil
	}
	f := r.prepared.Load()
	if prepared = f != nil && f.shape == shape && r.prepared.CompareAndSwap(f, nil); prepared {
		f.Config, f.device = config, r.device
		f.runner.MoveTo(r.device)
		if r.frame.drawn > 0 {
			r.outgoing = append(r.outgoing, outgoing{frame: r.frame})
		} else {
			r.device.Discard(r.frame.free)
		}
	} else if f, err = r.build(context.Background(), r.device, config); err == nil {
		r.closeFrames()
	} else {
		return false, err
	}
	r.frame = f
	r.shape.Store(&f.shape)
	r.expected.follow(f)
	return prepared, nil
}

func (r *renderer) Prepare(ctx context.Context, config drawing.Config) (err error) {
	device := r.device.Background()
	defer func() { err = cmp.Or(err, device.Close()) }()
	if err := cmp.Or(chooseGeometry(device, &config), r.world.Prepare(ctx, device, &config.Settings)); err != nil {
		return err
	}
	shape := shapeOf(config)
	if f := r.prepared.Load(); shape == *r.shape.Load() || f != nil && f.shape == shape {
		return nil
	}
	f, err := r.build(ctx, device, config)
	if err == nil {
		r.prepared.Swap(f).free()
	}
	return err
}

// ageOutgoing follows each frame that is drawn.
func (r *renderer) ageOutgoing() error {
	for i := range r.outgoing {
		if r.outgoing[i].draws++; r.outgoing[i].draws == graph.FramesInFlight {
			r.device.Discard(r.outgoing[i].free)
		}
	}
	r.outgoing = slices.DeleteFunc(r.outgoing, func(o outgoing) bool { return o.draws == graph.FramesInFlight })
	return r.device.Send()
}

// closeFrames waits for the device, and frees the frame and those that it replaced.
func (r *renderer) closeFrames() {
	_ = r.device.WaitIdle() // A lost device is as good as an idle one here.
	for _, o := range r.outgoing {
		o.free()
	}
	r.outgoing = nil
	r.frame.free()
}

// free frees a frame that the device has finished with, from any goroutine. It does nothing to nil.
func (f *frame) free() {
	if f != nil {
		f.runner.Free()
	}
}

// compile is buildAlone on the renderer's own handle.
func (r *renderer) compile(config drawing.Config) (*frame, error) {
	return r.buildAlone(context.Background(), r.device, config)
}

// build makes a frame, and every pipeline that drawing it could come to need.
func (r *renderer) build(ctx context.Context, device *gpu.Device, config drawing.Config) (*frame, error) {
	forProbes, _, err := r.plan(device, probeConfig(&config.Settings))
	if err != nil {
		return nil, err
	}
	f, err := r.buildAlone(ctx, device, config, forProbes.compiling...)
	if err != nil {
		return nil, err
	}
	f.materials.adopt(&forProbes.materials.materialSlots)
	if err := f.materials.compile(ctx, device, r.expected.looks()); err != nil {
		f.free()
		return nil, err
	}
	return f, nil
}

// buildAlone makes a frame, once its own pipelines and some others are compiled.
func (r *renderer) buildAlone(ctx context.Context, device *gpu.Device, config drawing.Config, others ...*gpu.Pipeline) (*frame, error) {
	f, plan, err := r.plan(device, config)
	if err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(f.compiling, others) {
		select {
		case <-p.Done():
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if err := cmp.Or(ctx.Err(), p.Wait()); err != nil {
			return nil, err
		}
	}
	if f.runner, err = graph.NewRunner(device, plan, f.compiling...); err != nil {
		return nil, err
	}
	return f, nil
}

func (r *renderer) newFrame(device *gpu.Device, config drawing.Config) *frame {
	f := &frame{Config: config, shape: shapeOf(config), device: device, world: r.world, font: &r.font, grade: &r.grade, overlay: &r.overlay, workspace: &r.workspace}
	f.declare()
	return f
}

// plan declares a frame, and starts compiling its pipelines.
func (r *renderer) plan(device *gpu.Device, config drawing.Config) (*frame, *graph.Plan, error) {
	f := r.newFrame(device, config)
	plan, err := f.graph.Compile(device, config.Settings.AsyncCompute && device.AsyncCompute)
	if err != nil {
		return nil, nil, err
	}
	f.compiling = append(f.compiling, slices.DeleteFunc(plan.StartPipelines(device), func(p *gpu.Pipeline) bool { return p == nil })...)
	return f, plan, nil
}
