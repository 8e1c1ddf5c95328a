package frame

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/scene"
)

// View is a camera on the scene, and what it carries from frame to frame. It outlives every plan.
type View struct {
	*Context
	Index int
	ViewConfig
	ViewInput
	// Constants are what its shaders know as frame.
	Constants spirv.Frame
	Frustum   Frustum
	// Age counts the frames since the last cut.
	Age int
	// Resumes says that the view was off in the last frame, or had another role.
	Resumes bool
	// Shift takes a position of its last frame to this one's space. It is zero unless the scene's Origin has moved.
	Shift mgl32.Vec3

	last lastFrame
	// unsettled counts down the frames for which TAA's history may still hold what has changed.
	unsettled int
}

// lastFrame is what a view showed, without jitter.
type lastFrame struct {
	number           int
	scene            *scene.Scene
	custom           *hostpass.Set
	view, projection mgl32.Mat4
	eye              mgl32.Vec3
	sceneSize        [2]int32
	volumeRange      mgl32.Vec2
	origin           mgl64.Vec3
	layers           scene.LayerMask
	clip             mgl32.Vec4
	role             Role
	off              bool
}

// viewFrom returns the transform to the space of a camera at some eye, which is turned as another's.
func viewFrom(eye mgl32.Vec3, turned mgl32.Mat4) mgl32.Mat4 {
	turned.SetCol(3, turned.Mat3().Mul3x1(eye).Mul(-1).Vec4(1))
	return turned
}

// localize measures the view's cameras, and its last frame, from the scene's origin. It returns the
// transform to the camera's space, whose direction has not been rounded by that.
func (v *View) localize() mgl32.Mat4 {
	turned, last, shift := v.Camera.View(), &v.last, v.last.origin.Sub(v.Scene.Origin)
	v.Camera, v.NextShot, v.Shift = v.Scene.Local(v.Camera), v.Scene.Local(v.NextShot), vecmath.To32(shift)
	if shift != (mgl64.Vec3{}) {
		last.eye = vecmath.Shifted(last.eye, shift)
		last.view = viewFrom(last.eye, last.view)
	}
	return viewFrom(v.Camera.Eye, turned)
}

// settleFrames is how long TAA takes to forget a change.
const settleFrames = 32

// advance starts a frame. With restart, the view's histories are gone.
func (v *View) advance(sceneWidth, sceneHeight int, restart bool) {
	view := v.localize()
	c, last, camera := &v.Constants, v.last, &v.Camera
	size := [2]int32{int32(sceneWidth), int32(sceneHeight)}
	now := lastFrame{v.Counts.Frame, v.Source, v.Custom, view, camera.Projection(float32(v.Width) / float32(v.Height)), camera.Eye, size, v.volumeRange(), v.Scene.Origin, camera.Layers, ClipOf(camera), v.Role, v.Off}
	*c, v.last = spirv.Frame{Tick: v.Scene.Tick, Time: float32(v.Source.Time()), Origin: vecmath.To32(now.origin)}, now
	c.LightmapPlaces, c.FirstLevel = v.Scene.BakedLevels()
	v.Resumes = last.off || last.role != now.role
	switch v.Age++; {
	case restart || v.Resumes || camera.Cut || now.scene != last.scene || now.custom != last.custom || last.number < v.submitted:
		c.History, v.Age, v.unsettled, last = spirv.HistoryNone, 0, 1, now // A first frame lacks only its reflections.
	case now.view != last.view || now.projection != last.projection || now.layers != last.layers || now.clip != last.clip || v.Relit() || v.Scene.Retextured && !v.Reference:
		c.History, v.unsettled = spirv.HistoryMoved, settleFrames
	case v.unsettled > 0:
		c.History, v.unsettled = spirv.HistorySettling, v.unsettled-1
	default:
		c.History = spirv.HistoryStill
	}

	c.SceneSize, c.PreviousSceneSize, c.OutputSize = size, last.sceneSize, [2]int32{int32(v.Width), int32(v.Height)}
	c.IgnoredLayers = gpuscene.IgnoredLayers(camera.Layers)
	c.VolumeRange, c.PreviousVolumeRange = now.volumeRange, last.volumeRange
	v.jitter()
	v.requestMips()
	shift := mgl32.Translate3D(2*c.Jitter[0]/float32(c.SceneSize[0]), 2*c.Jitter[1]/float32(c.SceneSize[1]), 0)
	c.WorldToClip = shift.Mul4(now.projection).Mul4(now.view)
	c.WorldToView, c.ViewToWorld = now.view, now.view.Mat3().Transpose().Mat4()
	c.ViewToWorld.SetCol(3, now.eye.Vec4(1))
	c.WorldToPreviousClip = last.projection.Mul4(last.view)

	// Subtracting the two positions first keeps small motions exact far from the origin.
	toLastView := last.view.Mat3().Mul3(c.ViewToWorld.Mat3()).Mat4()
	toLastView.SetCol(3, last.view.Mat3().Mul3x1(now.eye.Sub(last.eye)).Vec4(1))
	c.ViewToPreviousClip = last.projection.Mul4(toLastView)

	p := &now.projection
	c.Unproject, c.Near, c.Far = mgl32.Vec2{1 / p[0], 1 / p[5]}, p[14], 0
	if camera.OrthoHeight != 0 {
		c.Near, c.Far = (p[14]-1)/p[10], cmp.Or(p[14]/p[10], 1e-30)
	}
	c.DetailError = v.DetailError() * 2 * mgl32.Abs(c.Unproject[1]) / float32(v.Height)
	c.Clip, c.Axis, c.Corner = now.clip, mgl32.Vec2{-2 * camera.Shift[0], 2 * camera.Shift[1]}, [2]int32{int32(v.Corner.X), int32(v.Corner.Y)}
	if v.Frustum = FrustumOf(c.WorldToClip); v.Off {
		v.Frustum[0] = mgl32.Vec4{3: -math.MaxFloat32} // It touches nothing.
	}

	s := &v.Settings
	c.Features = Bit(s.Lighting)*spirv.FeatureLighting | Bit(s.TileClasses)*spirv.FeatureTileClasses |
		Bit(s.Subsurface)*spirv.FeatureSubsurface | Bit(s.SpecularAA)*spirv.FeatureSpecularAA |
		Bit(v.Scene.HasUnlit || !s.Lighting)*spirv.FeatureUnlit | Bit(s.Lighting && v.tracesShadowsWith(s))*spirv.FeatureTracedShadows
}

