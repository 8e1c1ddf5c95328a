package frame

import (
	"cmp"
	"context"

	"github.com/keel/keel/internal/gpu"
)

// Auxiliary draws small pictures of a context's scene. It has a plan and views of its own, so it disturbs no history.
type Auxiliary struct {
	*Context
	*Plan
	built  chan error // Nil once its result is in err.
	cancel context.CancelFunc
	err    error
}

// NewAuxiliary builds one at once, or else beside the frames. It must be closed, whatever Ready says.
func (c *Context) NewAuxiliary(config Config, declare func(*Builder), atOnce bool) *Auxiliary {
	a := &Auxiliary{Context: c.Fork()}
	a.Configure(config)
	if atOnce {
		a.err = a.build(context.Background(), c.Device, config, declare, nil)
		return a
	}
	ctx, cancel := context.WithCancel(context.Background())
	device, keys, built := c.Device.Background(), a.materialKeys(), make(chan error, 1)
	a.built, a.cancel = built, cancel
	go func() { built <- cmp.Or(a.build(ctx, device, config, declare, keys), device.Close()) }()
	return a
}

func (a *Auxiliary) build(ctx context.Context, device *gpu.Device, config Config, declare func(*Builder), keys []MaterialKey) error {
	a.Plan = a.Declare(device, config, declare)
	if err := a.Materials.Compile(ctx, device, keys...); err != nil {
		return err
	}
	return a.Build(ctx, device)
}

// materialKeys returns the variants that drawing the scene needs now.
func (c *Context) materialKeys() []MaterialKey {
	keys := []MaterialKey{{Traits: c.traits()}}
	for _, b := range c.Scene.Batches {
		if b.Program != nil {
			keys = append(keys, KeyOf(b.BatchKey, c.traits()))
		}
	}
	return keys
}

// Ready reports whether it can draw, or why it never will. It does not wait.
func (a *Auxiliary) Ready() (bool, error) {
	if len(a.built) > 0 {
		a.finishBuilding()
	}
	return a.built == nil && a.err == nil, a.err
}

func (a *Auxiliary) finishBuilding() {
	a.err, a.built = <-a.built, nil
	if a.cancel(); a.Runner != nil {
		a.Runner.MoveTo(a.Device)
	}
}

// Draw submits a frame of the scene as it was last brought up to date.
func (a *Auxiliary) Draw(in *Input) error {
	if err := a.Materials.Follow(a.Context, in.Source.Time()); err != nil {
		return err
	}
	return a.Plan.Draw(in)
}

// Close frees it once the device has finished with it. It does nothing to nil.
func (a *Auxiliary) Close() {
	if a == nil {
		return
	}
	if a.built != nil {
		a.cancel()
		a.finishBuilding()
	}
	a.Context.Close()
	a.Device.Discard(a.Free)
}
