package scene

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
)

// Camera is a point of view. The zero Camera stands at the origin and looks along -Z.
type Camera struct {
	Name        string
	Eye, Target mgl32.Vec3
	// Origin is the point that Eye and Target are measured from, for a camera that is too far away for
	// float32. A change of it alone is a move like any other.
	Origin mgl64.Vec3
	// Up is the direction that points up the screen. Zero means +Y.
	Up mgl32.Vec3
	// FieldOfView is the vertical angle in degrees. Zero means 60.
	FieldOfView float32
	// OrthoHeight, if not zero, makes the camera orthographic, with a view this many metres high.
	OrthoHeight float32
	// Aspect is the view's width over its height. Zero means that of the picture, so that pixels are square.
	Aspect float32
	// Shift moves the view right and up without turning it, by shares of its width and its height. That
	// makes the projection off-axis.
	Shift mgl32.Vec2
	// Clip is a plane that cuts the scene open: the camera sees only the points p, measured from Origin,
	// for which Clip·(p, 1) is not negative. The rest still casts shadows, bounces light and shows in
	// reflections. Zero means none.
	Clip mgl32.Vec4
	// Near is the distance of the near plane. Zero means one millimetre.
	Near float32
	// Far is the distance of an orthographic camera's far plane. Zero means one kilometre.
	// A perspective camera sees without limit.
	Far float32
	// FStop is the lens's f-number, on a sensor 24 mm high. Zero means that everything is in focus.
	FStop float32
	// FocusDistance is how far away the sharpest plane is. Zero means as far as Target.
	FocusDistance float32
	// Layers selects the meshes that it sees, directly, in reflections and by the light that they bounce
	// or emit. The others still cast shadows. Zero means all.
	Layers LayerMask
	// Cut says that this frame does not continue the last, so that the two are not blended.
	Cut bool
}

const defaultFieldOfView = 60

// Position returns where the eye is in the world.
func (c Camera) Position() mgl64.Vec3 { return c.Origin.Add(vecmath.To64(c.Eye)) }

// LookAt returns the camera with its eye and its target at two points of the world. Its Origin is
// zero if the eye is within 4 km of the world's on each axis, and otherwise near the eye.
func (c Camera) LookAt(eye, target mgl64.Vec3) Camera {
	c = c.From(vecmath.OriginNear(eye))
	c.Eye, c.Target = vecmath.To32(eye.Sub(c.Origin)), vecmath.To32(target.Sub(c.Origin))
	return c
}

// From returns the same camera with another Origin.
func (c Camera) From(origin mgl64.Vec3) Camera {
	if shift := c.Origin.Sub(origin); shift != (mgl64.Vec3{}) {
		c.Origin, c.Eye, c.Target = origin, vecmath.Shifted(c.Eye, shift), vecmath.Shifted(c.Target, shift)
		c.Clip[3] = float32(float64(c.Clip[3]) - vecmath.To64(c.Clip.Vec3()).Dot(shift))
	}
	return c
}

// View returns the transform from the world to the camera's space, where it looks along -Z.
func (c Camera) View() mgl32.Mat4 {
	back := cmp.Or(c.Eye.Sub(c.Target), mgl32.Vec3{0, 0, 1}).Normalize()
	var right mgl32.Vec3
	// A camera that looks along its Up takes the next direction instead.
	for _, up := range [...]mgl32.Vec3{c.Up, {0, 1, 0}, {0, 0, -back.Y()}} {
		if right = up.Cross(back); right.Len() > 1e-6*up.Len() {
			break
		}
	}
	right = right.Normalize()
	rotation := mgl32.Mat3FromRows(right, back.Cross(right), back)
	view := rotation.Mat4()
	view.SetCol(3, rotation.Mul3x1(vecmath.To32(c.Position())).Mul(-1).Vec4(1))
	return view
}

// Projection returns the transform from the camera's space to Vulkan's clip space, for a
// screen of the given width over height. Depth is reversed: 1 is near and 0 is far.
func (c Camera) Projection(aspect float32) mgl32.Mat4 {
	near, aspect := cmp.Or(c.Near, 0.001), cmp.Or(c.Aspect, aspect)
	if c.OrthoHeight != 0 {
		far, y := cmp.Or(c.Far, 1000), 2/c.OrthoHeight
		return mgl32.Mat4{0: y / aspect, 5: -y, 10: 1 / (far - near), 12: -2 * c.Shift[0], 13: 2 * c.Shift[1], 14: far / (far - near), 15: 1}
	}
	y := 1 / halfTangent(cmp.Or(c.FieldOfView, defaultFieldOfView))
	return mgl32.Mat4{0: y / aspect, 5: -y, 8: 2 * c.Shift[0], 9: -2 * c.Shift[1], 11: -1, 14: near}
}

