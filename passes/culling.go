package passes

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/settings"
)

// workspace is the buffers whose size follows the scene's. Every frame of a renderer uses the same.
type workspace struct {
	stages                  [spirv.Stages]struct{ counts, wanted, draws *gpu.Buffer }
	tally, sunMaps, byTiles *gpu.Buffer
	swarm                   swarm
	pools                   pools
}

func (w *workspace) retire(device *gpu.Device) {
	buffers := append(w.swarm.buffers(), w.tally, w.sunMaps, w.byTiles, w.pools.planeBuffer, w.pools.cells, w.pools.particles)
	for _, s := range w.stages {
		buffers = append(buffers, s.counts, s.wanted, s.draws)
	}
	for _, b := range buffers {
		device.Retire(b)
	}
	*w = workspace{}
}

// culled is what one stage is to draw: queues of clusters for the compute rasteriser, or else
// indirect draws, and the counts of either.
type culled struct {
	stage        int
	counts, work graph.Buffer
}

var stageNames = [spirv.Stages]string{spirv.StageEarly: "", spirv.StageLate: "-late", spirv.StageShadows: "-shadows"}

// inCompute reports whether what the camera sees is rasterised by compute shaders.
func (f *frame) inCompute() bool { return f.Settings.Geometry != settings.RasterGeometry }

// queued reports whether a stage is.
func (f *frame) queued(stage int) bool {
	return f.Settings.Geometry == settings.ComputeGeometry || f.inCompute() && stage != spirv.StageShadows
}

func (f *frame) hasStage(stage int) bool {
	return stage == spirv.StageEarly || stage == spirv.StageLate && f.Settings.OcclusionCulling || stage == spirv.StageShadows && f.Settings.Shadows
}

// viewsIn returns the number of viewpoints that a stage draws from in this frame.
func (f *frame) viewsIn(stage int) int {
	if stage == spirv.StageShadows {
		return len(f.atlas.due)
	}
	return 1
}

func (f *frame) jobGroups() int { return f.world.GroupSlots / spirv.BlockGroups }

// countBytes is the part of a stage's counts that so many viewpoints use.
func (f *frame) countBytes(stage, views int) int {
	if f.queued(stage) {
		return gpu.SizeOf[spirv.RasterBin](len(f.world.RasterBins))
	}
	return gpu.SizeOf[uint32](views * (f.jobGroups() + f.world.BatchSlots))
}

// workBytes is the most work that one viewpoint can make.
func (f *frame) workBytes(stage int) int {
	if f.queued(stage) {
		return gpu.SizeOf[[2]uint32](f.world.Clusters)
	}
	return f.world.GroupSlots * gpu.DrawBytes
}

// reserveWorkspace makes room for all that could be seen, so that no later view has to.
func (f *frame) reserveWorkspace() (err error) {
	const storage = gpu.StorageRead | gpu.StorageWrite
	d, w := f.device, f.workspace
	for stage := range w.stages {
		if !f.hasStage(stage) {
			continue
		}
		s, views := &w.stages[stage], 1
		if stage == spirv.StageShadows {
			views = f.atlas.possible
		}
		wanted, draws := f.workBytes(stage), 0
		if !f.queued(stage) {
			wanted, draws = gpu.SizeOf[uint32](f.world.GroupSlots), wanted
		}
		err = cmp.Or(err,
			d.Reserve(&s.counts, "the counts of the scene's draws", storage|gpu.Indirect, f.countBytes(stage, views)),
			d.Reserve(&s.wanted, "the scene's visible clusters", storage, views*wanted),
			d.Reserve(&s.draws, "the scene's draws", storage|gpu.Indirect, views*draws))
	}
	return cmp.Or(err,
		d.Reserve(&w.tally, "the tally", storage|gpu.CopySource, f.tallyBytes()),
		d.Reserve(&w.sunMaps, "the casters' maps", gpu.StorageRead, gpu.SizeOf[uint32](f.world.CasterSlots)),
		d.Reserve(&w.byTiles, "the bins' tiles", storage|gpu.Indirect, f.binTilesOffset(f.world.BatchSlots)))
}

