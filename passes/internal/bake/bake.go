// Package bake traces the paths of a lighting bake.
package bake

import (
	"unsafe"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Sets is what a point has gathered.
type Sets = [lightmap.PathSets]lightmap.PathSet

// Job is a view's state. Each frame adds some paths to each set of its points.
type Job struct {
	Points     []lightmap.Point
	First, End int // The paths that the next frame traces.
	Paths      int
	Seed       uint32

	result *gpu.Buffer
}

// Close retires the result.
func (j *Job) Close(device *gpu.Device) { device.Retire(j.result) }

// Result is valid once the frame of the last path is over, and until the next.
func (j *Job) Result() []Sets {
	return unsafe.Slice((*Sets)(unsafe.Pointer(unsafe.SliceData(j.result.Mapped))), len(j.Points))
}

// Add works on the view's Job.
func Add(b *frame.Builder, m frame.Meshes, rays frame.Rays, around frame.Environment) {
	job, most := frame.PerView[Job](b.View), gpu.SizeOf[Sets](lightmap.MostPoints)
	b.OnUpdate(func() {
		b.View.Fail(b.View.Device.ReserveAs(&job.result, gpu.BufferDesc{Name: "the bake's result", Bytes: gpu.SizeOf[Sets](len(job.Points)), Location: gpu.Readback}))
	})
	points := b.Fill(b.Graph.Buffer("Points", gpu.SizeOf[lightmap.Point](lightmap.MostPoints), graph.Persistent), func(c *graph.Context, to *gpu.Buffer) {
		if job.First == 0 {
			c.Write(to, 0, gpu.Bytes(job.Points))
		}
	})
	sets := b.Graph.Buffer("PathSets", most, graph.Persistent)
	b.Compute("bake", graph.Main, gatherShader{Meshes: m, Rays: rays, Environment: around, Points: points, Sets: &sets, Push: func() gatherPush {
		return gatherPush{uint32(len(job.Points)), uint32(job.First), uint32(job.End), uint32(job.Paths), job.Seed}
	}}).Record(func(c *graph.Context) { c.Dispatch(len(job.Points)*lightmap.PathSets, 1) })

	b.Graph.CopyOut("bake-result", sets).When(func() bool { return job.End == job.Paths }).Record(func(c *graph.Context) {
		c.ReadBack(job.result, c.Buffer(sets), gpu.SizeOf[Sets](len(job.Points)))
	})
}