// ClipOf returns a camera's clip plane as shaders have it.
func ClipOf(c *scene.Camera) mgl32.Vec4 {
	if length := c.Clip.Vec3().Len(); length > 0 {
		return c.Clip.Mul(1 / length)
	}
	return mgl32.Vec4{3: 1}
}

// Sides returns those of the view's spirv.CullView.
func (v *View) Sides() (sides [4]mgl32.Vec4) {
	c := &v.Constants
	if c.Clip.Vec3() == (mgl32.Vec3{}) {
		return sides
	}
	var toClip mgl64.Mat4
	for i, x := range c.WorldToClip {
		toClip[i] = float64(x)
	}
	for i, x := range toClip.Inv().Transpose().Mul4x1(vecmath.To64(c.Clip.Vec3()).Vec4(float64(c.Clip[3]))) {
		sides[0][i] = float32(x)
	}
	return sides
}

// Area returns the view's pixels in the outputs.
func (v *View) Area() image.Rectangle { return image.Rect(0, 0, v.Width, v.Height).Add(v.Corner) }

// volumeRange is that of the grids of froxels. It reaches past the scene, to a power of two, so that it seldom changes.
func (v *View) volumeRange() mgl32.Vec2 {
	bounds := &v.Scene.Bounds
	far := math.Exp2(math.Ceil(math.Log2(min(max(float64(bounds.Center().Sub(v.Camera.Eye).Len()+bounds.Radius()), 1e-6), 1e12))))
	near := min(far/32, 0.5)
	return mgl32.Vec2{float32(near), float32(math.Log2(far / near))}
}

// jitter picks where in its pixels the frame samples, and how sharply it reads textures.
func (v *View) jitter() {
	c := &v.Constants
	c.TextureScale, c.Anisotropy = mgl32.Vec2{1, 1}, float32(v.Settings.Anisotropy)
	if !v.Settings.TAA || !v.ShowsColor() {
		return
	}
	c.Sequence = uint32(v.Age)
	if v.Age > 0 { // A lone frame is best sampled at its centres.
		c.Jitter = mgl32.Vec2{halton(v.Age%1024+1, 2) - 0.5, halton(v.Age%1024+1, 3) - 0.5}
	}
	// TAA does the filtering within an output pixel, so textures are read as if for half of
	// one. That keeps their detail the same at every scale.
	for axis := range 2 {
		c.TextureScale[axis] = min(0.5*float32(c.SceneSize[axis])/float32(c.OutputSize[axis]), 1)
	}
}

