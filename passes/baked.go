package passes

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// A scene with baked lighting is drawn with twins of a few pipelines, so that other scenes pay
// nothing for it. Those are compiled when the first such scene is preloaded or drawn.

var bakedShaders = []string{spirv.GBufferFrag, spirv.GBuffer, spirv.Reflections, spirv.Lighting, spirv.TranslucencyFrag}

// bakedLook stands for the twins of the standard pipelines, among the looks that a frame must have.
var bakedLook = look{baked: true}

// bakedTwin also reports whether the pipeline has one.
func bakedTwin(desc gpu.PipelineDesc) (gpu.PipelineDesc, bool) {
	if !slices.Contains(bakedShaders, desc.Compute) && !slices.Contains(bakedShaders, desc.Fragment) {
		return desc, false
	}
	desc.Constants[spirv.BakedConstant] = 1
	desc.Untouched &^= targetE
	return desc, true
}

func (s *materialSlots) startTwins(device *gpu.Device) (twins []*gpu.Pipeline) {
	for _, desc := range s.descs {
		if desc, ok := bakedTwin(desc); ok {
			twins = append(twins, device.StartPipeline(desc))
		}
	}
	return twins
}

// baked reports whether this frame is lit by the scene's bake.
func (f *frame) baked() bool { return f.Settings.BakedLighting && f.world.Baked() }

// twins are a frame's, by the standard pipelines.
type twins struct {
	of     map[*gpu.Pipeline]func() (*gpu.Pipeline, error)
	failed atomic.Pointer[error]
}

func (f *frame) prepareBake() error {
	f.constants.BakeScale = f.world.BakeScale()
	if !f.baked() || f.twins.of != nil {
		return nil
	}
	// A CPU's driver takes seconds over them, and compiles again at the first draw anyway.
	if f.device.Kind != "cpu" {
		for _, p := range f.materials.startTwins(f.device) {
			if err := p.Wait(); err != nil {
				return err
			}
		}
	}
	f.twins.of = map[*gpu.Pipeline]func() (*gpu.Pipeline, error){}
	for p, desc := range f.materials.descs {
		if desc, ok := bakedTwin(desc); ok {
			f.twins.of[p] = sync.OnceValues(func() (*gpu.Pipeline, error) { return f.device.Pipeline(desc) })
		}
	}
	return nil
}

// forBake returns a pipeline, or its twin if this frame needs that.
func (f *frame) forBake(p *gpu.Pipeline) *gpu.Pipeline {
	if !f.baked() || f.twins.of[p] == nil {
		return p
	}
	twin, err := f.twins.of[p]()
	if err != nil {
		f.twins.failed.Store(new(err))
		return p
	}
	return twin
}

// finish follows a frame's recording. After a failure, the next frame tries again.
func (t *twins) finish() error {
	if err := t.failed.Swap(nil); err != nil {
		t.of = nil
		return *err
	}
	return nil
}

// computePipeline returns that of a pass from [frame.compute], for forBake.
func (f *frame) computePipeline(name, shader string, constants ...uint32) *gpu.Pipeline {
	desc := gpu.PipelineDesc{Name: name, Compute: shader}
	copy(desc.Constants[:], constants)
	return f.pipeline(desc)
}
