package passes

import (
	"cmp"
	"image"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/hostpass"
)

// frame is the passes for one size and one choice of effects, and what they carry between frames.
type frame struct {
	drawing.Config
	shape  drawing.Config // The part of that which never changes.
	device *gpu.Device
	world  *gpuscene.Scene
	font   *gpu.Binding
	grade  *gpu.Binding

	overlay   *overlay
	workspace *workspace

	graph                 graph.Graph
	compiling             []*gpu.Pipeline
	runner                *graph.Runner
	sceneSize, outputSize graph.Size
	inputs                inputs
	outputs               [len(outputFormats)]graph.Image

	// What draw works out for each frame.
	constants     spirv.Frame
	eye           eye
	viewpoints    []spirv.CullView
	report        *report // Nil if the CPU wants none.
	lights        lightList
	atlas         shadowAtlas
	capsules      []spirv.Capsule
	visibleDecals []spirv.Decal
	fogVolumes    fogVolumes
	layers        layers
	panel         panel
	uiBounds      image.Rectangle
	marks         marks
	hosted        hosted
	materials     customMaterials
	mixShaders    mixShaders
	twins         twins
	counts        drawing.Counts
	drawn         int  // The number of frames so far.
	altered       bool // Whether the settings changed since the last one.
}

// declare lays out the whole frame, top to bottom. It may run while another frame is drawn, so
// it takes the addresses of what the renderer holds, and reads none of it.
func (f *frame) declare() {
	width, height := f.SceneSize()
	f.sceneSize = graph.Size{Width: width, Height: height, DynamicWidth: true}
	f.outputSize = graph.Size{Width: f.Width, Height: f.Height}
	f.graph.Poison = f.Poison
	f.materials = newCustomMaterials()

	f.inputs = f.upload()
	f.hosted = f.customFrame()
	f.inputs.instances = f.move()
	f.inputs.positions, f.inputs.attributes = f.deform()
	f.inputs.positions = f.sway()
	var shadows shadows
	if f.shadowQueue() == graph.Async {
		shadows.atlas = f.shadowMaps()
	}
	surfaces, mixes := f.fluids(f.decals(f.geometry()))
	f.tally(surfaces.depth)
	f.customPasses(hostpass.AfterGBuffer, &surfaces, &surfaces.color)
	if f.shadowQueue() == graph.Main {
		shadows.atlas = f.shadowMaps()
	}
	virtualLights := f.bounce()
	lastColor, thisColor := f.colorHistory()

	// Beside the shadow maps.
	tiles := f.classify(surfaces)
	tiles.lights, tiles.lightsInFront = f.binLights(tiles)
	occlusion := f.ambientOcclusion(surfaces, tiles)
	ambient := f.reflections(surfaces, occlusion, f.screenReflections(surfaces, lastColor))
	shadows.contact = f.contactShadows(surfaces)
	shadows.capsules = f.capsuleShadows(surfaces)
	fog := f.fog(shadows.atlas)

	lit := f.lighting(surfaces, tiles, shadows, ambient, fog, virtualLights)
	f.customPasses(hostpass.AfterLighting, &surfaces, &lit.color)
	var background graph.Image
	lit, surfaces.depth, background = f.translucency(lit, surfaces.depth, tiles, shadows.atlas, fog)
	surfaces = f.volumes(surfaces, background)
	f.customPasses(hostpass.AfterTranslucency, &surfaces, &lit.color)
	lit = f.resolve(lit, surfaces, lastColor, thisColor)
	lit, eraseParticles := f.particles(lit, surfaces.depth, shadows.atlas, fog)
	f.customPasses(hostpass.AfterTAA, &surfaces, &lit.color)
	exposure := f.metering(lit, surfaces)
	blurs := f.lens(surfaces)
	lit = f.motionBlur(f.depthOfField(lit, blurs), blurs)
	f.customPasses(hostpass.AfterLens, &surfaces, &lit.color)
	glow, flares := f.bloom(lit.color)
	finished := picture{lit, glow, flares, exposure}
	measured := f.measure(finished)
	ui, outlines := f.ui(surfaces.depth), f.outlines()

	for encoding := range f.outputs {
		if f.Outputs>>encoding&1 == 0 {
			continue
		}
		switch {
		case !f.showsColor():
			f.outputs[encoding] = f.view(encoding, surfaces, tiles, mixes, ambient, outlines, ui)
		case f.hasPreview() && encoding != spirv.EncodeLinear:
			f.outputs[encoding] = f.preview(encoding, finished, measured, ui)
		default:
			f.outputs[encoding] = f.present(encoding, finished, ui)
		}
		f.graph.Output(f.outputs[encoding])
	}
	eraseParticles()
}

