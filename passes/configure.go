package passes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/passes/internal/probe"
)

// outgoing is a plan that has been replaced, and whose last frames may not have been reported.
type outgoing struct {
	*frame.Plan
	draws int // Since then.
}

// Configure prepares for a config, and leaves the last in force if it fails. It replaces the Runner
// only if the config has another shape. Unless that was prepared for, it then waits for the device
// and frees the old Runner. If it was, the old one lasts until the end of the second Draw from now.
func (r *Renderer) Configure(config frame.Config) (prepared bool, err error) {
	if err := chooseGeometry(r.Device, &config); err != nil {
		return false, err
	}
	pressure := r.pressure.Load()
	if shape := underPressure(config, pressure).Shape(); r.plan == nil || r.plan.Shape != shape {
		plan := r.prepared.Load()
		if prepared = plan != nil && plan.Shape == shape && r.prepared.CompareAndSwap(plan, nil); prepared {
			plan.Runner.MoveTo(r.Device)
		}
		if !prepared {
			if plan, pressure, err = r.buildToFit(config); err != nil {
				return false, err
			}
		}
		if err := r.replacePlan(plan, prepared); err != nil {
			return false, err
		}
	}
	r.configureContext(config, pressure)
	return prepared, nil
}

// buildToFit raises the pressure until a plan fits beside the one in use. If none does, one that is no larger
// takes that one's memory, and the histories are lost. A full device could otherwise never be asked for less.
func (r *Renderer) buildToFit(config frame.Config) (plan *frame.Plan, pressure int32, err error) {
	for pressure = r.pressure.Load(); ; pressure++ {
		if plan, err = r.build(context.Background(), r.Device, underPressure(config, pressure), r.Scene.MakeRoomForTargets); err == nil {
			return plan, pressure, nil
		} else if !mayRaise(pressure, r.Device, err) {
			break
		}
	}
	if !isShort(r.Device, err) || r.plan == nil || !r.plan.HasTargets() || targetBytes(plan) > targetBytes(r.plan) {
		return nil, 0, err
	}
	r.freeTargets()
	return r.buildToFit(config)
}

func targetBytes(p *frame.Plan) uint64 { return p.Memory.Transient + p.Memory.Persistent }

// replacePlan hands on the histories that both plans have.
func (r *Renderer) replacePlan(plan *frame.Plan, oldLasts bool) error {
	if r.plan != nil && r.plan.HasTargets() {
		if err := plan.Runner.Inherit(r.plan.Runner); err != nil {
			plan.Runner.Close()
			return err
		}
	}
	switch {
	case !oldLasts:
		r.closePlans()
	case r.plan.HasDrawn():
		r.outgoing = append(r.outgoing, outgoing{Plan: r.plan})
	default:
		r.Device.Discard(r.plan.Free)
	}
	r.plan = plan
	r.shape.Store(&plan.Shape)
	r.expected.follow(&plan.Materials)
	return nil
}

// Prepare does the slow part of Configure. It may be called beside other calls, but for Close.
func (r *Renderer) Prepare(ctx context.Context, config frame.Config) (err error) {
	device := r.Device.Background()
	defer func() { err = cmp.Or(err, device.Close()) }()
	if err := cmp.Or(chooseGeometry(device, &config), r.Scene.Prepare(ctx, device, &config.Settings)); err != nil {
		return err
	}
	pressure := r.pressure.Load()
	config = underPressure(config, pressure)
	shape := config.Shape()
	if plan := r.prepared.Load(); shape == *r.shape.Load() || plan != nil && plan.Shape == shape {
		return nil
	}
	plan, err := r.build(ctx, device, config, func(try func() error) error { return r.Scene.Assets().MakeRoom(device, try) })
	if errors.Is(err, gpuscene.ErrLeftToFrame) || mayRaise(pressure, device, err) {
		return nil // Configure will make room.
	} else if err == nil {
		r.prepared.Swap(plan).Free()
	}
	return err
}

// build makes a plan, and every pipeline that drawing it could come to need. If there is no room for it, its Memory still counts.
func (r *Renderer) build(ctx context.Context, device *gpu.Device, config frame.Config, makeRoom func(try func() error) error) (*frame.Plan, error) {
	plan, forProbes := r.Declare(device, config, declare), []*frame.Plan(nil)
	if !config.Reference && !config.Settings.GI {
		forProbes = append(forProbes, r.Fork().Declare(device, probe.Config(&config.Settings), declare))
	}
	if err := makeRoom(func() error { return plan.Build(ctx, device, forProbes...) }); err != nil {
		return plan, err
	}
	if err := plan.Materials.Compile(ctx, device, r.expected.keys()...); err != nil {
		plan.Free()
		return plan, err
	}
	return plan, nil
}

// ageOutgoing follows each frame that is drawn.
func (r *Renderer) ageOutgoing() error {
	for i := range r.outgoing {
		if r.outgoing[i].draws++; r.outgoing[i].draws == graph.FramesInFlight {
			r.Device.Discard(r.outgoing[i].Free)
		}
	}
	r.outgoing = slices.DeleteFunc(r.outgoing, func(o outgoing) bool { return o.draws == graph.FramesInFlight })
	return r.Device.Send()
}

// closePlans waits for the device, and frees the plan and those that it replaced.
func (r *Renderer) closePlans() {
	_ = r.Device.WaitIdle() // A lost device is as good as an idle one here.
	for _, o := range r.outgoing {
		o.Free()
	}
	r.outgoing = nil
	r.plan.Free()
}
