// Package counters tells the CPU what only the device knows of a view: what was seen, and what is in a pixel.
package counters

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

type state struct {
	frame.Readback[question]
	collected int // The frame.
	coarsened bool
}

const coarsened = "more triangles are in view than there is room to list, so meshes are drawn coarser than detail-error asks"

// question is what a frame was asked.
type question struct {
	tick      uint32
	instances int
	// The picked pixel's ray, which advances by step for each metre from the camera's plane.
	origin, step mgl32.Vec3
	sceneOrigin  mgl64.Vec3
}

// Add finds what is in the pixel that the host asked about, and sends the view's counts to the CPU.
func Add(b *frame.Builder, m frame.Meshes, seen frame.Visibility, s frame.Surfaces) {
	v, own := b.View, frame.PerView[state](b.View)
	b.OnUpdate(func() {
		if own.coarsened {
			v.Warn(coarsened)
		}
		q := question{tick: v.Scene.Tick, instances: v.Scene.NodeSlots(), sceneOrigin: v.Scene.Origin}
		q.origin, q.step = rayThrough(v, pickedPixel(v))
		own.Begin(v.Context, "the counters' copy", v.Scene.CounterBytes(), q)
	})
	p := b.Compute("pick", graph.Main, pickShader{Meshes: m, Visibility: &seen, Surfaces: s, Push: func() pickPush { return pickPush{pickedPixel(v)} }})
	p.When(func() bool { return v.Picks && v.Pick.In(image.Rect(0, 0, v.Width, v.Height)) })
	p.Consume(gpu.Indirect, seen.Chunks)
	p.Record(func(c *graph.Context) { c.DispatchIndirect(c.Buffer(seen.Chunks), 0) })

	p = b.Graph.Transfer("counters", graph.Main)
	p.Consume(gpu.CopySource, seen.Counters)
	p.Keep()
	p.Record(func(c *graph.Context) {
		c.ReadBack(own.Of(v.Counts.Frame).Buffer, c.Buffer(seen.Counters), v.Scene.CounterBytes())
	})
}

// pickedPixel returns the scene's pixel under the output's.
func pickedPixel(v *frame.View) (pixel [2]int32) {
	for axis, at := range [...]int{v.Pick.X, v.Pick.Y} {
		pixel[axis] = int32((2*at + 1) * int(v.Constants.SceneSize[axis]) / int(2*v.Constants.OutputSize[axis]))
	}
	return pixel
}

func rayThrough(v *frame.View, pixel [2]int32) (origin, step mgl32.Vec3) {
	c := &v.Constants
	var across mgl32.Vec2
	for axis := range across {
		across[axis] = (2*(float32(pixel[axis])+0.5-c.Jitter[axis])/float32(c.SceneSize[axis]) - 1) * c.Unproject[axis]
	}
	from, along := mgl32.Vec4{3: 1}, across.Vec4(-1, 0)
	if c.Far != 0 {
		from, along = across.Vec4(0, 1), mgl32.Vec4{2: -1}
	}
	return c.ViewToWorld.Mul4x1(from).Vec3(), c.ViewToWorld.Mul4x1(along).Vec3()
}

// Collect returns what the device found in a frame that is over.
func Collect(v *frame.View, number int) frame.Findings {
	own := frame.PerView[state](v)
	slot := own.Of(number)
	if own.collected = number; slot == nil {
		return frame.Findings{}
	}
	var counters spirv.Counters
	copy(gpu.BytesOf(&counters), slot.Mapped)
	own.coarsened = counters.Coarsened != 0
	found, q := frame.Findings{Occluded: int(counters.Occluded), Triangles: int(counters.Triangles)}, &slot.Note
	if id, ok := v.Scene.NodeAt(int(counters.Picked%(1<<spirv.GroupBits)), q.tick); ok {
		hit := q.origin.Add(q.step.Mul(counters.PickedDistance))
		found.Picked, found.Position, found.Distance = id, q.sceneOrigin.Add(vecmath.To64(hit)), hit.Sub(q.origin).Len()
	}
	return found
}

// Saw reports whether the frame that was last collected saw a node's mesh. One that is newer counts as seen.
func Saw(v *frame.View, id scene.NodeID) bool {
	own, i := frame.PerView[state](v), id.Index()
	slot := own.Of(own.collected)
	if slot == nil || i >= slot.Note.instances {
		return true
	}
	then, _ := v.Scene.NodeAt(i, slot.Note.tick)
	return then != id || slot.Mapped[gpu.SizeOf[spirv.Counters](1)+i/8]>>(i%8)&1 != 0
}
