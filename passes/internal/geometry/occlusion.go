package geometry

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/meshdraw"
)

// occlusion is how a view stood in its last frame.
type occlusion struct {
	views        []spirv.CullView
	eye, forward mgl32.Vec3
}

func newHistory(b *frame.Builder) meshdraw.History {
	last, this := b.Graph.BufferHistory("SeenClusters", 1<<spirv.HistoryBits/8)
	return meshdraw.History{Last: last, This: b.Fill(this, func(c *graph.Context, to *gpu.Buffer) { c.Fill(to, 0) })}
}

func (o *occlusion) update(v *frame.View, lost bool) {
	c, dropped := &v.Constants, o.doubt(v)
	view := spirv.CullView{
		WorldToClip: c.WorldToClip, Sides: v.Sides(), Eye: v.Camera.Eye.Vec4(1), Size: c.SceneSize, IgnoredLayers: c.IgnoredLayers,
		Pixel: 2 * mgl32.Abs(c.Unproject[1]) / float32(v.Height), PixelsOff: v.DetailError(),
		Tangents: mgl32.Vec2{c.Unproject[0] * (1 + mgl32.Abs(c.Axis[0])), c.Unproject[1] * (1 + mgl32.Abs(c.Axis[1]))},
		Flags:    frame.Bit(v.Settings.OcclusionCulling)*spirv.CullOccludes | frame.Bit(dropped != "" || lost)*spirv.CullResetHistory | frame.Bit(v.Debug.Unculled)*spirv.CullNothing,
	}
	if c.Far != 0 {
		view.Eye, view.Tangents = c.ViewToWorld.Col(2), mgl32.Vec2{}
	}
	if o.views = append(o.views[:0], view); v.Settings.OcclusionCulling && !v.Off {
		v.Counts.HistoryDropped = cmp.Or(v.Counts.HistoryDropped, dropped)
	}
}

// doubt returns the reason why the last frame is no good guess at this one, or "". A cut is no
// reason: the camera may well stand where it stood. Either way the image is the same, and only the
// amount that is drawn differs.
func (o *occlusion) doubt(v *frame.View) string {
	s, last := &v.Settings, *o
	o.eye, o.forward = v.Camera.Eye, v.Constants.WorldToView.Row(2).Vec3()
	turn := math.Atan2(float64(o.forward.Cross(last.forward).Len()), float64(o.forward.Dot(last.forward)))
	switch {
	case v.NewScene || o.views == nil:
		return "first-frame"
	case v.ResetOcclusion:
		return "forced"
	case v.Elapsed < 0:
		return "time-backward"
	case v.Elapsed.Seconds() > float64(s.ProbablyVisibleTime):
		return "probably-visible-time"
	case mgl32.RadToDeg(float32(turn)) > s.CameraRotationThreshold:
		return "camera-rotation-threshold"
	case o.eye.Sub(last.eye.Add(v.Shift)).Len() > s.CameraTranslationThreshold:
		return "camera-translation-threshold"
	}
	return ""
}

// occluders reduces the depth that has been drawn so far.
func (v *visibility) occluders(b *frame.Builder) meshdraw.Occluders {
	pyramid := meshdraw.NewPyramid(b, "DepthPyramid", b.SceneSize)
	var shader frame.Shader = pyramidShader{DrawnDepth: v.depth, Pyramid: &pyramid}
	if b.RasterizesInCompute() {
		shader = pyramidPackedShader{VisibilityBuffer: v.packed, Pyramid: &pyramid}
	}
	b.Compute("depth-pyramid", graph.Main, shader).Over(b.SceneSize.Divided(1 << spirv.PyramidBase))
	return meshdraw.Occluders{Pyramid: pyramid, Packed: v.packed, Depth: v.depth}
}

// Outlines draws the boxes of what occlusion culled, for the view that shows them.
func Outlines(b *frame.Builder, m frame.Meshes, seen frame.Visibility) graph.Image {
	if b.Shown != spirv.ViewOccluded {
		return b.White()
	}
	p := b.Graph.Transfer("outlines-clear", graph.Main)
	outlines := p.ClearTo(b.Image("Outlines", gpu.R8, b.SceneSize))
	p.Record(func(c *graph.Context) { c.Clear(c.Image(outlines), 0) })
	p = b.Compute("outlines", graph.Main, occludedShader{Meshes: m, Visibility: seen, Outlines: &outlines})
	p.Record(func(c *graph.Context) { c.Dispatch(b.View.Scene.GroupSlots, 1) })
	return outlines
}
