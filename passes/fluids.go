package passes

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

const everyKind = spirv.FluidPermutations - 1

// mixShaders has a pipeline for each mix that a fluid in view could have made. They are too many
// to compile for every scene. Until one is ready, the shader for every kind draws the same pixels.
type mixShaders struct {
	started, ready [spirv.FluidPermutations]*gpu.Pipeline
	any            *gpu.Pipeline
}

func (f *frame) seesFluids() bool { return f.constants.Fluids > 0 }

// mayShow reports whether a tile can have a mix in this frame.
func (f *frame) mayShow(mix int) bool {
	if !f.Settings.TileClasses {
		return mix == everyKind
	}
	return mix != 0 && mix&^int(f.workspace.pools.kinds) == 0
}

func (f *frame) mixShader(mix int) gpu.PipelineDesc {
	return gpu.PipelineDesc{Name: "fluids", Compute: spirv.Fluids, Constants: gpu.Constants{flag(f.inCompute()), uint32(mix)}}
}

func (f *frame) compileMixes() error {
	m := &f.mixShaders
	for mix := 0; f.seesFluids() && mix < everyKind; mix++ {
		if !f.mayShow(mix) || m.ready[mix] != nil {
			continue
		}
		if m.started[mix] == nil {
			m.started[mix] = f.device.StartPipeline(f.mixShader(mix))
		}
		select {
		case <-m.started[mix].Done():
			if err := m.started[mix].Wait(); err != nil {
				return err
			}
			m.ready[mix] = m.started[mix]
		default:
			f.counts.AwaitingShaders++
		}
	}
	return nil
}

// fluids draws them into the G-buffer, with a shader for just the kinds in each tile. It also
// returns each tile's mix.
func (f *frame) fluids(s surfaces) (_ surfaces, mixes graph.Buffer) {
	if !f.Settings.Fluids {
		return s, mixes
	}
	in := &f.inputs.fluids
	p := f.compute("fluids-classify", spirv.FluidsClassify, graph.Main, flag(f.inCompute()))
	p.Over(f.sceneSize)
	onlyIf(p, f.sceneSize, f.seesFluids)
	p.Read(in.planes, in.cells)
	p.Sample(s.depth)
	mixes = p.CreateBuffer("FluidMixes", gpu.SizeOf[uint32](f.tileCount()))
	counts, lists := p.ModifyBuffer(in.counts), p.CreateBuffer("MixLists", gpu.SizeOf[uint32](spirv.FluidPermutations*f.tileCount()))
	// Compute cannot write D32, so there the fluids' depth goes through an image of its own.
	own := f.sceneSize
	if f.inCompute() {
		own = graph.Size{Width: 1, Height: 1}
	}
	depth := p.Create("FluidDepth", gpu.R32F, own)

	p = f.compute("fluids", spirv.Fluids, graph.Main, flag(f.inCompute()), everyKind)
	f.mixShaders.any = f.pipeline(f.mixShader(everyKind))
	p.Read(in.planes, in.cells, in.particles, f.inputs.lastExposure, counts, lists)
	p.Consume(gpu.Indirect, counts)
	s.color, s.a, s.b, s.c, s.f = p.Modify(s.color), p.Modify(s.a), p.Modify(s.b), p.Modify(s.c), p.Modify(s.f)
	p.Record(func(c *graph.Context) {
		for mix := 0; f.seesFluids() && mix < spirv.FluidPermutations; mix++ {
			if f.mayShow(mix) {
				c.Use(cmp.Or(f.mixShaders.ready[mix], f.mixShaders.any))
				c.Push(gpu.BytesOf(&[1]uint32{uint32(mix)}))
				c.DispatchIndirect(c.Buffer(counts), gpu.SizeOf[spirv.TileCount](mix))
				c.Disjoint()
			}
		}
	})
	if f.inCompute() {
		s.depth = p.Modify(s.depth)
		bindFixed(p, f.world.White())
	} else {
		depth = p.Modify(depth)
		p.Sample(s.depth)
		s.depth = f.mergeDepth(s.depth, depth)
	}
	return s, mixes
}

// mergeDepth draws the fluids' depth into a D32 image, wherever it is nearer.
func (f *frame) mergeDepth(scene, fluids graph.Image) graph.Image {
	p := f.graph.Raster("fluids-depth")
	p.Sample(fluids)
	pipeline := f.pipeline(gpu.PipelineDesc{Name: "fluids-depth", Vertex: spirv.ScreenVert, Fragment: spirv.FluidsDepthFrag, Targets: gpu.Targets{Depth: gbufferFormats.Depth}})
	p.Record(func(c *graph.Context) {
		if f.seesFluids() {
			c.BeginRaster(c.InUse(f.sceneSize), c.Targets)
			c.Use(pipeline)
			c.Draw(3)
			c.EndRaster()
		}
	})
	return p.Draw(scene, gpu.Keep)
}
