// Package passes is Keel's frame: frame.go has its order, and each feature is a package under internal/.
// Programs reach it through package engine. Nothing here is a promise.
package passes

import (
	"sync/atomic"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/passes/internal/counters"
	"github.com/keel/keel/passes/internal/display"
	"github.com/keel/keel/passes/internal/exposure"
	"github.com/keel/keel/passes/internal/host"
	"github.com/keel/keel/passes/internal/mips"
	"github.com/keel/keel/passes/internal/probe"
	"github.com/keel/keel/passes/internal/ui"
	"github.com/keel/keel/scene"
)

// Renderer draws frames of one scene at a time.
type Renderer struct {
	*frame.Context
	plan     *frame.Plan
	shape    atomic.Pointer[frame.Config] // That of the plan, for Prepare.
	prepared atomic.Pointer[frame.Plan]
	outgoing []outgoing
	expected expected
}

// These are what is drawn over the picture.
type (
	// UI is the host's triangles.
	UI = ui.List
	// UIRun is some of them.
	UIRun = ui.Run
	// Line is a debug line.
	Line = ui.Line
)

// New returns a renderer that shares the meshes and images of another on the device, or with nil has its own.
func New(device *gpu.Device, beside *Renderer) (*Renderer, error) {
	var assets *gpuscene.Assets
	if beside != nil {
		assets = beside.Scene.Assets()
	}
	s, err := gpuscene.New(device, assets)
	if err != nil {
		return nil, err
	}
	c, err := frame.NewContext(device, s)
	if err != nil {
		s.Close()
		return nil, err
	}
	return &Renderer{Context: c}, nil
}

// Close waits for the device, and frees everything.
func (r *Renderer) Close() {
	r.closePlans()
	r.prepared.Swap(nil).Free()
	r.Context.Close()
	r.Scene.Close()
}

// Runner returns the compiled frame.
func (r *Renderer) Runner() *graph.Runner {
	if r.plan == nil {
		return nil
	}
	return r.plan.Runner
}

const coarsened = "the device is short of memory, so the largest meshes lack their finest levels of detail"

// Draw submits a frame.
func (r *Renderer) Draw(in *frame.Input) (frame.Counts, error) {
	if err := r.Scene.MakeRoom(func() error {
		err := r.draw(in)
		if err != nil {
			_ = r.Scene.Send() // The first failure is the one to report.
		}
		return err
	}); err != nil {
		return frame.Counts{}, err
	}
	return r.Counts, r.ageOutgoing()
}

func (r *Renderer) draw(in *frame.Input) error {
	by := gpuscene.Observer{Camera: in.Cameras[0].Camera, Aspect: float32(r.Views[0].Width) / float32(r.Views[0].Height), KeepsWorldSpace: r.Views[0].Bakes}
	for _, v := range r.Views {
		by.Exposure = max(by.Exposure, exposure.Expected(v, in))
	}
	if err := r.Scene.Sync(in.Source, &r.Settings, by); err != nil {
		return err
	}
	if err := r.plan.Materials.Follow(r.Context, in.Source.Time()); err != nil {
		return err
	}
	r.expected.noteDrawn(&r.plan.Materials)
	if err := probe.Sync(r.Context, in, declare); err != nil {
		return err
	}
	if r.Scene.Streams {
		if err := mips.Sync(r.Context, in, probe.Config, declare); err != nil {
			return err
		}
	}
	if err := r.plan.Draw(in); err != nil {
		return err
	}
	if r.Scene.Streams {
		mips.Finish(r.Context)
	}
	mips.FetchAhead(r.Context, in, probe.Config, declare)
	probe.Finish(r.Context, in.Source, declare)
	for stale := range r.Scene.StaleBakes {
		r.Warn(stale)
	}
	if r.Scene.Coarsened() {
		r.Warn(coarsened)
	}
	r.Scene.Drawn()
	return nil
}

// Collect returns what the device found for the first view in a frame that is over.
func (r *Renderer) Collect(number int) frame.Findings {
	for _, v := range r.Views {
		exposure.Collect(v, number)
		host.Collect(v, number)
	}
	return counters.Collect(r.Views[0], number)
}

// Saw reports whether the frame that was last collected saw a node's mesh.
func (r *Renderer) Saw(id scene.NodeID) bool { return counters.Saw(r.Views[0], id) }

// Output returns the image that holds one of a view's outputs of the last frame.
func (r *Renderer) Output(view, encoding int) (gpu.Source, error) {
	return r.plan.Output(view, encoding)
}

// SetGrade replaces the first view's grade with a valid one, or with nil for none.
func (r *Renderer) SetGrade(lut *hdr.LUT) error { return display.SetGrade(r.View(0), lut) }

// SwapUI takes what is drawn over the first view, and leaves the last in its place.
func (r *Renderer) SwapUI(list *UI) error { return ui.Swap(r.View(0), list) }

// SwapLines is SwapUI for debug lines.
func (r *Renderer) SwapLines(lines *[]Line) { ui.SwapLines(r.View(0), lines) }
