package frame

import (
	"cmp"
	"fmt"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// Shader is one of the structs that shadergen makes. Its fields are the shader's constants and
// bindings, by name. What it writes is given by pointer, which then holds the new version.
type Shader interface {
	// Describe adds its code and constants, and returns the traits that it has variants for.
	Describe(*gpu.PipelineDesc) Traits
	Bind(Binder)
}

// Compute declares a pass that runs a shader. Unless told otherwise, that has a thread for each
// pixel of the first image that it writes.
func (b *Builder) Compute(name string, queue gpu.Queue, shader Shader) *graph.Pass {
	desc := gpu.PipelineDesc{Name: name}
	traits := shader.Describe(&desc)
	p := b.Graph.Compute(name, desc.Compute, queue, desc.Constants[:]...).Tag(b.tag)
	if shader.Bind(Binder{b, p}); traits != 0 {
		b.Pipeline(gpu.PipelineDesc{Name: desc.Name}, shader)
		p.Substitute(func(standard *gpu.Pipeline) *gpu.Pipeline { return b.Variant(standard, nil) })
	}
	return p
}

// Alternate gives a compute pass the bindings of a second shader, for its record to use in turn with
// the first. No number may stand for two things, and what either writes the first must.
func (b *Builder) Alternate(p *graph.Pass, name string, shader Shader) *gpu.Pipeline {
	shader.Bind(Binder{b, p})
	return b.Pipeline(gpu.PipelineDesc{Name: name}, shader)
}

// Raster declares a pass with the bindings of some shaders. It records its own draws.
func (b *Builder) Raster(name string, shaders ...Shader) *graph.Pass {
	p := b.Graph.Raster(name).Tag(b.tag)
	for _, s := range shaders {
		s.Bind(Binder{b, p})
	}
	return p
}

// Pipeline starts compiling one, which is ready before the first frame is recorded. Of the shaders,
// only the constants count.
func (b *Builder) Pipeline(desc gpu.PipelineDesc, shaders ...Shader) *gpu.Pipeline {
	var traits Traits
	var split splitShader
	for _, s := range shaders {
		traits |= s.Describe(&desc)
		if s, ok := s.(splitShader); ok {
			split = s
		}
	}
	p := b.Device.StartPipeline(desc)
	b.plan.compiling, b.plan.Materials.standard[p] = append(b.plan.compiling, p), standardPipeline{desc, traits, split}
	return p
}

// Binder gives a pass a shader's bindings. Its methods are for generated code.
type Binder struct {
	*Builder
	pass *graph.Pass
}

func at[H comparable](b Binder, binding int, name string, handle H) *graph.Pass {
	if handle == *new(H) {
		b.plan.err = cmp.Or(b.plan.err, fmt.Errorf("a shader is given no %s", name))
	}
	return b.pass.At(binding)
}

// Sample binds a sampled image.
func (b Binder) Sample(binding int, name string, m graph.Image) { at(b, binding, name, m).Sample(m) }

// Store binds a writeonly image.
func (b Binder) Store(binding int, name string, m *graph.Image) {
	*m = at(b, binding, name, *m).Store(*m)
}

// Modify binds an image that is read and written.
func (b Binder) Modify(binding int, name string, m *graph.Image) {
	*m = at(b, binding, name, *m).Modify(*m)
}

// Uniform binds a block of constants.
func (b Binder) Uniform(binding int, name string, of graph.Buffer) {
	at(b, binding, name, of).Uniform(of)
}

// ReadMeshes declares the reads that go through the scene's addresses, and those of the textures that views draw.
func (b Binder) ReadMeshes(m Meshes) {
	b.pass.Consume(gpu.StorageRead, m.Instances, m.Appearances, m.Submeshes, m.Positions, m.Attributes)
	for _, v := range b.plan.views {
		if v.texture != (graph.Image{}) {
			b.pass.ConsumeTexture(v.texture)
		}
	}
}

// ReadTrees declares the reads of ray queries, where the device has them.
func (b Binder) ReadTrees(r Rays) {
	if b.Device.HasRayQueries() {
		b.pass.Consume(gpu.Queried, r.Instances)
	}
}

// Read binds a readonly buffer.
func (b Binder) Read(binding int, name string, of graph.Buffer) { at(b, binding, name, of).Read(of) }

// StoreBuffer binds a writeonly buffer.
func (b Binder) StoreBuffer(binding int, name string, of *graph.Buffer) {
	*of = at(b, binding, name, *of).StoreBuffer(*of, false)
}

// ModifyBuffer binds a buffer that is read and written.
func (b Binder) ModifyBuffer(binding int, name string, of *graph.Buffer) {
	*of = at(b, binding, name, *of).StoreBuffer(*of, true)
}

// Push has a function give a pass's push constants in each frame. With nil, its record pushes them.
func Push[T any](b Binder, constants func() T) {
	if constants != nil {
		value := new(T)
		b.OnUpdate(func() { *value = constants() })
		b.pass.Push(gpu.BytesOf(value))
	}
}
