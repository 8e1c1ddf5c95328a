package frame

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/gpuscene"
)

// Traits are what only some scenes have. Each gets variants of the shaders, so that other scenes pay nothing for it.
type Traits uint8

// A scene may have baked lighting, lights with a size or a pattern, materials with lobes, textures that stream,
// and instances that sway as they are drawn.
const (
	Baked Traits = 1 << iota
	ShapedLights
	Lobes
	Streamed
	Sways
)

// TraitsOf returns those that are asked for.
func TraitsOf(baked, shapedLights, lobes, streamed, sways bool) Traits {
	return Baked*Traits(Bit(baked)) | ShapedLights*Traits(Bit(shapedLights)) | Lobes*Traits(Bit(lobes)) | Streamed*Traits(Bit(streamed)) |
		Sways*Traits(Bit(sways))
}

func (c *Context) traits() Traits {
	s := c.Scene
	return TraitsOf(c.UsesBake(), s.ShapedLights, s.Lobes, s.Streams, s.Sway.HasCrowds)
}

// MaterialKey is all that decides which variants of the pipelines a surface needs. Without a
// program, it stands for the standard material.
type MaterialKey struct {
	gpuscene.BatchKey
	Traits Traits
	// Vertices makes it the key of the one pipeline that runs the program's vertex function.
	Vertices bool
}

// VertexKey returns that of a program that moves vertices.
func VertexKey(p *materialshader.Program) MaterialKey {
	return MaterialKey{BatchKey: gpuscene.BatchKey{Program: p}, Vertices: true}
}

// KeyOf returns that of a batch with a custom material.
func KeyOf(batch gpuscene.BatchKey, traits Traits) MaterialKey {
	batch.Flags &= spirv.BatchDeferred | spirv.BatchCasts | spirv.BatchCutout
	batch.ShortIndices = false
	return MaterialKey{BatchKey: batch, Traits: traits}
}

// Materials is a plan's pipelines that custom materials and a scene's traits have variants of.
type Materials struct {
	// These do not change once the plan is built, so any goroutine may read them.
	choices  []func(MaterialKey) *gpu.Pipeline
	standard map[*gpu.Pipeline]standardPipeline

	variants Variants[MaterialKey]
	traits   Traits
	waiting  int // The batches that lack their variants.
	seconds  float64
}

type standardPipeline struct {
	gpu.PipelineDesc
	traits Traits
	split  splitShader // Or nil.
}

// splitShader is a compute shader that has other modules for some traits.
type splitShader interface{ Code(Traits) string }

// EvaluatesMaterials declares a place where that happens. Choose returns the standard pipeline that
// a custom material's is modelled on, or nil if it needs none there.
func (b *Builder) EvaluatesMaterials(choose func(MaterialKey) *gpu.Pipeline) {
	b.plan.Materials.choices = append(b.plan.Materials.choices, choose)
}

// Variant returns the pipeline that takes a standard one's place in this frame, for a batch or for nil.
func (b *Builder) Variant(standard *gpu.Pipeline, batch *gpuscene.Batch) (variant *gpu.Pipeline) {
	m := &b.plan.Materials
	if batch != nil && batch.Program != nil {
		variant = m.variants.Pipeline(KeyOf(batch.BatchKey, m.traits), standard)
	}
	if variant == nil && m.traits != 0 {
		variant = m.variants.Pipeline(MaterialKey{Traits: m.traits}, standard)
	}
	return cmp.Or(variant, standard)
}

// VertexPipeline returns the one that moves a program's vertices, or nil while it compiles.
func (b *Builder) VertexPipeline(p *materialshader.Program) *gpu.Pipeline {
	return b.plan.Materials.variants.Pipeline(VertexKey(p), nil)
}