// Fit adapts a camera that was set up for an ordinary screen to one of the given width over
// height. On a portrait screen the field of view spans the width, up to 100 degrees from top
// to bottom. On an ultra-wide one it narrows, to keep within 120 degrees from side to side.
func (c Camera) Fit(aspect float32) Camera {
	aspect = cmp.Or(c.Aspect, aspect)
	if c.OrthoHeight != 0 {
		c.OrthoHeight /= min(aspect, 1)
		return c
	}
	const ordinary = 16.0 / 9
	asked := halfTangent(cmp.Or(c.FieldOfView, defaultFieldOfView))
	fitted := min(asked, max(halfTangent(120), asked*ordinary)/aspect)
	if aspect < 1 {
		fitted = max(asked, min(asked/aspect, halfTangent(100)))
	}
	if fitted != asked {
		c.FieldOfView = mgl32.RadToDeg(2 * float32(math.Atan(float64(fitted))))
	}
	return c
}

func halfTangent(degrees float32) float32 {
	return float32(math.Tan(float64(degrees) * math.Pi / 360))
}

// Cameras returns the cameras of the scene's nodes, placed in the world.
// One with no name takes its node's. One that is far away has an Origin, as from [Camera.LookAt].
func (s *Scene) Cameras() []Camera {
	var cameras []Camera
	for id := range s.Nodes() {
		if c, ok := s.Camera(id); ok {
			cameras = append(cameras, c)
		}
	}
	return cameras
}

// Camera returns one of [Scene.Cameras], and whether the node has one.
func (s *Scene) Camera(id NodeID) (Camera, bool) {
	if !s.has(id) || s.content(id.index).Camera == nil {
		return Camera{}, false
	}
	n, world := s.content(id.index), &s.log.Worlds[id.index]
	c := n.Camera.From(vecmath.OriginNear(n.Camera.Position()))
	origin := vecmath.OriginNear(s.Position(id).Add(vecmath.TransformVector(world, c.Position())))
	toOrigin := s.WorldFrom(id, origin.Sub(vecmath.TransformVector(world, c.Origin)))
	c.Origin = mgl64.Vec3{}
	toWorld := toOrigin.Mul4(c.View().Inv())
	distance := cmp.Or(c.Target.Sub(c.Eye).Len(), 1)
	c.Name, c.Origin = cmp.Or(c.Name, n.Name), origin
	c.Eye = toWorld.Col(3).Vec3()
	c.Target = c.Eye.Sub(cmp.Or(toWorld.Col(2).Vec3(), mgl32.Vec3{0, 0, 1}).Normalize().Mul(distance))
	c.Up = toWorld.Col(1).Vec3()
	if c.Clip != (mgl32.Vec4{}) {
		c.Clip = toOrigin.Inv().Transpose().Mul4x1(c.Clip)
	}
	return c, true
}

// Overview returns a camera that sees the whole scene from the front and a little above,
// on a screen of the given width over height.
func (s *Scene) Overview(aspect float32) Camera {
	box := s.Bounds()
	origin := vecmath.OriginNear(vecmath.To64(box.Center()))
	if origin != (mgl64.Vec3{}) {
		box = s.BoundsFrom(NodeID{}, origin)
	}
	if box.Radius() == 0 {
		return Camera{Origin: origin, Eye: box.Center().Add(mgl32.Vec3{0, 0, 1}), Target: box.Center()}
	}
	const margin = 1.1
	back := mgl32.Vec3{0.2, 0.25, 1}.Normalize()
	if size := box.Max.Sub(box.Min); size.Y() < 0.2*size.Z() && size.Y() < 0.2*size.X() {
		back = mgl32.Vec3{0, 1, 0.8}.Normalize() // A flat scene shows little from the front.
	}
	c := Camera{Origin: origin, Eye: box.Center().Add(back), Target: box.Center(), FieldOfView: 40, Near: box.Radius() / 1000}
	toView, slope := c.View().Mat3(), halfTangent(c.FieldOfView)/margin
	var distance float32
	for corner := range 8 {
		offset := box.Max.Sub(box.Center())
		for axis := range 3 {
			offset[axis] *= float32(corner>>axis&1*2 - 1)
		}
		p := toView.Mul3x1(offset)
		distance = max(distance, p.Z()+max(mgl32.Abs(p.X())/aspect, mgl32.Abs(p.Y()))/slope)
	}
	c.Eye = c.Target.Add(back.Mul(distance))
	return c
}
