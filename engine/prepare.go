package engine

import (
	"context"
	"time"

	"github.com/keel/keel/settings"
)

// Prepare compiles the pipelines and makes the targets that other settings need, so that
// [Renderer.SetSettings] can then change to them between two frames without waiting for anything.
// Call it on a goroutine of its own: it takes up to seconds, and frames go on meanwhile.
//
// It prepares for the present size and view. The renderer keeps the targets of only the latest
// call, until they are used, and the pipelines of all. If the settings have other limits on the
// size of textures, it reads the images that are being drawn, which must not change meanwhile.
func (r *Renderer) Prepare(ctx context.Context, s settings.Settings) error {
	r.changing.Lock()
	passes, asked, outputs := r.passes, r.asked, r.config.Outputs
	if passes != nil {
		r.preparing.Add(1)
		defer r.preparing.Done()
	}
	r.changing.Unlock()
	if passes == nil {
		return errClosed
	}
	asked.Settings = s
	config, err := asked.resolved()
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	config.Outputs = outputs
	defer r.trace.background.Since("Prepare", time.Now())
	return passes.Prepare(ctx, config)
}

// followSignal changes the frame's outputs to suit a window whose signal has changed, as when it
// moves to another display. It reports false while that is being prepared.
func (r *Renderer) followSignal() (ready bool, err error) {
	if r.resignal == nil {
		passes, config, done := r.passes, r.config, make(chan error, 1)
		config.Outputs, r.resignal = r.shownOn.outputs(r.asked.Outputs), done
		r.preparing.Go(func() { done <- passes.Prepare(context.Background(), config) })
	}
	select {
	case err = <-r.resignal:
		if r.resignal = nil; err == nil {
			err = r.configure(r.asked)
		}
		return err == nil, err
	default:
		return false, nil
	}
}