// Start starts compiling what the device lacks of a variant.
func (m *Materials) Start(device *gpu.Device, key MaterialKey) Variant {
	if p := key.Program; key.Vertices {
		return Variant{nil: device.StartPipeline(gpu.PipelineDesc{Name: p.Name() + " (displace)", Compute: p.VertexModule()})}
	}
	variant := Variant{}
	start := func(standard *gpu.Pipeline) {
		desc := m.standard[standard]
		if desc.split != nil && key.Program == nil { // A custom material has one module for all.
			desc.Compute = desc.split.Code(key.Traits & desc.traits)
		}
		desc.Constants[spirv.ShapedConstant], desc.Constants[spirv.LobesConstant] = Bit(key.Traits&desc.traits&ShapedLights != 0), Bit(key.Traits&desc.traits&Lobes != 0)
		desc.Constants[spirv.SwayConstant] = Bit(key.Traits&desc.traits&Sways != 0)
		if key.Traits&desc.traits&Baked != 0 {
			desc.Constants[spirv.BakedConstant] = 1
		}
		if key.Traits&desc.traits&Streamed != 0 {
			desc.Constants[spirv.StreamedConstant] = 1
		}
		if p := key.Program; p != nil {
			desc.Name, desc.Compute, desc.Fragment = fmt.Sprintf("%s (%s)", p.Name(), desc.Name), p.InPlaceOf(desc.Compute), p.InPlaceOf(desc.Fragment)
		}
		variant[standard] = device.StartPipeline(desc.PipelineDesc)
	}
	for standard, desc := range m.standard {
		if key.Program == nil && key.Traits&desc.traits != 0 {
			start(standard)
		}
	}
	for _, choose := range m.choices {
		if standard := choose(key); key.Program != nil && standard != nil {
			start(standard)
		}
	}
	return variant
}

// Compile returns once the device has some variants. Any goroutine may call it.
func (m *Materials) Compile(ctx context.Context, device *gpu.Device, keys ...MaterialKey) error {
	var all []*gpu.Pipeline
	for _, key := range keys {
		all = slices.AppendSeq(all, maps.Values(m.Start(device, key)))
	}
	return waitFor(ctx, all)
}

// InUse yields the keys that the last frame wanted.
func (m *Materials) InUse() iter.Seq[MaterialKey] { return maps.Keys(m.variants.byKey) }

// Follow finds the variants that the scene needs, and outdates what histories and caches hold of
// a material that has changed. A surface, its holes and its shadow all change in one frame.
func (m *Materials) Follow(c *Context, seconds float64) error {
	s, timePassed, waited := c.Scene, seconds != m.seconds, m.waiting > 0
	m.seconds, m.waiting, m.traits = seconds, 0, c.traits()
	waits := c.Settings.BudgetMS == 0 // Every such frame is a result, and must repeat.
	standard := MaterialKey{Traits: m.traits}
	if m.traits != 0 && m.variants.byKey[standard] == nil { // These have no fallback.
		if err := m.Compile(context.Background(), c.Device, standard); err != nil {
			return err
		}
	}
	if m.traits != 0 {
		if _, _, err := m.variants.Want(c, standard); err != nil {
			return err
		}
	}
	for _, b := range s.Batches {
		if b.Program == nil {
			continue
		}
		key := KeyOf(b.BatchKey, m.traits)
		// A material that is drawn must not lose its shader for a time because textures begin or cease to stream.
		if other := KeyOf(b.BatchKey, m.traits^Streamed); m.variants.byKey[key] == nil && (waits || m.variants.byKey[other] != nil || c.Surveys != nil) {
			if err := m.Compile(context.Background(), c.Device, key); err != nil {
				return err
			}
		}
		ready, arrived, err := m.variants.Want(c, key)
		if err != nil {
			return err
		}
		animated := ready && timePassed && key.Program.Animated()
		m.waiting, s.Changed = m.waiting+int(Bit(!ready)), s.Changed || arrived || animated
		if key.Cutout() && key.Casts() && (arrived || animated && key.Program.AnimatedAlpha()) {
			s.InvalidateBatch(b)
		}
	}
	for _, run := range s.Displacement.Runs {
		key := VertexKey(run.Program)
		if waits && m.variants.byKey[key] == nil {
			if err := m.Compile(context.Background(), c.Device, key); err != nil {
				return err
			}
		}
		ready, _, err := m.variants.Want(c, key)
		if err != nil {
			return err
		}
		m.waiting, s.Displacement.Outdated = m.waiting+int(Bit(!ready)), s.Displacement.Outdated || !ready
	}
	if m.variants.sweep(c); waited && m.waiting == 0 {
		s.LightingRevision++
	}
	return nil
}
