package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"reflect"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
)

// Plan is the passes for one shape of config, compiled.
type Plan struct {
	Shape     Config
	Runner    *graph.Runner
	Memory    graph.Memory // The Runner's.
	Materials Materials

	context   *Context
	graph     graph.Graph
	views     []viewPlan
	outputs   [spirv.EncodeScRGB + 1]graph.Image
	updates   []func()
	growing   []growingBuffer
	shared    map[reflect.Type]any
	compiling []*gpu.Pipeline
	err       error // The first mistake in the declarations.

	drawn        int
	targetsFreed bool
}

type viewPlan struct {
	*View
	sceneSize graph.Size
	texture   graph.Image
	lost      []func() bool
}

// Declare calls a function for each view of a config. It may run beside the context's frames, with
// a handle of its own on the device.
func (c *Context) Declare(device *gpu.Device, config Config, declare func(*Builder)) *Plan {
	shape := config.Shape()
	p := &Plan{Shape: shape, context: c, views: make([]viewPlan, shape.Others+1), shared: map[reflect.Type]any{}}
	p.Materials.standard, p.Materials.variants.Start = map[*gpu.Pipeline]standardPipeline{}, p.Materials.Start
	p.graph.Poison = shape.Debug.Poison
	all := make([]*Builder, len(p.views))
	for i := range all {
		config := shape.view(i)
		all[i] = &Builder{
			Settings: shape.Settings, ViewConfig: config, Debug: shape.Debug, Graph: &p.graph, Device: device, View: c.View(i), All: all, plan: p,
			SceneSize: config.sceneSize(&shape.Settings), OutputSize: graph.Size{Width: config.Width, Height: config.Height},
			WholeScene: shape.sceneSize(&shape.Settings), Whole: graph.Size{Width: shape.Width, Height: shape.Height},
		}
		if p.views[i] = (viewPlan{View: all[i].View, sceneSize: all[i].SceneSize}); config.Role == InTexture {
			desc := graph.ImageDesc{Format: gpuscene.ViewTextureFormat, Size: all[i].OutputSize, Levels: bits.Len(uint(max(config.Width, config.Height)))}
			p.views[i].texture = p.graph.ImportImage(fmt.Sprint("Texture", i+1), desc, &c.Scene.ViewTextures[i].Image, gpu.Sampled.Layout(), gpu.Sampled.Layout())
		}
	}
	for _, i := range shape.drawingOrder() {
		b := all[i]
		if p.graph.Prefix, p.graph.Paused = "", nil; i > 0 {
			p.graph.Prefix, p.graph.Paused = fmt.Sprintf("view %d: ", i+1), &b.View.Off
		}
		b.BeginUploads("upload")
		b.Common.Frame = Uniform(b, "Constants", &b.View.Constants)
		declare(b)
	}
	return p
}

// Compile plans the passes, and starts compiling their pipelines.
func (p *Plan) Compile(device *gpu.Device, hardware graph.Hardware) (*graph.Plan, error) {
	p.graph.OverlapsRaster = device.SetsUpSerially()
	compiled, err := p.graph.Compile(hardware, p.Shape.Settings.AsyncCompute && device.AsyncCompute)
	if err = cmp.Or(p.err, err); err != nil {
		return nil, err
	}
	p.compiling = append(p.compiling, slices.DeleteFunc(compiled.StartPipelines(device), func(p *gpu.Pipeline) bool { return p == nil })...)
	return compiled, nil
}

// Build makes the plan able to draw. It also compiles all that some other plans need, and their
// materials' variants from then on.
func (p *Plan) Build(ctx context.Context, device *gpu.Device, others ...*Plan) error {
	compiled, err := p.Compile(device, device)
	if err != nil {
		return err
	}
	own := p.compiling
	for _, other := range others {
		if _, err := other.Compile(device, device); err != nil {
			return err
		}
		p.compiling, p.Materials.choices = slices.Concat(p.compiling, other.compiling), append(p.Materials.choices, other.Materials.choices...)
		maps.Copy(p.Materials.standard, other.Materials.standard)
	}
	if err := waitFor(ctx, p.compiling); err != nil {
		return err
	}
	p.Memory = compiled.Memory()
	p.Runner, err = graph.NewRunner(device, compiled, own...)
	return err
}

// Free frees a plan that the device has finished with, from any goroutine. It does nothing to nil, or to one that could not be built.
func (p *Plan) Free() {
	if p != nil && p.Runner != nil {
		p.Runner.Free()
	}
}

// FreeTargets makes room for the next plan's. The device must have finished with them, and this plan draws no more.
func (p *Plan) FreeTargets() {
	p.Runner.FreeResources()
	p.targetsFreed = true
}

// HasTargets reports whether the plan can still draw.
func (p *Plan) HasTargets() bool { return !p.targetsFreed }

// GrowingBytes returns what the buffers that follow the scene's size wanted in the last try at a frame.
func (p *Plan) GrowingBytes() (bytes int) {
	for _, g := range p.growing {
		bytes += g.Bytes
	}
	return bytes
}

// HasDrawn reports whether the plan has submitted a frame.
func (p *Plan) HasDrawn() bool { return p.drawn > 0 }

// manyDraws is the number in a pass from which recording on several cores outweighs waking them.
const manyDraws = 64

// Draw does the CPU's share of a frame of a scene that has been brought up to date, and submits the rest.
func (p *Plan) Draw(in *Input) error {
	c := p.context
	c.Input, c.err = *in, nil
	c.Counts = Counts{
		Frame: c.NextFrame(), Instances: c.Scene.InstanceCount, AwaitingShaders: p.Materials.waiting,
		Geometry: c.Settings.Geometry, Warnings: c.Counts.Warnings[:0],
	}
	if c.NewScene, c.tick = c.Scene.Replaced && c.tick != c.Scene.Tick, c.Scene.Tick; c.NewScene {
		c.RetireLists() // They may be far too large for the new scene.
	}
	scale := float64(in.SceneWidth) / float64(p.views[0].sceneSize.Width)
	for i := range p.views {
		v := &p.views[i]
		v.ViewInput = in.Cameras[i]
		v.advance(v.sceneSize.WidthAt(scale), v.sceneSize.Height, slices.ContainsFunc(v.lost, func(lost func() bool) bool { return lost() }))
	}
	for _, update := range p.updates {
		if update(); c.err != nil {
			return c.err
		}
	}
	for i := range p.growing {
		p.growing[i].Bytes = p.growing[i].bytes()
	}
	for _, g := range p.growing {
		if err := c.Device.ReserveAs(g.buffer, g.BufferDesc); err != nil {
			return err
		}
	}
	if err := c.Scene.Begin(p.Runner); err != nil {
		return err
	}
	err := p.Runner.Run(scale, len(c.Scene.Batches) >= manyDraws)
	if c.Scene.End(err == nil); err == nil {
		c.Counts.Draws, c.altered = p.Runner.Draws(), false
		c.submitted++
		p.drawn++
	}
	return err
}

var (
	errNoSuchOutput = errors.New("that output is not in Config.Outputs")
	errNoFrame      = errors.New("no frame has been drawn at this size and with these settings")
)

// Output returns the image that holds one of the outputs of the last frame.
func (p *Plan) Output(encoding int) (s gpu.Source, err error) {
	switch m := p.outputs[encoding]; {
	case m == graph.Image{}:
		return s, errNoSuchOutput
	case p.drawn == 0 || p.targetsFreed:
		return s, errNoFrame
	default:
		s.Image, s.Layout = p.Runner.Result(m)
		return s, nil
	}
}