// manyDraws is the number in a pass from which recording on several cores outweighs waking them.
const manyDraws = 64

// draw does the CPU's share of a frame, and submits the rest. Afresh says that what the last
// frame saw tells nothing of this one.
func (f *frame) draw(in drawing.Input, afresh bool) error {
	f.counts = drawing.Counts{Instances: f.world.InstanceCount, Warnings: f.counts.Warnings[:0]}
	f.prepareCustom(in)
	f.prepareCamera(in)
	f.prepareJumps()
	f.prepareViewpoint(afresh)
	f.prepareLights()
	f.prepareShadows()
	f.prepareBounce()
	f.prepareCapsules()
	f.prepareDecals()
	f.prepareFog()
	f.prepareTranslucency()
	f.prepareFeatures()
	f.prepareOcclusion()
	f.prepareReflections()
	f.prepareLens(&in.Camera)
	f.prepareExposure(in)
	f.prepareOutput()
	f.preparePreview()
	f.prepareUI(in)
	if err := f.prepareBake(); err != nil {
		return err
	}
	if err := f.prepareParticles(in); err != nil {
		return err
	}
	if err := f.prepareFluids(in); err != nil {
		return err
	}
	if err := f.reserveWorkspace(); err != nil {
		return err
	}
	if err := f.world.Begin(f.runner); err != nil {
		return err
	}
	err := f.runner.Run(float64(in.SceneWidth)/float64(f.sceneSize.Width), len(f.world.Batches)+len(f.layers.sorted) >= manyDraws)
	f.counts.Draws = f.runner.Draws()
	f.world.End(err == nil)
	f.drawn++
	f.altered = false
	return cmp.Or(err, f.twins.finish())
}

func (f *frame) prepareFeatures() {
	s := &f.Settings
	f.constants.Features = flag(s.Lighting)*spirv.FeatureLighting | flag(s.TileClasses)*spirv.FeatureTileClasses |
		flag(s.Subsurface)*spirv.FeatureSubsurface | flag(s.SpecularAA)*spirv.FeatureSpecularAA |
		flag(s.Refraction)*spirv.FeatureRefraction | flag(f.hasContactShadows())*spirv.FeatureContact |
		flag(f.world.HasUnlit || !s.Lighting)*spirv.FeatureUnlit
}

// shadowQueue is where shadow maps are drawn. In compute they start at once, and fill the gaps
// between the short passes of the camera's geometry.
func (f *frame) shadowQueue() gpu.Queue {
	if f.queued(spirv.StageShadows) {
		return graph.Async
	}
	return graph.Main
}

// screenQueue is where the G-buffer is read while shadow maps are drawn.
func (f *frame) screenQueue() gpu.Queue { return f.shadowQueue().Other() }

// showsColor reports whether the view is of the lit image, and not of something that went into it.
func (f *frame) showsColor() bool { return f.View == spirv.ViewFinal || f.View == spirv.ViewNits }

// compute declares a compute pass whose first binding is the frame's constants.
func (f *frame) compute(name, shader string, queue gpu.Queue, constants ...uint32) *graph.Pass {
	p := f.graph.Compute(name, shader, queue, constants...)
	p.Uniform(f.inputs.constants)
	return p
}

// onlyIf makes a pass over size run only in the frames that need it.
func onlyIf(p *graph.Pass, size graph.Size, needed func() bool) {
	p.Record(func(c *graph.Context) {
		if threads := c.InUse(size); needed() {
			c.Dispatch(threads.Dx(), threads.Dy())
		}
	})
}

// sampleOrWhite binds an image, or a white one in place of the zero Image of an effect that is off.
// The format is that which the image would be sampled in.
func (f *frame) sampleOrWhite(p *graph.Pass, m graph.Image, format gpu.Format) {
	if m == (graph.Image{}) {
		bindFixed(p, f.world.WhiteLike(format))
	} else {
		p.Sample(m)
	}
}

// sampleAtlas is sampleOrWhite for the shadow maps.
func (f *frame) sampleAtlas(p *graph.Pass, atlas graph.Image) {
	if f.queued(spirv.StageShadows) {
		f.sampleOrWhite(p, atlas, gpu.R32F)
	} else {
		f.sampleOrWhite(p, atlas, gpu.D32F)
	}
}

// pipeline starts compiling a pipeline, which is ready before the first frame is recorded.
func (f *frame) pipeline(desc gpu.PipelineDesc) *gpu.Pipeline {
	p := f.device.StartPipeline(desc)
	f.compiling, f.materials.descs[p] = append(f.compiling, p), desc
	return p
}

// flag is a bool as a specialisation constant.
func flag(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
