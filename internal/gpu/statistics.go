package gpu

import (
	"unsafe"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// ShaderStatistics are a compiler's figures for one stage of a pipeline, by the driver's names for them.
type ShaderStatistics struct {
	Stage  string
	Counts map[string]uint64
}

// Pipelines returns all that have been started.
func (d *Device) Pipelines() map[PipelineDesc]*Pipeline {
	d.tables.Lock()
	defer d.tables.Unlock()
	all := map[PipelineDesc]*Pipeline{}
	for desc, p := range d.pipelines {
		desc.Name = p.name
		all[desc] = p
	}
	return all
}

// Statistics returns those of a compiled pipeline. It needs [Options.CompileOnly].
func (d *Device) Statistics(p *Pipeline) (all []ShaderStatistics, err error) {
	const most = 64
	a := d.scratch()
	count, stages := vk.Plain[uint32](a, most), vk.New(a, make([]vk.PipelineExecutablePropertiesKHR, most)...)
	if err := check(d.vk.GetPipelineExecutablePropertiesKHR(d.device, vk.New(a, vk.PipelineInfoKHR{Pipeline: p.handle}), count, stages), "listing shaders"); err != nil {
		return nil, err
	}
	for i, stage := range unsafe.Slice(stages, *count) {
		count, figures := vk.Plain[uint32](a, most), vk.New(a, make([]vk.PipelineExecutableStatisticKHR, most)...)
		info := vk.New(a, vk.PipelineExecutableInfoKHR{Pipeline: p.handle, ExecutableIndex: uint32(i)})
		if err := check(d.vk.GetPipelineExecutableStatisticsKHR(d.device, info, count, figures), "reading statistics"); err != nil {
			return nil, err
		}
		s := ShaderStatistics{vk.GoString(stage.Name[:]), map[string]uint64{}}
		for _, f := range unsafe.Slice(figures, *count) {
			if f.Format == vk.PipelineExecutableStatisticFormatUint64KHR {
				s.Counts[vk.GoString(f.Name[:])] = f.Value[0]
			}
		}
		all = append(all, s)
	}
	return all, nil
}
