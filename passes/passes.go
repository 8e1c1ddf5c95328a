// Package passes is Keel's frame: frame.go has its order, and each feature is a package under internal/.
// Programs reach it through package engine. Nothing here is a promise.
package passes

import (
	"cmp"
	"slices"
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
	"github.com/keel/keel/passes/internal/offscreen"
	"github.com/keel/keel/passes/internal/probe"
	"github.com/keel/keel/passes/internal/ui"
	"github.com/keel/keel/scene"
)

// Renderer draws frames of one scene at a time.
type Renderer struct {
	*frame.Context
	config   frame.Config // As it was asked for, whatever the memory pressure.
	pressure atomic.Int32 // The context's MemoryPressure, for Prepare.

	plan     *frame.Plan
	shape    atomic.Pointer[frame.Config] // That of the plan, for Prepare.
	prepared atomic.Pointer[frame.Plan]
	outgoing []outgoing
	expected expected
	others   [frame.MaxViews]scene.Camera // Room for those of an observer.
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

// Runner returns the compiled frame. A Draw that is short of memory may replace it, as if that had been prepared for.
func (r *Renderer) Runner() *graph.Runner {
	if r.plan == nil {
		return nil
	}
	return r.plan.Runner
}

const coarsened = "the device is short of memory, so the largest meshes lack their finest levels of detail"

// Draw submits a frame. If memory pressure changes the scene's size, it changes the input's SceneWidth to suit.
func (r *Renderer) Draw(in *frame.Input) (frame.Counts, error) {
	r.reviewPressure(in)
	if err := r.Scene.MakeRoom(func() error { return r.drawOrRaisePressure(in) }); err != nil {
		return frame.Counts{}, err
	}
	return r.Counts, r.ageOutgoing()
}

func (r *Renderer) draw(in *frame.Input) error {
	if !r.plan.HasTargets() {
		if err := r.replan(); err != nil {
			return err
		}
	}
	if err := r.Scene.Sync(in.Source, &r.Settings, r.observer(in)); err != nil {
		return err
	}
	offscreen.AimMirrors(r.Context, in)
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
	if r.MemoryPressure > 0 {
		r.Warn(pressureWarnings[r.MemoryPressure])
	}
	r.Scene.Drawn()
	return nil
}

func (r *Renderer) observer(in *frame.Input) gpuscene.Observer {
	aspectOf := func(v *frame.View) float32 { return float32(v.Width) / float32(v.Height) }
	by := gpuscene.Observer{Camera: in.Cameras[0].Camera, Aspect: aspectOf(r.Views[0]), Others: r.others[:0], KeepsWorldSpace: r.Views[0].Bakes}
	for i, v := range r.Views {
		view := &in.Cameras[i]
		if by.Textures[i] = view.Texture; view.Off || v.Role == frame.InMirror {
			continue
		}
		if v.Role == frame.OnScreen {
			by.Exposure = max(by.Exposure, exposure.Expected(v, in))
		}
		if camera := view.Camera; i > 0 {
			camera.Aspect = cmp.Or(camera.Aspect, aspectOf(v))
			by.Others = append(by.Others, camera)
		}
	}
	return by
}

// Collect returns what the device found in a frame that is over.
func (r *Renderer) Collect(number int) (all frame.Findings) {
	for _, v := range r.Views {
		if exposed := exposure.Collect(v, number); v.Index == 0 {
			all.Exposure = exposed
		}
		host.Collect(v, number)
		found := counters.Collect(v, number)
		if all.Occluded, all.Triangles = all.Occluded+found.Occluded, all.Triangles+found.Triangles; len(all.Picks) == 0 {
			all.Picks = found.Picks
		}
		for i, hit := range found.Picks { // At most one view has hit anything in a pixel.
			all.Picks[i] = cmp.Or(all.Picks[i], hit)
		}
	}
	return all
}

// Saw reports whether any view of the frame that was last collected saw a node's mesh.
func (r *Renderer) Saw(id scene.NodeID) bool {
	return slices.ContainsFunc(r.Views, func(v *frame.View) bool { return counters.Saw(v, id) })
}

// Output returns the image that holds one of the outputs of the last frame.
func (r *Renderer) Output(encoding int) (gpu.Source, error) { return r.plan.Output(encoding) }

// SetGrade replaces the grade with a valid one, or with nil for none.
func (r *Renderer) SetGrade(lut *hdr.LUT) error { return display.SetGrade(r.Context, lut) }

// SwapUI takes what is drawn over the outputs, and leaves the last in its place.
func (r *Renderer) SwapUI(list *UI) error { return ui.Swap(r.Context, list) }

// SwapLines is SwapUI for debug lines.
func (r *Renderer) SwapLines(lines *[]Line) { ui.SwapLines(r.Context, lines) }
