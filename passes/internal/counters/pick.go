package counters

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

type picking struct {
	frame.Readback[pickQuestion]
	points []spirv.PickedPoint
	found  []frame.Picked
}

// pickQuestion is what a frame was asked.
type pickQuestion struct {
	tick        uint32
	sceneOrigin mgl64.Vec3
	count       int
}

// Pick finds what is in the pixels that the host asked about, while the layers are still fragments.
func Pick(b *frame.Builder, m frame.Meshes, seen frame.Visibility, s frame.Surfaces, layers frame.Layers) {
	v, own := b.View, frame.PerView[picking](b.View)
	b.OnUpdate(func() { own.update(v) })
	asked, count := func() bool { return len(own.points) > 0 }, func() uint32 { return uint32(len(own.points)) }
	points := frame.List(b, "PickedPoints", gpu.CopySource, &own.points)

	p := b.Compute("pick", graph.Main, pickShader{Meshes: m, Visibility: seen, Surfaces: s, PickedPoints: &points, Push: func() pickPush { return pickPush{count()} }})
	p.Consume(gpu.Indirect, seen.Chunks)
	p.When(asked).Record(func(c *graph.Context) { c.DispatchIndirect(c.Buffer(seen.Chunks), 0) })

	p = b.Compute("pick-translucent", graph.Main, pickTranslucentShader{
		Meshes: m, Layers: layers, PickedPoints: &points, Push: func() pickTranslucentPush { return pickTranslucentPush{count()} },
	})
	p.When(func() bool { return asked() && v.Has(spirv.FeatureLayers) }).Record(func(c *graph.Context) { c.Dispatch(len(own.points), 1) })

	b.Graph.CopyOut("picks", points).When(asked).Record(func(c *graph.Context) {
		c.ReadBack(own.Of(v.Counts.Frame).Buffer, c.Buffer(points), gpu.SizeOf[spirv.PickedPoint](len(own.points)))
	})
}

func (p *picking) update(v *frame.View) {
	p.points = p.points[:0]
	asked := v.Picks
	if !slices.ContainsFunc(asked, func(pick frame.Pick) bool { return shows(v, pick.Pixel) }) {
		asked = nil
	}
	p.Begin(v.Context, "the picks' copy", gpu.SizeOf[spirv.PickedPoint](len(v.Picks)), pickQuestion{v.Scene.Tick, v.Scene.Origin, len(asked)})
	for _, pick := range asked {
		point := spirv.PickedPoint{Pixel: scenePixel(v, pick.Pixel), Translucent: frame.Bit(pick.Translucent)}
		point.Origin, point.Step = rayThrough(v, point.Pixel)
		p.points = append(p.points, point)
	}
}

// shows reports whether a view is the topmost in one of the output's pixels.
func shows(v *frame.View, at image.Point) bool {
	covers := func(v *frame.View) bool { return v.Role == frame.OnScreen && !v.Off && at.In(v.Area()) }
	return covers(v) && !slices.ContainsFunc(v.Views[v.Index+1:], covers)
}

// scenePixel returns that under one of the output's, or one outside the scene.
func scenePixel(v *frame.View, at image.Point) (pixel [2]int32) {
	if !shows(v, at) {
		return [2]int32{-1, -1}
	}
	for axis, x := range [...]int{at.X - v.Corner.X, at.Y - v.Corner.Y} {
		pixel[axis] = int32((2*x + 1) * int(v.Constants.SceneSize[axis]) / int(2*v.Constants.OutputSize[axis]))
	}
	return pixel
}

func rayThrough(v *frame.View, pixel [2]int32) (origin, step mgl32.Vec3) {
	c := &v.Constants
	var across mgl32.Vec2
	for axis := range across {
		across[axis] = (2*(float32(pixel[axis])+0.5-c.Jitter[axis])/float32(c.SceneSize[axis]) - 1 - c.Axis[axis]) * c.Unproject[axis]
	}
	from, along := mgl32.Vec4{3: 1}, across.Vec4(-1, 0)
	if c.Far != 0 {
		from, along = across.Vec4(0, 1), mgl32.Vec4{2: -1}
	}
	return c.ViewToWorld.Mul4x1(from).Vec3(), c.ViewToWorld.Mul4x1(along).Vec3()
}

// collectPicks returns the answers of a frame that is over. The next call reuses the slice.
func collectPicks(v *frame.View, number int) []frame.Picked {
	own := frame.PerView[picking](v)
	slot := own.Of(number)
	if own.found = own.found[:0]; slot == nil {
		return nil
	}
	for i := range slot.Note.count {
		var point spirv.PickedPoint
		var found frame.Picked
		copy(gpu.BytesOf(&point), slot.Mapped[gpu.SizeOf[spirv.PickedPoint](i):])
		if id, ok := v.Scene.NodeAt(int(point.Best%(1<<spirv.GroupBits)), slot.Note.tick); ok {
			along := point.Step.Mul(point.Distance)
			found = frame.Picked{Node: id, Position: slot.Note.sceneOrigin.Add(vecmath.To64(point.Origin.Add(along))), Distance: along.Len()}
		}
		own.found = append(own.found, found)
	}
	return own.found
}
