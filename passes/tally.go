package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/scene"
)

// report is where one frame leaves its tally for the CPU.
type report struct {
	buffer    *gpu.Buffer
	tick      uint32
	instances int
	// meters is the scene whose automatic exposure it holds, after the tally, or nil.
	meters *scene.Scene

	picks bool
	pixel image.Point // Of the output.
	// The pixel's ray, which advances by step for each metre from the camera's plane.
	origin, step mgl32.Vec3
}

// reports has one for each frame in flight, and one for the frame that was last collected.
type reports struct {
	ring      [graph.FramesInFlight + 1]report
	turn      int
	collected *report
}

func (f *frame) tallyBytes() int { return tallyBytes(f.world.NodeSlots()) }

func tallyBytes(instances int) int {
	return gpu.SizeOf[spirv.Counters](1) + gpu.SizeOf[uint32]((instances+31)/32)
}

func (r *reports) next(f *frame, in drawing.Input) (*report, error) {
	next := &r.ring[r.turn]
	if r.collected == next {
		r.collected = nil
	}
	*next = report{
		buffer: next.buffer, tick: f.world.Tick, instances: f.world.NodeSlots(),
		picks: in.Picks && in.Pick.In(image.Rect(0, 0, f.Width, f.Height)), pixel: in.Pick,
	}
	if f.Settings.AutoExposure && f.showsColor() && f.eye.scene == in.Scene {
		next.meters = in.Scene
	}
	return next, f.device.ReserveAs(&next.buffer, gpu.BufferDesc{Name: "the tally's copy", Bytes: f.tallyBytes() + gpu.SizeOf[spirv.Exposure](1), Location: gpu.Readback})
}

// submitted returns the number of the report that next gave, and moves on.
func (r *reports) submitted() (number int) {
	number, r.turn = r.turn, (r.turn+1)%len(r.ring)
	return number
}

func (r *reports) close() {
	for _, report := range r.ring {
		report.buffer.Close()
	}
}

func (r *renderer) Collect(number int) drawing.Findings {
	var tally spirv.Counters
	report := &r.reports.ring[number]
	copy(gpu.BytesOf(&tally), report.buffer.Mapped)
	if r.reports.collected = report; report.meters != nil {
		var exposure spirv.Exposure
		copy(gpu.BytesOf(&exposure), report.buffer.Mapped[tallyBytes(report.instances):])
		r.metered.learn(report.meters, exposure)
	}
	found := drawing.Findings{Occluded: int(tally.Occluded), Triangles: int(tally.Triangles)}
	if id, ok := r.world.NodeAt(int(tally.Picked%(1<<spirv.GroupBits)), report.tick); ok {
		found.Picked, found.Position = id, report.origin.Add(report.step.Mul(tally.PickedDistance))
		found.Distance = found.Position.Sub(report.origin).Len()
	}
	return found
}

// Saw takes a mesh that is newer than the frame for seen.
func (r *renderer) Saw(id scene.NodeID) bool {
	i, report := id.Index(), r.reports.collected
	if report == nil || i >= report.instances {
		return true
	}
	then, _ := r.world.NodeAt(i, report.tick)
	return then != id || report.buffer.Mapped[gpu.SizeOf[spirv.Counters](1)+i/8]>>(i%8)&1 != 0
}

// tally finds what is in the pixel that the host asked about, and sends the frame's counts to the CPU.
func (f *frame) tally(depth graph.Image) {
	p := f.compute("pick", spirv.Pick, graph.Main)
	p.Record(func(c *graph.Context) {
		if f.report != nil && f.report.picks {
			pixel := f.aimPick(f.report)
			c.Push(gpu.BytesOf(&pixel))
			c.Dispatch(f.world.GroupSlots, 1)
		}
	})
	p.Sample(depth)
	f.bindClusters(p)
	p.Read(f.inputs.states)
	tally := p.ModifyBuffer(f.inputs.tally)

	p = f.graph.Transfer("tally", graph.Main)
	p.Consume(gpu.CopySource, tally)
	if f.showsColor() {
		p.Consume(gpu.CopySource, f.inputs.lastExposure)
	}
	p.Keep()
	p.Record(func(c *graph.Context) {
		if f.report != nil && f.report.meters != nil {
			c.CopyPart(f.report.buffer, f.tallyBytes(), c.Buffer(f.inputs.lastExposure), 0, gpu.SizeOf[spirv.Exposure](1))
		}
		if f.report != nil {
			c.ReadBack(f.report.buffer, c.Buffer(tally), f.tallyBytes())
		}
	})
}

// aimPick returns the scene's pixel under the report's, and notes its ray.
func (f *frame) aimPick(r *report) (pixel [2]int32) {
	c := &f.constants
	var across mgl32.Vec2
	for axis, at := range [...]int{r.pixel.X, r.pixel.Y} {
		pixel[axis] = int32((2*at + 1) * int(c.SceneSize[axis]) / int(2*c.OutputSize[axis]))
		across[axis] = (2*(float32(pixel[axis])+0.5-c.Jitter[axis])/float32(c.SceneSize[axis]) - 1) * c.Unproject[axis]
	}
	origin, step := mgl32.Vec4{3: 1}, across.Vec4(-1, 0)
	if c.Far != 0 {
		origin, step = across.Vec4(0, 1), mgl32.Vec4{2: -1}
	}
	r.origin, r.step = c.ViewToWorld.Mul4x1(origin).Vec3(), c.ViewToWorld.Mul4x1(step).Vec3()
	return pixel
}
