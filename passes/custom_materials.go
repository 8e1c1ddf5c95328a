package passes

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// look is all that decides which pipelines a surface with a custom material needs.
type look struct {
	program                 *materialshader.Program
	model                   gbuffer.ShadingModel
	topology                scene.Topology
	cutout, deferred, casts bool
	baked                   bool
}

func lookOf(b *gpuscene.Batch, baked bool) look {
	return look{b.Material.Program(), b.Material.Model, b.Topology, b.Cutout(), b.Is(spirv.BatchDeferred), b.Is(spirv.BatchCasts), baked}
}

// materialSlots are the places in a frame where a material is evaluated. They do not change once
// the frame is built, so any goroutine may read them.
type materialSlots struct {
	// Each returns the standard pipeline that a look's own is modelled on, or nil if it needs none there.
	choices []func(look) *gpu.Pipeline
	descs   map[*gpu.Pipeline]gpu.PipelineDesc
}

// customMaterials is a frame's pipelines for the custom materials that it draws.
type customMaterials struct {
	materialSlots
	looks   map[look]*lookPipelines
	ready   map[materialUse]*lookPipelines
	seconds float64
}

func newCustomMaterials() customMaterials {
	return customMaterials{
		materialSlots: materialSlots{descs: map[*gpu.Pipeline]gpu.PipelineDesc{}},
		looks:         map[look]*lookPipelines{}, ready: map[materialUse]*lookPipelines{},
	}
}

type materialUse struct {
	material *gpuscene.Material
	topology scene.Topology
}

// lookPipelines has one for each slot, or nil. Until all are compiled, the standard ones stand in
// for all, so that a surface, its holes and its shadow always agree.
type lookPipelines struct {
	bySlot  []*gpu.Pipeline
	stoodIn bool
	tick    uint32 // Of the last frame that had it.
}

// materialSlot declares a slot, and returns its number.
func (f *frame) materialSlot(choose func(look) *gpu.Pipeline) int {
	f.materials.choices = append(f.materials.choices, choose)
	return len(f.materials.choices) - 1
}

// pipelineIf is for a slot's choice.
func pipelineIf(needed bool, p *gpu.Pipeline) *gpu.Pipeline {
	if needed {
		return p
	}
	return nil
}

// pipelineFor returns the pipeline that draws a material in a slot.
func (f *frame) pipelineFor(slot int, m *gpuscene.Material, topology scene.Topology, standard *gpu.Pipeline) *gpu.Pipeline {
	if m.Shader != nil {
		if own := f.materials.ready[materialUse{m, topology}]; own != nil {
			return cmp.Or(own.bySlot[slot], f.forBake(standard))
		}
	}
	return f.forBake(standard)
}

// adopt adds the slots of another frame, whose pipelines are then compiled along with these.
func (s *materialSlots) adopt(other *materialSlots) {
	s.choices = append(s.choices, other.choices...)
	maps.Copy(s.descs, other.descs)
}

// start starts compiling what the device lacks of a look's pipelines.
func (s *materialSlots) start(device *gpu.Device, l look) *lookPipelines {
	if l == bakedLook {
		return &lookPipelines{bySlot: s.startTwins(device)}
	}
	own := &lookPipelines{bySlot: make([]*gpu.Pipeline, len(s.choices))}
	for slot, choose := range s.choices {
		if standard := choose(l); standard != nil {
			desc := s.descs[standard]
			if l.baked {
				desc, _ = bakedTwin(desc)
			}
			desc.Name = fmt.Sprintf("%s (%s)", l.program.Name(), desc.Name)
			desc.Compute, desc.Fragment = l.program.InPlaceOf(desc.Compute), l.program.InPlaceOf(desc.Fragment)
			own.bySlot[slot] = device.StartPipeline(desc)
		}
	}
	return own
}

// compile returns once the device has the pipelines of some looks.
func (s *materialSlots) compile(ctx context.Context, device *gpu.Device, looks []look) error {
	var all []*gpu.Pipeline
	for _, l := range looks {
		all = append(all, s.start(device, l).bySlot...)
	}
	for _, p := range all {
		if p == nil {
			continue
		}
		select {
		case <-p.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := p.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// compiled does not wait.
func (own *lookPipelines) compiled() (bool, error) {
	for _, p := range own.bySlot {
		if p == nil {
			continue
		}
		select {
		case <-p.Done():
			if err := p.Wait(); err != nil {
				return false, err
			}
		default:
			return false, nil
		}
	}
	return true, nil
}

// followMaterials finds the pipelines of the world's custom materials, and outdates what the
// histories and caches hold of them. It returns how many still wait for theirs.
func (f *frame) followMaterials(seconds float64) (waiting int, err error) {
	c := &f.materials
	timePassed := seconds != c.seconds
	c.seconds, f.constants.Time = seconds, float32(seconds)
	clear(c.ready)
	for _, b := range f.world.Batches {
		if b.Material.Shader == nil {
			continue
		}
		if err := b.Material.CheckShader(); err != nil {
			return 0, err
		}
		l := lookOf(b, f.baked())
		own := c.looks[l]
		if own == nil {
			own = c.start(f.device, l)
			c.looks[l] = own
		}
		if own.tick != f.world.Tick { // Every bin of a look must get the same answer.
			if err := f.poll(own); err != nil {
				delete(c.looks, l) // There may be memory for it another time.
				return 0, err
			}
		}
		if own.stoodIn {
			waiting++
			continue
		}
		c.ready[materialUse{b.Material, b.Topology}] = own
		if timePassed && l.program.Animated() {
			if f.altered = true; l.program.AnimatedAlpha() && l.cutout && l.casts {
				f.world.InvalidateBatch(b)
			}
		}
	}
	for l, own := range c.looks {
		if own.tick != f.world.Tick {
			delete(c.looks, l)
		}
	}
	return waiting, nil
}

func (f *frame) poll(own *lookPipelines) error {
	compiled, err := own.compiled()
	if compiled && own.stoodIn {
		f.altered = true
		f.atlas.forget()
	}
	own.stoodIn, own.tick = !compiled, f.world.Tick
	return err
}