// prepareViewpoint begins the frame's viewpoints with the camera's.
func (f *frame) prepareViewpoint(afresh bool) {
	c := &f.constants
	v := spirv.CullView{
		WorldToClip: c.WorldToClip, Eye: f.eye.position.Vec4(1), Size: c.SceneSize,
		LODScale: f.sharpness(2 * mgl32.Abs(c.Unproject[1]) / float32(f.Height)),
		Flags:    flag(f.Settings.OcclusionCulling)*spirv.CullOccludes | flag(afresh)*spirv.CullResetHistory | flag(f.Unculled)*spirv.CullNothing,
	}
	if c.Far != 0 {
		v.Eye = c.ViewToWorld.Col(2)
	}
	c.Tick, f.viewpoints = f.world.Tick, append(f.viewpoints[:0], v)
}

// sharpness is that of a viewpoint whose pixels are so many metres wide, at a distance of 1.
func (f *frame) sharpness(pixel float32) float32 {
	if f.Settings.DetailError == 0 {
		return 0
	}
	return 1 / (pixel * f.Settings.DetailError)
}

// cull lists the clusters that a stage draws, each at its level of detail. Only the late stage has a pyramid.
func (f *frame) cull(stage int, queue gpu.Queue, pyramid graph.Buffer) culled {
	in, buffers, name := &f.inputs, &f.workspace.stages[stage], stageNames[stage]
	everyJob := func(c *graph.Context) { c.Dispatch(f.world.GroupSlots, f.viewsIn(stage)) }

	p := f.compute("cull"+name, spirv.Cull, queue, uint32(stage), flag(f.queued(stage)))
	p.Record(everyJob)
	p.Read(in.viewpoints)
	f.bindClusters(p)
	bindFixed(p, &f.world.BatchTable)
	p.Read(in.sunMaps)
	result := culled{stage, p.ModifyBuffer(in.counts[stage]), p.WriteBuffer(f.graph.Import("Wanted"+name, &buffers.wanted))}
	if stage == spirv.StageShadows {
		p.CreateBuffer("NoStates", 16)
		p.CreateBuffer("NoTally", 16)
	} else {
		in.states, in.tally = p.ModifyBuffer(in.states), p.ModifyBuffer(in.tally)
	}
	if stage == spirv.StageLate {
		p.Read(pyramid)
	} else {
		bindFixed(p, &f.world.BatchTable)
	}
	if f.queued(stage) {
		return result
	}

	p = f.compute("draws"+name, spirv.Draws, queue)
	p.Record(func(c *graph.Context) {
		c.Push(gpu.BytesOf(&[1]uint32{uint32(f.world.BatchSlots)}))
		everyJob(c)
	})
	p.Read(in.viewpoints)
	f.bindClusters(p)
	bindFixed(p, &f.world.BatchTable)
	result.counts = p.ModifyBuffer(result.counts)
	p.Read(result.work)
	result.work = p.WriteBuffer(f.graph.Import("Draws"+name, &buffers.draws))
	return result
}

// pyramidBytes is the size of the pyramid's levels from its top down to the given one.
func (f *frame) pyramidBytes(finest int) (bytes int) {
	for level := finest; level <= spirv.PyramidTop; level++ {
		size := f.sceneSize.Divided(1 << level)
		bytes += gpu.SizeOf[float32](size.Width * size.Height)
	}
	return bytes
}

// pyramid reduces depth, which bind gives to its shader.
func (f *frame) pyramid(shader string, bind func(*graph.Pass)) graph.Buffer {
	p := f.compute("depth-pyramid", shader, graph.Main)
	p.Over(f.sceneSize.Divided(1 << spirv.PyramidBase))
	bind(p)
	return p.ModifyBuffer(f.inputs.pyramid)
}

// outlines draws the boxes of what occlusion culled.
func (f *frame) outlines() graph.Image {
	if f.View != spirv.ViewOccluded {
		return graph.Image{}
	}
	p := f.graph.Transfer("outlines-clear", graph.Main)
	empty := p.ClearTo(f.graph.Image("Outlines", gpu.R8, f.sceneSize, graph.Transient))
	p.Record(func(c *graph.Context) { c.Clear(c.Image(empty), 0) })

	p = f.compute("outlines", spirv.Occluded, graph.Main)
	p.Record(func(c *graph.Context) { c.Dispatch(f.world.GroupSlots, 1) })
	p.Read(f.inputs.states)
	f.bindGeometry(p)
	return p.Modify(empty)
}