func halton(index, base int) (x float32) {
	for weight := 1 / float32(base); index > 0; index, weight = index/base, weight/float32(base) {
		x += weight * float32(index%base)
	}
	return x
}

// Relit reports whether the scene or the settings have changed since the last frame.
func (c *Context) Relit() bool { return c.Scene.Changed || c.altered }

// UsesBake reports whether baked lighting covers some of the scene.
func (c *Context) UsesBake() bool { return c.Settings.BakedLighting && c.Scene.Baked() }

// Unsettle tells the histories of a change that neither the camera nor the scene's nodes show.
func (v *View) Unsettle() {
	if v.Constants.History != spirv.HistoryNone {
		v.Constants.History, v.unsettled = spirv.HistoryMoved, settleFrames
	}
}

// Enable tells this frame's shaders of a feature, if it is present.
func (v *View) Enable(feature uint32, present bool) { v.Constants.Features |= feature * Bit(present) }

// Has reports whether a feature was enabled in this frame.
func (v *View) Has(feature uint32) bool { return v.Constants.Features&feature != 0 }

// Importance estimates a light's share of the image: its illuminance at the camera, which
// is taken to be no closer than a part of its reach.
func (v *View) Importance(l *gpuscene.Light) float32 {
	if l.Kind == scene.Directional {
		return math.MaxFloat32
	}
	offset := l.Position.Sub(v.Camera.Eye)
	return l.Strength() / max(offset.Dot(offset), min(l.Range*l.Range/16, 1))
}

// PixelsOf returns the left, top, right and bottom of the scene's pixels that a box can cover. It
// is placed from one that runs from -0.5 to 0.5.
func (v *View) PixelsOf(boxToWorld mgl32.Mat4) [4]int32 {
	size, boxToClip := v.Constants.SceneSize, v.Constants.WorldToClip.Mul4(boxToWorld)
	pixels := [4]int32{size[0], size[1], 0, 0}
	for corner := range 8 {
		clip := boxToClip.Mul4x1(mgl32.Vec4{float32(corner&1) - 0.5, float32(corner>>1&1) - 0.5, float32(corner>>2) - 0.5, 1})
		if clip.W() <= 0 {
			return [4]int32{0, 0, size[0], size[1]}
		}
		for axis := range 2 {
			pixel := int32(mgl32.Clamp(clip[axis]/clip.W()*0.5+0.5, 0, 1) * float32(size[axis]))
			pixels[axis], pixels[axis+2] = min(pixels[axis], pixel), max(pixels[axis+2], pixel)
		}
	}
	return pixels
}

// PixelsAround is PixelsOf with a border, and with its right and bottom outside it.
func (v *View) PixelsAround(b scene.Box) [4]int32 {
	if !v.Frustum.Touches(b) {
		return [4]int32{}
	}
	const border = 2 // For jitter, and the edges that TAA has softened.
	p := v.PixelsOf(mgl32.Translate3D(b.Center().Elem()).Mul4(mgl32.Scale3D(b.Max.Sub(b.Min).Elem())))
	return [4]int32{p[0] - border, p[1] - border, p[2] + 1 + border, p[3] + 1 + border}
}

// Aperture returns the radius of the camera's lens, and the distance that is in focus. The radius is
// zero where all is sharp.
func (v *View) Aperture() (radius, focus float32) {
	const sensorHeight = 0.024 // In metres, as in a full-frame camera.
	c := &v.Camera
	if !v.Settings.DepthOfField || !(c.FStop > 0) || c.OrthoHeight != 0 {
		return 0, 0
	}
	focalLength := sensorHeight / 2 / -v.Constants.Unproject.Y()
	focus = max(cmp.Or(c.FocusDistance, c.Target.Sub(c.Eye).Len()), 2*focalLength)
	// Focusing nearer moves the sensor back, which magnifies the blur but is not shown as a narrower view.
	return focalLength / (2 * c.FStop) * focus / (focus - focalLength), focus
}

// Bit is a bool as a shader's number.
func Bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// EdgesOf is a rectangle as a shader's bounds: its left, top, right and bottom.
func EdgesOf(r image.Rectangle) [4]int32 {
	return [4]int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y)}
}
