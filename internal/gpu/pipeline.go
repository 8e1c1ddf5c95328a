package gpu

import (
	"cmp"
	"fmt"
	"time"
	"unsafe"

	"github.com/keel/keel/internal/base/spirvreflect"
	"github.com/keel/keel/internal/gpu/internal/vk"
)

// MaxColorTargets is the number of colour images that a raster pass may draw to.
const MaxColorTargets = 7

// maxPushBytes is what Vulkan guarantees. Every pipeline has room for all of it.
const maxPushBytes = 128

// PipelineDesc describes a compute pipeline or a raster one. Shaders are SPIR-V.
type PipelineDesc struct {
	Name                      string
	Compute, Vertex, Fragment string
	Constants                 Constants

	Targets
	// DepthOnly leaves the colour targets alone.
	DepthOnly bool
	// Blends lays premultiplied colour over what the targets hold, and leaves depth as it is.
	Blends bool
	// DepthClamp keeps triangles that pass the near or the far plane.
	DepthClamp bool
	// SlopeBias moves a triangle away by this many times the depth that it spans in a pixel.
	SlopeBias float32
}

// Constants are specialisation constants, by ID.
type Constants [12]uint32

// Targets are the formats that a raster pass draws to. The depth test is for reversed Z.
type Targets struct {
	Colors [MaxColorTargets]Format
	Depth  Format
}

// Pipeline is a compiled set of shaders. The device owns it.
type Pipeline struct {
	Interface
	name      string
	handle    vk.Pipeline
	layout    vk.PipelineLayout
	setLayout vk.DescriptorSetLayout
	point     vk.PipelineBindPoint
	stages    vk.ShaderStageFlags
	bound     uint64 // A bit for each binding that it has.

	compiled chan struct{}
	err      error
	deferred *deferral
}

// unnamed is what tells pipelines apart.
func (desc PipelineDesc) unnamed() PipelineDesc {
	desc.Name = ""
	return desc
}

// Pipeline returns the device's one pipeline that fits desc, and compiles it the first time. It keeps the name that it has then.
func (d *Device) Pipeline(desc PipelineDesc) (*Pipeline, error) {
	p := d.StartPipeline(desc)
	if err := p.Wait(); err != nil {
		return nil, err
	}
	return p, nil
}

// StartPipeline is Pipeline without the wait, so that many can compile at once. The result may
// be used only after [Pipeline.Wait].
func (d *Device) StartPipeline(desc PipelineDesc) *Pipeline {
	d.requests.Add(1)
	d.tables.Lock()
	defer d.tables.Unlock()
	if p, ok := d.pipelines[desc.unnamed()]; ok {
		return p
	}
	p := &Pipeline{point: vk.PipelineBindPointGraphics, compiled: make(chan struct{}), name: desc.Name}
	d.pipelines[desc.unnamed()] = p
	d.compilations.Add(1)
	d.background.Go(func() { (&Device{core: d.core}).finish(p, &desc) })
	return p
}

// Wait returns once the pipeline is compiled, or has failed to be.
func (p *Pipeline) Wait() error {
	<-p.compiled
	return p.err
}

// Done is closed once Wait would not block.
func (p *Pipeline) Done() <-chan struct{} { return p.compiled }

// finish compiles a pipeline, on a handle of its own.
func (d *Device) finish(p *Pipeline, desc *PipelineDesc) {
	defer close(p.compiled)
	defer d.arena.Free()
	d.compilers <- struct{}{}
	start := time.Now()
	err := d.describe(p, desc)
	if err == nil && d.Defers() {
		p.deferred = &deferral{desc: *desc}
	} else if err == nil {
		err = d.compile(p, desc)
	}
	<-d.compilers
	if d.compiled != nil {
		d.compiled(desc.Name, start)
	}
	if err == nil {
		d.Log.Debug("pipeline compiled", "name", desc.Name, "took", time.Since(start))
		d.allocations.Add(1)
		return
	}
	p.err = fmt.Errorf("shader %s: %w", desc.Name, err)
	d.destroyPipeline(p)
	d.tables.Lock()
	defer d.tables.Unlock()
	delete(d.pipelines, desc.unnamed()) // There may be memory for it another time.
}

// shaders yields the stages that have one, and their code.
func (desc *PipelineDesc) shaders(yield func(vk.ShaderStageFlags, string) bool) {
	stages := [...]vk.ShaderStageFlags{vk.ShaderStageComputeBit, vk.ShaderStageVertexBit, vk.ShaderStageFragmentBit}
	for i, code := range [...]string{desc.Compute, desc.Vertex, desc.Fragment} {
		if code != "" && !yield(stages[i], code) {
			return
		}
	}
}

// describe gives a pipeline all but its compiled shaders.
func (d *Device) describe(p *Pipeline, desc *PipelineDesc) error {
	for stage, code := range desc.shaders {
		if err := p.read(code); err != nil {
			return err
		}
		p.stages |= stage
	}
	if desc.Compute != "" {
		p.point = vk.PipelineBindPointCompute
	}
	if err := cmp.Or(d.checkInterface(&p.Interface), d.checkTargets(desc)); err != nil {
		return err
	}
	return d.createLayout(d.scratch(), p)
}

