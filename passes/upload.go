package passes

import (
	"unsafe"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
)

// inputs are the buffers that a frame starts with.
type inputs struct {
	constants, instances, pose, lights, shadowViews, capsules, decals graph.Buffer
	// positions and attributes are the scene's vertices, once deformed.
	positions, attributes graph.Buffer
	// tileCounts holds zeros.
	tileCounts graph.Buffer
	// exposure is for this frame to write, and lastExposure is what the last one wrote.
	exposure, lastExposure graph.Buffer
}

func sizeOf[T any](count int) int {
	var zero T
	return count * int(unsafe.Sizeof(zero))
}

// upload copies what the CPU prepared to the device's own memory.
func (f *frame) upload() (in inputs) {
	g := &f.graph
	f.lights.reserve(f.lightCapacity())
	f.capsules, f.visibleDecals = make([]spirv.Capsule, 0, spirv.MaxCapsules), make([]spirv.Decal, 0, spirv.MaxDecals)
	p := g.Transfer("upload", graph.Main)
	in.constants = p.CopyTo(g.Buffer("Constants", sizeOf[spirv.Frame](1), graph.Transient))
	in.instances = p.CopyTo(g.Import("Instances", &f.world.Instances))
	in.lights = p.CopyTo(g.Buffer("Lights", sizeOf[spirv.Light](f.lightCapacity()), graph.Transient))
	in.shadowViews = p.CopyTo(g.Buffer("ShadowViews", sizeOf[spirv.ShadowView](f.firstInset()+f.Settings.InsetShadows), graph.Transient))
	in.pose = p.CopyTo(g.Import("Pose", &f.world.Pose))
	in.capsules = p.CopyTo(g.Buffer("Capsules", sizeOf[spirv.Capsule](spirv.MaxCapsules), graph.Transient))
	in.decals = p.CopyTo(g.Buffer("Decals", sizeOf[spirv.Decal](spirv.MaxDecals), graph.Transient))
	in.tileCounts = p.CopyTo(g.Buffer("TileCounts", sizeOf[spirv.TileCount](spirv.Classes), graph.Transient))
	in.lastExposure, in.exposure = g.BufferHistory("Exposure", sizeOf[spirv.Exposure](1))
	p.Record(func(c *graph.Context) {
		c.Write(c.Buffer(in.constants), 0, gpu.BytesOf(&f.constants))
		f.world.SendInstances(c.Commands)
		c.Write(c.Buffer(in.lights), 0, gpu.Bytes(f.lights.packed))
		c.Write(c.Buffer(in.shadowViews), 0, gpu.Bytes(f.atlas.views))
		f.world.SendPose(c.Commands)
		c.Write(c.Buffer(in.capsules), 0, gpu.Bytes(f.capsules))
		c.Write(c.Buffer(in.decals), 0, gpu.Bytes(f.visibleDecals))
		c.Fill(c.Buffer(in.tileCounts), 0)
	})
	return in
}
