package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/passes"
	"github.com/keel/keel/scaling"
	"github.com/keel/keel/settings"
)

// Renderer draws frames on one device. Its methods may be called from any goroutine, but from
// only one at a time. [Renderer.Prepare] and [Renderer.Preload] may run beside any other.
type Renderer struct {
	device         *gpu.Device
	passes         *passes.Renderer // Nil once closed.
	asked          Config
	config         frame.Config
	controller     *scaling.Controller
	particleBudget particleBudget
	hud            hud.HUD
	stats          statsRing
	spareUI        passes.UI
	spareLines     []passes.Line
	screen         screen
	shownOn        *screen // The renderer's own, that of another in whose window it has a pane, or nil.
	copier         *gpu.OutputCopier
	captures       captures
	trace          tracks
	requests       requests
	warnings       []string

	changing  sync.Mutex // Held to write passes, asked and config, which Prepare and Preload read.
	preparing sync.WaitGroup
	open      context.Context // It ends with the call of closing.
	closing   context.CancelFunc
	resignal  chan error // Gives the result of preparing for the window's new signal.
}

// New opens a device and prepares it for drawing.
func New(config Config) (*Renderer, error) {
	if _, err := config.resolved(); err != nil {
		return nil, err
	}
	device, err := config.open()
	if err != nil {
		return nil, err
	}
	var sibling *passes.Renderer
	if other := config.Share; other != nil {
		sibling, config.Host, config.Trace, config.Share = other.passes, other.asked.Host, cmp.Or(config.Trace, other.asked.Trace), nil
		config.sharesWindow = other.asked.Window != nil || other.asked.sharesWindow
	}
	if config.apart {
		sibling = nil
	}
	r := &Renderer{device: device, controller: scaling.New(scaling.Config{}), trace: config.Trace.tracks()}
	r.open, r.closing = context.WithCancel(context.Background())
	if r.passes, err = passes.New(device, sibling); err != nil {
		return nil, cmp.Or(err, device.Close())
	}
	if err := r.start(config); err != nil {
		return nil, cmp.Or(err, r.Close())
	}
	return r, nil
}

func (r *Renderer) start(config Config) (err error) {
	if r.copier, err = r.device.NewOutputCopier(); err != nil {
		return err
	}
	if config.Window != nil {
		r.shownOn = &r.screen
		if err := r.screen.open(r.device, config.Width, config.Height); err != nil {
			return err
		}
	}
	if config.Trace != nil {
		if err := r.device.SetClock(); err != nil {
			return err
		}
	}
	return cmp.Or(r.configure(config), r.SetGrade(config.Grade))
}

// Close ends calls of Preload, waits for those of Prepare and for the device, and frees everything
// that the renderer made. A second call does nothing.
func (r *Renderer) Close() error {
	passes := r.passes
	if passes == nil {
		return nil
	}
	if r.asked.Trace != nil {
		_, _ = r.Finish() // For the last frames' times. A failure shows again below.
	}
	r.changing.Lock()
	r.passes = nil
	r.changing.Unlock()
	r.closing()
	r.preparing.Wait()
	r.screen.Close()
	r.copier.Close()
	err := r.captures.close()
	r.asked.custom.Close()
	passes.Close()
	return cmp.Or(err, r.device.Close())
}

// Resize changes the size of the output. If it fails, the old size stays. The size that it already
// has costs nothing, so a host may pass on its window's in every frame. With a window, a size of
// zero means that it is minimised, and frames are skipped until the next call.
func (r *Renderer) Resize(width, height int) error {
	if r.screen.minimised = r.passes != nil && r.screen.Swapchain != nil && min(width, height) == 0; r.screen.minimised {
		return nil
	}
	config := r.asked
	config.Width, config.Height = width, height
	return r.configure(config)
}

// Size returns that of the output, in pixels. It is zero while the window is minimised.
func (r *Renderer) Size() (width, height int) {
	if r.screen.minimised {
		return 0, 0
	}
	return r.config.Width, r.config.Height
}

// SetSettings changes the settings. If it fails, the old ones stay.
//
// Changing a strength, the exposure, the scale or the budget costs nothing. Turning an effect on
// or off needs a new plan of the frame, which keeps the histories that the old one also had. Unless
// [Renderer.Prepare] came first, that compiles and waits for the device, as resizing does, and the
// frames in flight then go unreported unless [Renderer.Finish] was called.
func (r *Renderer) SetSettings(s settings.Settings) error {
	config := r.asked
	config.Settings = s
	return r.configure(config)
}

// SetView changes what the outputs show, to one of [Views].
func (r *Renderer) SetView(name string) error {
	config := r.asked
	config.View = name
	return r.configure(config)
}

func (r *Renderer) configure(asked Config) error {
	if r.passes == nil {
		return errClosed
	}
	config, err := asked.resolved()
	if err != nil {
		return err
	}
	if r.shownOn != nil {
		config.Outputs = r.shownOn.outputs(asked.Outputs)
	}
	start, before := time.Now(), r.passes.Runner()
	prepared, err := r.passes.Configure(config)
	if err != nil {
		return err
	}
	r.changing.Lock()
	r.asked, r.config = asked, config
	r.changing.Unlock()
	s := &config.Settings
	aim := scaling.Config{BudgetMS: s.BudgetMS, MinScale: s.MinScale, Sheds: s.Scale == 0 && s.DynamicResolution}
	if runner := r.passes.Runner(); runner != before {
		r.stats.restart(runner, prepared)
		r.controller = scaling.New(aim) // What it learnt was about other work.
		r.trace.cpu.Since("configure", start, 0)
		r.device.Log.Debug("frame configured", "width", config.Width, "height", config.Height, "prepared", prepared, "took", time.Since(start))
	}
	r.controller.Configure(aim)
	return r.device.ValidationErrors()
}