func (d *Device) compile(p *Pipeline, desc *PipelineDesc) error {
	a := d.scratch()
	var stages []vk.PipelineShaderStageCreateInfo
	var modules []vk.ShaderModule
	defer func() {
		for _, module := range modules {
			d.vk.DestroyShaderModule(d.device, module)
		}
	}()
	for stage, code := range desc.shaders {
		if p.RayQueries && !d.rayQueries {
			code = spirvreflect.WithoutRayQueries(code)
		}
		info := vk.ShaderModuleCreateInfo{CodeSize: uintptr(len(code)), PCode: (*uint32)(unsafe.Pointer(a.String(code)))}
		module, err := create(d.vk.CreateShaderModule, d.device, vk.New(a, info), "module")
		if err != nil {
			return err
		}
		modules = append(modules, module)
		stages = append(stages, vk.PipelineShaderStageCreateInfo{
			Stage: stage, Module: module, PName: a.String("main"), PSpecializationInfo: d.specialization(a, p, desc.Constants),
		})
	}
	var result vk.Result
	var flags vk.PipelineCreateFlags
	if d.compileOnly {
		flags = vk.PipelineCreateCaptureStatisticsBitKHR
	}
	handle := vk.Plain(a, vk.Pipeline(0))
	if desc.Compute != "" {
		info := vk.New(a, vk.ComputePipelineCreateInfo{Flags: flags, Stage: *vk.New(a, stages[0]), Layout: p.layout})
		result = d.vk.CreateComputePipelines(d.device, d.cache.handle, 1, info, handle)
	} else {
		info := rasterState(a, desc)
		info.Flags, info.StageCount, info.PStages, info.Layout = flags, uint32(len(stages)), vk.New(a, stages...), p.layout
		result = d.vk.CreateGraphicsPipelines(d.device, d.cache.handle, 1, info, handle)
	}
	if p.handle = *handle; p.handle != 0 {
		d.name(vk.ObjectTypePipeline, uint64(p.handle), desc.Name)
	}
	return check(result, "compiling")
}

func (d *Device) specialization(a *vk.Arena, p *Pipeline, own Constants) *vk.SpecializationInfo {
	constants, ids := own[:], make([]uint32, len(own))
	for i := range ids {
		ids[i] = uint32(i)
	}
	if p.Bindless && !d.filtersAnisotropically() {
		constants, ids = append(constants, 1), append(ids, filterByHand)
	}
	if p.RayQueries && d.rayQueries {
		constants, ids = append(constants, 1), append(ids, useRayQueries)
	}
	entries := vk.Make[vk.SpecializationMapEntry](a, len(constants))
	for i, id := range ids {
		entries[i] = vk.SpecializationMapEntry{ConstantID: id, Offset: uint32(4 * i), Size: 4}
	}
	return vk.Plain(a, vk.SpecializationInfo{
		MapEntryCount: uint32(len(entries)), PMapEntries: &entries[0],
		DataSize: uintptr(4 * len(constants)), PData: unsafe.Pointer(vk.Plain(a, constants...)),
	})
}

func (d *Device) createLayout(a *vk.Arena, p *Pipeline) (err error) {
	var bindings []vk.DescriptorSetLayoutBinding
	for i, kind := range p.Bindings {
		if kind != Unbound {
			p.bound |= 1 << i
			bindings = append(bindings, vk.DescriptorSetLayoutBinding{
				Binding: uint32(i), DescriptorType: descriptorTypes[kind], DescriptorCount: 1, StageFlags: p.stages,
			})
		}
	}
	p.setLayout, err = create(d.vk.CreateDescriptorSetLayout, d.device, vk.New(a, vk.DescriptorSetLayoutCreateInfo{
		Flags: vk.DescriptorSetLayoutCreatePushDescriptorBitKHR, BindingCount: uint32(len(bindings)), PBindings: vk.Plain(a, bindings...),
	}), "bindings")
	if err != nil {
		return err
	}
	sets := []vk.DescriptorSetLayout{p.setLayout}
	if p.Bindless {
		sets = append(sets, d.bindless.layout)
	}
	p.layout, err = create(d.vk.CreatePipelineLayout, d.device, vk.New(a, vk.PipelineLayoutCreateInfo{
		SetLayoutCount: uint32(len(sets)), PSetLayouts: vk.Plain(a, sets...),
		PushConstantRangeCount: 1, PPushConstantRanges: vk.Plain(a, vk.PushConstantRange{StageFlags: p.stages, Size: maxPushBytes}),
	}), "layout")
	return err
}

func (d *Device) destroyPipeline(p *Pipeline) {
	d.vk.DestroyPipeline(d.device, p.handle)
	d.vk.DestroyPipelineLayout(d.device, p.layout)
	d.vk.DestroyDescriptorSetLayout(d.device, p.setLayout)
}
