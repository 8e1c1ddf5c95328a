package passes

import (
	"cmp"

	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/resident"
	"github.com/keel/keel/internal/spirv"
)

// frame is the passes for one size and one choice of effects, and what they carry between frames.
type frame struct {
	drawing.Config
	device *gpu.Device
	world  *resident.World
	font   *gpu.Binding

	graph                 graph.Graph
	err                   error // The first failure in declaring it.
	runner                *graph.Runner
	sceneSize, outputSize graph.Size
	inputs                inputs
	outputs               [len(outputFormats)]graph.Image

	// What prepare works out for each frame.
	constants spirv.Frame
	eye       eye
	lights    lightList
	atlas     shadowAtlas
	overlay   overlay
	counts    drawing.Counts
	drawn     int  // The number of frames so far.
	altered   bool // Whether the settings changed since the last one.
}

// declare lays out the whole frame, top to bottom.
func (f *frame) declare() {
	width, height := f.SceneSize()
	f.sceneSize = graph.Size{Width: width, Height: height, Narrows: true}
	f.outputSize = graph.Size{Width: f.Width, Height: f.Height}
	f.graph.Poison = f.Poison

	f.inputs = f.upload()
	surfaces := f.geometry()
	shadows := f.shadowMaps()

	// On the compute queue, beside the shadow maps.
	tiles := f.classify(surfaces)
	tiles.lights = f.binLights(tiles)
	occlusion := f.ambientOcclusion(surfaces)
	ambient := f.reflections(surfaces, occlusion)

	color := f.lighting(surfaces, tiles, shadows, ambient)
	color = f.resolve(color, surfaces)
	exposure := f.metering(color)
	glow := f.bloom(color)
	ui := f.ui()

	for encoding := range f.outputs {
		if f.Outputs>>encoding&1 == 0 {
			continue
		}
		if f.showsColor() {
			f.outputs[encoding] = f.present(encoding, color, glow, exposure, ui)
		} else {
			f.outputs[encoding] = f.view(encoding, surfaces, tiles, ambient, ui)
		}
		f.graph.Output(f.outputs[encoding])
	}
}

// prepare does the CPU's share of a frame.
func (f *frame) prepare(in drawing.Input) {
	f.counts = drawing.Counts{Instances: f.world.InstanceCount}
	f.prepareCamera(in)
	f.prepareLights()
	f.prepareShadows()
	f.prepareOcclusion()
	f.prepareExposure(in)
	f.prepareOutput()
	f.prepareUI(in.HUD)
	f.drawn++
	f.altered = false
}

// showsColor reports whether the view is of the lit image, and not of something that went into it.
func (f *frame) showsColor() bool { return f.View == spirv.ViewFinal || f.View == spirv.ViewNits }

// compute declares a compute pass whose first binding is the frame's constants.
func (f *frame) compute(name, shader string, queue gpu.Queue, constants ...uint32) *graph.Pass {
	p := f.graph.Compute(name, shader, queue, constants...)
	p.Uniform(f.inputs.constants)
	return p
}

// sampleOrWhite binds an image, or a white one in place of the zero Image of an effect that is off.
func (f *frame) sampleOrWhite(p *graph.Pass, m graph.Image) {
	if m == (graph.Image{}) {
		p.Bind(f.world.White())
	} else {
		p.Sample(m)
	}
}

func (f *frame) pipeline(desc gpu.PipelineDesc) *gpu.Pipeline {
	p, err := f.device.Pipeline(desc)
	f.err = cmp.Or(f.err, err)
	return p
}

// flag is a bool as a specialisation constant.
func flag(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
