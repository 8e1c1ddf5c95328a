package passes

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/scene"
)

// eye is a frame's camera, without jitter.
type eye struct {
	scene            *scene.Scene
	view, projection mgl32.Mat4
	position         mgl32.Vec3
	frustum          frustum
	// age counts the frames since the last cut.
	age int
	// unsettled counts down the frames for which TAA's history may still hold what has changed.
	unsettled int
}

// settleFrames is how long TAA takes to forget a change.
const settleFrames = 32

func (f *frame) prepareCamera(in drawing.Input) {
	c, last := &f.constants, f.eye
	now := eye{scene: in.Scene, view: in.Camera.View(), projection: in.Camera.Projection(float32(f.Width) / float32(f.Height)), position: in.Camera.Eye}
	switch {
	case in.Camera.Cut || now.scene != last.scene:
		c.History, now.unsettled, last = spirv.HistoryNone, 1, now // A first frame lacks only its reflections.
	case now.view != last.view || now.projection != last.projection || f.world.Changed || f.altered:
		c.History, now.age, now.unsettled = spirv.HistoryMoved, last.age+1, settleFrames
	case last.unsettled > 0:
		c.History, now.age, now.unsettled = spirv.HistorySettling, last.age+1, last.unsettled-1
	default:
		c.History, now.age = spirv.HistoryStill, last.age+1
	}

	c.SceneSize = [2]int32{int32(in.SceneWidth), int32(f.sceneSize.Height)}
	c.OutputSize = [2]int32{int32(f.Width), int32(f.Height)}
	f.prepareJitter(now.age)
	shift := mgl32.Translate3D(2*c.Jitter[0]/float32(c.SceneSize[0]), 2*c.Jitter[1]/float32(c.SceneSize[1]), 0)
	c.WorldToClip = shift.Mul4(now.projection).Mul4(now.view)
	c.WorldToView, c.ViewToWorld = now.view, now.view.Mat3().Transpose().Mat4()
	c.ViewToWorld.SetCol(3, now.position.Vec4(1))
	c.WorldToPreviousClip = last.projection.Mul4(last.view)

	// Subtracting the two positions first keeps small motions exact far from the origin.
	toLastView := last.view.Mat3().Mul3(c.ViewToWorld.Mat3()).Mat4()
	toLastView.SetCol(3, last.view.Mat3().Mul3x1(now.position.Sub(last.position)).Vec4(1))
	c.ViewToPreviousClip = last.projection.Mul4(toLastView)

	p := &now.projection
	c.Unproject, c.Near, c.Far = mgl32.Vec2{1 / p[0], 1 / p[5]}, p[14], 0
	if in.Camera.OrthoHeight != 0 {
		c.Near, c.Far = (p[14]-1)/p[10], cmp.Or(p[14]/p[10], 1e-30)
	}
	c.Environment, c.EnvironmentTurn = f.world.Tint, f.world.Turn
	now.frustum = frustumOf(c.WorldToClip)
	f.eye = now
}

// frustum holds the planes of a view's sides and far end, facing inward. It has no near plane,
// since what lies before that of a shadow map still casts.
type frustum [5]mgl32.Vec4

func frustumOf(worldToClip mgl32.Mat4) frustum {
	x, y, z, w := worldToClip.Rows()
	f := frustum{w.Add(x), w.Sub(x), w.Add(y), w.Sub(y), z}
	for i, plane := range f {
		if length := plane.Vec3().Len(); length > 0 { // A far plane at infinity has no direction.
			f[i] = plane.Mul(1 / length)
		}
	}
	return f
}

func (f *frustum) touchesSphere(center mgl32.Vec3, radius float32) bool {
	for _, plane := range f {
		if plane.Dot(center.Vec4(1)) < -radius {
			return false
		}
	}
	return true
}

func (f *frustum) touches(b scene.Box) bool {
	for _, plane := range f {
		farthest := plane[3]
		for axis := range 3 {
			farthest += max(plane[axis]*b.Min[axis], plane[axis]*b.Max[axis])
		}
		if farthest < 0 {
			return false
		}
	}
	return !b.Empty()
}
