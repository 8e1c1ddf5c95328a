package scene

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Ray returns the line of sight through the middle of a pixel, for a picture that fills some area.
// Its start is measured from the camera's Origin, and its direction has a length of 1.
func (c Camera) Ray(pixel image.Point, area image.Rectangle) (start, direction mgl32.Vec3) {
	at, size := pixel.Sub(area.Min), sizeOf(area)
	p, toWorld := c.Projection(size[0]/size[1]), c.View().Mat3().Transpose()
	across := toWorld.Mul3x1(mgl32.Vec3{
		2 * ((float32(at.X)+0.5)/size[0] - 0.5 + c.Shift[0]) / p[0],
		2 * ((float32(at.Y)+0.5)/size[1] - 0.5 - c.Shift[1]) / p[5],
	})
	if c.OrthoHeight != 0 {
		return c.Eye.Add(across), toWorld.Col(2).Mul(-1)
	}
	return c.Eye, across.Sub(toWorld.Col(2)).Normalize()
}

// Pixel returns where a point is drawn, in a picture that fills some area. The point is measured from
// the camera's Origin, and the pixel may be outside the area. There is none for a point behind the camera.
func (c Camera) Pixel(point mgl32.Vec3, area image.Rectangle) (pixel image.Point, inFront bool) {
	size := sizeOf(area)
	clip := c.Projection(size[0] / size[1]).Mul4x1(c.View().Mat3().Mul3x1(point.Sub(c.Eye)).Vec4(1))
	if !(clip.Z() <= clip.W()) {
		return image.Point{}, false
	}
	along := func(axis int) int {
		const farthest = 1 << 30
		return int(math.Floor(float64(mgl32.Clamp((clip[axis]/clip.W()+1)/2*size[axis], -farthest, farthest))))
	}
	return area.Min.Add(image.Pt(along(0), along(1))), true
}

func sizeOf(area image.Rectangle) mgl32.Vec2 {
	return mgl32.Vec2{float32(max(area.Dx(), 1)), float32(max(area.Dy(), 1))}
}

// Through returns a camera with the same eye, whose picture is exactly what that sees through a
// rectangle, as for a portal. Nothing before the rectangle is drawn. Its middle is measured from
// Origin. Right and up go from there to its edges, at a right angle.
func (c Camera) Through(middle, right, up mgl32.Vec3) Camera {
	offset, back := middle.Sub(c.Eye), right.Cross(up).Normalize()
	if back.Dot(offset) > 0 {
		right, back = right.Mul(-1), back.Mul(-1)
	}
	distance := max(-back.Dot(offset), 1e-4*up.Len())
	c.Target, c.Up, c.Near, c.OrthoHeight = c.Eye.Sub(back.Mul(max(distance, 1))), up, min(max(c.Near, 0), distance), 0
	c.FieldOfView, c.Aspect = mgl32.RadToDeg(2*float32(math.Atan(float64(up.Len()/distance)))), right.Len()/up.Len()
	c.Shift = mgl32.Vec2{offset.Dot(right) / (2 * right.Dot(right)), offset.Dot(up) / (2 * up.Dot(up))}
	c.Clip = back.Mul(-1).Vec4(back.Dot(middle))
	return c
}
