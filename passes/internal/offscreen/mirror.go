package offscreen

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// AimMirrors gives each mirror its camera, and turns off those that are out of sight. It follows the scene's Sync.
func AimMirrors(c *frame.Context, in *frame.Input) {
	served := 0
	for i, v := range c.Views {
		if v.Role != frame.InMirror {
			served = i
			continue
		}
		own, viewer := &in.Cameras[i], &in.Cameras[served]
		own.Camera = viewer.Camera
		box := c.Scene.MeshBounds(own.Mirror)
		if own.Off = own.Off || viewer.Off || box.Empty(); own.Off {
			continue
		}
		camera := c.Scene.Local(viewer.Camera)
		r, inFront := facing(box, c.Scene.World(own.Mirror), &camera)
		camera = r.reflect(camera)
		if own.Off = !inFront || !r.frame(&camera, sizeOf(c.Views[served]), sizeOf(v)); !own.Off {
			camera.Origin = c.Scene.Origin
			own.Camera, *frame.PerView[Face](v) = camera, r.face()
		}
	}
}

func sizeOf(v *frame.View) mgl32.Vec2 { return mgl32.Vec2{float32(v.Width), float32(v.Height)} }

// rectangle is the face of a box.
type rectangle struct {
	middle, normal mgl32.Vec3
	halfSides      [2]mgl32.Vec3
	thickness      float32
}

// facing returns the one of a box's two largest faces that is toward a camera, and whether that is in front of it.
func facing(box scene.Box, toWorld mgl32.Mat4, c *scene.Camera) (r rectangle, inFront bool) {
	var halves [3]mgl32.Vec3
	for axis := range halves {
		halves[axis] = toWorld.Col(axis).Vec3().Mul((box.Max[axis] - box.Min[axis]) / 2)
	}
	slices.SortFunc(halves[:], func(a, b mgl32.Vec3) int { return cmp.Compare(a.LenSqr(), b.LenSqr()) })
	r.middle, r.halfSides, r.normal = toWorld.Mul4x1(box.Center().Vec4(1)).Vec3(), [2]mgl32.Vec3(halves[1:]), halves[1].Cross(halves[2]).Normalize()
	toEye := c.Eye.Sub(r.middle)
	if c.OrthoHeight != 0 {
		toEye = c.View().Row(2).Vec3()
	}
	if r.normal.Dot(toEye) < 0 {
		r.normal = r.normal.Mul(-1)
	}
	r.thickness = 2 * mgl32.Abs(halves[0].Dot(r.normal))
	r.middle = r.middle.Add(r.normal.Mul(r.thickness / 2))
	return r, c.OrthoHeight != 0 && vecmath.Finite(r.thickness) || r.normal.Dot(c.Eye.Sub(r.middle)) > 0
}

func (r *rectangle) face() Face {
	f := Face{Plane: r.normal.Vec4(-r.normal.Dot(r.middle)), Thickness: r.thickness}
	for i, side := range r.halfSides {
		across := r.halfSides[1-i].Cross(r.normal)
		across = across.Mul(1 / across.Dot(side))
		f.Across[i] = across.Vec4(-across.Dot(r.middle))
	}
	return f
}

// reflect returns a camera's image behind the rectangle, which sees only what is before that. Its
// picture has left and right swapped, so triangles keep their winding.
func (r *rectangle) reflect(c scene.Camera) scene.Camera {
	turned := func(v mgl32.Vec3) mgl32.Vec3 { return v.Sub(r.normal.Mul(2 * r.normal.Dot(v))) }
	view, offset := c.View(), c.Eye.Sub(r.middle)
	c.Eye, c.Up, c.Shift[0] = r.middle.Add(turned(offset)), turned(view.Row(1).Vec3()), -c.Shift[0]
	c.Target = c.Eye.Sub(turned(view.Row(2).Vec3()).Mul(1 + c.Eye.Len()))
	// The plane is lifted past rounding, so that the face itself is clipped.
	lift := 1e-4*mgl32.Abs(r.normal.Dot(offset)) + 2e-6*(r.middle.Len()+offset.Len()+r.halfSides[1].Len())
	c.Clip = r.normal.Vec4(-r.normal.Dot(r.middle) - lift)
	return c
}

// frame narrows a camera, whose picture would have the viewer's size, to a window of some pixels around
// the rectangle. Those are the viewer's own, unless it needs more. It reports whether any of it is in view.
func (r *rectangle) frame(c *scene.Camera, viewer, window mgl32.Vec2) bool {
	const border = 4 // Pixels, for the filter and for ripples.
	aspect := cmp.Or(c.Aspect, viewer[0]/viewer[1])
	projection := c.Projection(aspect)
	low, high, seen := r.onScreen(projection.Mul4(c.View()))
	if !seen {
		return false
	}
	zoom := float32(1)
	for axis := range 2 {
		zoom = max(zoom, min((high[axis]-low[axis])*viewer[axis]+2*border, viewer[axis])/window[axis])
	}
	var share mgl32.Vec2 // Of the viewer's picture.
	for axis, sign := range [...]float32{1, -1} {
		side := zoom * window[axis]
		first := float32(math.Round(float64(max(min((low[axis]+high[axis])/2*viewer[axis]-side/2, viewer[axis]-side), 0))))
		share[axis] = side / viewer[axis]
		c.Shift[axis] = (c.Shift[axis] + sign*((first+side/2)/viewer[axis]-0.5)) / share[axis]
	}
	if c.Aspect = aspect * share[0] / share[1]; c.OrthoHeight != 0 {
		c.OrthoHeight *= share[1]
	} else {
		c.FieldOfView = mgl32.RadToDeg(2 * float32(math.Atan(float64(share[1]/-projection[5]))))
	}
	return true
}

// onScreen returns the bounds of the rectangle's part that is in view, from 0 to 1.
func (r *rectangle) onScreen(worldToClip mgl32.Mat4) (low, high mgl32.Vec2, seen bool) {
	var rooms [2][16]mgl32.Vec4
	polygon := rooms[0][:0]
	for _, corner := range [...]mgl32.Vec2{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		polygon = append(polygon, worldToClip.Mul4x1(r.middle.Add(r.halfSides[0].Mul(corner[0])).Add(r.halfSides[1].Mul(corner[1])).Vec4(1)))
	}
	for turn, plane := range [...]mgl32.Vec4{{0, 0, -1, 1}, {1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}} {
		kept := rooms[1-turn%2][:0]
		for i, from := range polygon {
			to := polygon[(i+1)%len(polygon)]
			a, b := plane.Dot(from), plane.Dot(to)
			if a >= 0 {
				kept = append(kept, from)
			}
			if a >= 0 != (b >= 0) {
				kept = append(kept, from.Add(to.Sub(from).Mul(a/(a-b))))
			}
		}
		polygon = kept
	}
	low = mgl32.Vec2{1, 1}
	for _, p := range polygon {
		for axis := range 2 {
			at := mgl32.Clamp(p[axis]/p.W()/2+0.5, 0, 1)
			low[axis], high[axis] = min(low[axis], at), max(high[axis], at)
		}
	}
	return low, high, low[0] < high[0] && low[1] < high[1]
}
