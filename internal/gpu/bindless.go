package gpu

import (
	"fmt"
	"sync"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// The bindless set, as shaders/textures.glsl declares it. Set 0 is each pass's own.
const (
	bindlessSet                   = 1
	imageBinding, samplerBinding  = 0, 1
	MaxTextures, maxTableSamplers = 1 << 16, 960
)

// bindless is the one descriptor set in which every shader can find any texture.
type bindless struct {
	layout vk.DescriptorSetLayout
	pool   vk.DescriptorPool
	set    vk.DescriptorSet

	sync.Mutex
	images   uint32 // The indices that have ever been taken. 0 is never one.
	free     []uint32
	samplers map[Sampler]uint32
}

func (d *Device) createBindlessSet() (err error) {
	a, t := d.scratch(), &d.bindless
	const flags = vk.DescriptorBindingPartiallyBoundBit | vk.DescriptorBindingUpdateAfterBindBit | vk.DescriptorBindingUpdateUnusedWhilePendingBit
	const stages = vk.ShaderStageComputeBit | vk.ShaderStageFragmentBit
	t.layout, err = create(d.vk.CreateDescriptorSetLayout, d.device, vk.New(a, vk.DescriptorSetLayoutCreateInfo{
		PNext: vk.Next(a, vk.DescriptorSetLayoutBindingFlagsCreateInfo{BindingCount: 2, PBindingFlags: vk.Plain(a, flags, flags)}),
		Flags: vk.DescriptorSetLayoutCreateUpdateAfterBindPoolBit, BindingCount: 2, PBindings: vk.Plain(a,
			vk.DescriptorSetLayoutBinding{Binding: imageBinding, DescriptorType: vk.DescriptorTypeSampledImage, DescriptorCount: MaxTextures, StageFlags: stages},
			vk.DescriptorSetLayoutBinding{Binding: samplerBinding, DescriptorType: vk.DescriptorTypeSampler, DescriptorCount: maxTableSamplers, StageFlags: stages},
		),
	}), "the textures' bindings")
	if err != nil || d.compileOnly {
		return err
	}
	t.pool, err = create(d.vk.CreateDescriptorPool, d.device, vk.New(a, vk.DescriptorPoolCreateInfo{
		Flags: vk.DescriptorPoolCreateUpdateAfterBindBit, MaxSets: 1, PoolSizeCount: 2, PPoolSizes: vk.Plain(a,
			vk.DescriptorPoolSize{Type: vk.DescriptorTypeSampledImage, DescriptorCount: MaxTextures},
			vk.DescriptorPoolSize{Type: vk.DescriptorTypeSampler, DescriptorCount: maxTableSamplers},
		),
	}), "the textures' descriptors")
	if err != nil {
		return err
	}
	info := vk.New(a, vk.DescriptorSetAllocateInfo{DescriptorPool: t.pool, DescriptorSetCount: 1, PSetLayouts: vk.Plain(a, t.layout)})
	t.set, err = create(d.vk.AllocateDescriptorSets, d.device, info, "the textures' descriptors")
	t.samplers = map[Sampler]uint32{}
	return err
}

// TextureIndex returns the number by which shaders read a 2D texture or a cube through a sampler, for as long
// as the texture lasts. It has the image in its low 16 bits and the sampler above, and is never 0.
func (d *Device) TextureIndex(m *Image, desc SamplerDesc) (uint32, error) {
	sampler, err := d.Sampler(desc)
	if err != nil {
		return 0, err
	}
	t := &d.bindless
	t.Lock()
	defer t.Unlock()
	if m.index == 0 {
		if last := len(t.free) - 1; last >= 0 {
			m.index, t.free = t.free[last], t.free[:last]
		} else if t.images++; t.images < MaxTextures {
			m.index = t.images
		} else {
			return 0, fmt.Errorf("%s is past the limit of %d textures on a device; have materials share their images", m.Name, MaxTextures-1)
		}
		d.writeDescriptor(imageBinding, m.index, vk.DescriptorTypeSampledImage, vk.DescriptorImageInfo{ImageView: m.view, ImageLayout: Sampled.Layout()})
	}
	if _, known := t.samplers[sampler]; !known {
		if len(t.samplers) == maxTableSamplers {
			return 0, fmt.Errorf("%s is past the limit of %d different samplers on a device", m.Name, maxTableSamplers)
		}
		t.samplers[sampler] = uint32(len(t.samplers))
		d.writeDescriptor(samplerBinding, t.samplers[sampler], vk.DescriptorTypeSampler, vk.DescriptorImageInfo{Sampler: sampler.handle})
	}
	return t.samplers[sampler]<<16 | m.index, nil
}

func (d *Device) writeDescriptor(binding, index uint32, kind vk.DescriptorType, info vk.DescriptorImageInfo) {
	a := d.scratch()
	d.vk.UpdateDescriptorSets(d.device, 1, vk.New(a, vk.WriteDescriptorSet{
		DstSet: d.bindless.set, DstBinding: binding, DstArrayElement: index, DescriptorCount: 1, DescriptorType: kind, PImageInfo: vk.Plain(a, info),
	}), 0, nil)
}

func (t *bindless) release(index uint32) {
	if index != 0 {
		t.Lock()
		defer t.Unlock()
		t.free = append(t.free, index)
	}
}
