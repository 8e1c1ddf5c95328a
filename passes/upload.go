package passes

import (
	"math"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// inputs are the buffers that a frame starts with.
type inputs struct {
	constants, lights, shadowViews, capsules, decals    graph.Buffer
	viewpoints, sunMaps, parts, moves, deformJobs, pose graph.Buffer
	swayJobs, fogVolumes                                graph.Buffer
	fluids                                              fluidInputs
	// These are the scene's own, once moved and deformed.
	instances, positions, attributes graph.Buffer
	// These start as zeros.
	tileCounts, tally, visibility, byTiles, bounceMaps graph.Buffer
	counts                                             [spirv.Stages]graph.Buffer
	// The coarsest levels of pyramid start as ones, and states as the last frame left it.
	pyramid, states graph.Buffer
	// exposure is for this frame to write, and lastExposure is what the last one wrote.
	exposure, lastExposure graph.Buffer
}

// upload copies what the CPU prepared to the device's own memory.
func (f *frame) upload() (in inputs) {
	g := &f.graph
	f.lights.reserve(f.lightCapacity())
	f.capsules, f.visibleDecals = make([]spirv.Capsule, 0, spirv.MaxCapsules), make([]spirv.Decal, 0, spirv.MaxDecals)
	p := g.Transfer("upload", graph.Main)
	in.constants = p.CopyTo(g.Buffer("Constants", gpu.SizeOf[spirv.Frame](1), graph.Transient))
	in.viewpoints = p.CopyTo(g.Buffer("Viewpoints", gpu.SizeOf[spirv.CullView](1+f.mapCount()), graph.Transient))
	in.sunMaps = p.CopyTo(g.Import("SunMaps", &f.workspace.sunMaps))
	in.parts = p.CopyTo(g.Import("Parts", &f.world.Submeshes))
	in.moves = p.CopyTo(g.Import("Moves", &f.world.Moves))
	in.deformJobs = p.CopyTo(g.Import("DeformJobs", &f.world.DeformJobs))
	in.swayJobs = p.CopyTo(g.Import("SwayJobs", &f.world.SwayJobs))
	in.lights = p.CopyTo(g.Buffer("Lights", gpu.SizeOf[spirv.Light](f.lightCapacity()), graph.Transient))
	in.shadowViews = p.CopyTo(g.Buffer("ShadowViews", gpu.SizeOf[spirv.ShadowView](f.mapCount()), graph.Transient))
	in.pose = p.CopyTo(g.Import("Pose", &f.world.Poses))
	in.capsules = p.CopyTo(g.Buffer("Capsules", gpu.SizeOf[spirv.Capsule](spirv.MaxCapsules), graph.Transient))
	in.decals = p.CopyTo(g.Buffer("Decals", gpu.SizeOf[spirv.Decal](spirv.MaxDecals), graph.Transient))
	in.fogVolumes = p.CopyTo(g.Buffer("FogVolumes", gpu.SizeOf[spirv.FogVolume](spirv.MaxFogVolumes), graph.Transient))
	clearCounts := f.clearCounts(p, &in)
	uploadFluids := f.uploadFluids(p, &in.fluids)
	in.lastExposure, in.exposure = g.BufferHistory("Exposure", gpu.SizeOf[spirv.Exposure](1))
	p.Record(func(c *graph.Context) {
		c.Write(c.Buffer(in.constants), 0, gpu.BytesOf(&f.constants))
		c.Write(c.Buffer(in.viewpoints), 0, gpu.Bytes(f.viewpoints))
		c.Write(c.Buffer(in.sunMaps), 0, gpu.Bytes(f.atlas.sunMaps))
		f.world.Upload(c.Commands)
		c.Write(c.Buffer(in.lights), 0, gpu.Bytes(f.lights.packed))
		c.Write(c.Buffer(in.shadowViews), 0, gpu.Bytes(f.atlas.views))
		c.Write(c.Buffer(in.capsules), 0, gpu.Bytes(f.capsules))
		c.Write(c.Buffer(in.decals), 0, gpu.Bytes(f.visibleDecals))
		c.Write(c.Buffer(in.fogVolumes), 0, gpu.Bytes(f.fogVolumes.packed))
		clearCounts(c)
		uploadFluids(c)
	})
	return in
}

// clearCounts adds to a pass what culling and tiles count in, and returns the function that empties it.
func (f *frame) clearCounts(p *graph.Pass, in *inputs) func(*graph.Context) {
	g := &f.graph
	in.states = g.Import("States", &f.world.States)
	in.tileCounts = p.CopyTo(g.Buffer("TileCounts", gpu.SizeOf[spirv.TileCount](spirv.Classes), graph.Transient))
	in.tally = p.CopyTo(g.Import("Tally", &f.workspace.tally))
	in.bounceMaps = p.CopyTo(g.Buffer("BounceMaps", gpu.SizeOf[[3]uint32](spirv.MaxFlashlights*spirv.BounceSize*spirv.BounceSize), graph.Transient))
	for stage := range in.counts {
		if f.hasStage(stage) {
			in.counts[stage] = p.CopyTo(g.Import("Counts"+stageNames[stage], &f.workspace.stages[stage].counts))
		}
	}
	if f.hasStage(spirv.StageLate) {
		in.pyramid = p.CopyTo(g.Buffer("DepthPyramid", f.pyramidBytes(spirv.PyramidBase), graph.Transient))
	}
	if f.inCompute() {
		in.visibility = p.CopyTo(g.Buffer("Visibility", gpu.SizeOf[uint64](f.sceneSize.Width*f.sceneSize.Height), graph.Transient))
		in.byTiles = p.CopyTo(g.Import("BinTiles", &f.workspace.byTiles))
	}
	return func(c *graph.Context) {
		c.Fill(c.Buffer(in.tileCounts), 0)
		c.FillPart(c.Buffer(in.tally), 0, f.tallyBytes(), 0)
		if f.constants.FlashlightCount > 0 {
			c.Fill(c.Buffer(in.bounceMaps), 0)
		}
		for stage, counts := range in.counts {
			if f.hasStage(stage) {
				c.FillPart(c.Buffer(counts), 0, f.countBytes(stage, f.viewsIn(stage)), 0)
			}
		}
		if f.hasStage(spirv.StageLate) {
			c.FillPart(c.Buffer(in.pyramid), 0, f.pyramidBytes(spirv.PyramidTile+1), math.MaxUint32)
		}
		if f.inCompute() {
			c.FillPart(c.Buffer(in.visibility), 0, gpu.SizeOf[uint64](c.InUse(f.sceneSize).Dx()*f.sceneSize.Height), 0)
			c.FillPart(c.Buffer(in.byTiles), 0, f.binTilesOffset(f.world.BatchSlots), 0)
		}
	}
}
