package shadow

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// chooseSun finds the strongest that casts shadows.
func (a *atlas) chooseSun() {
	a.sun = -1
	for i := range a.Scene.Lights {
		l := &a.Scene.Lights[i]
		if l.Kind == scene.Directional && l.CastsShadow && a.Scene.Bounds.Radius() != 0 && (a.sun < 0 || l.Strength() > a.Scene.Lights[a.sun].Strength()) {
			a.sun, a.toSun = i, l.Direction.Mul(-1)
		}
	}
}

// aimCascades gives the sun its maps for a camera, and returns their number. Each covers a sphere,
// whose size does not change as the camera turns, and which moves in whole texels: so edges do not
// crawl. Only the texels under its slice of the view are drawn, which are about a quarter.
func (a *atlas) aimCascades(v *frame.View) int {
	if v.Off {
		return 0
	}
	sceneCenter, sceneRadius := a.Scene.Bounds.Center(), roundUp(a.Scene.Bounds.Radius(), 8)
	splits := cascadeSplits(v, sceneCenter, sceneRadius)
	for cascade := range cascades {
		i := v.Index*cascades + cascade
		near, far, view := splits[cascade], splits[cascade+1], &a.views[i]
		if m := &a.maps[i]; m.borrows {
			*view, m.borrows = m.blankView(), false
		}
		if cascade > 0 {
			near -= spirv.CascadeBlendPercent / 100.0 * mgl32.Abs(near)
		}
		center, radius := sliceSphere(&v.Constants, near, far)
		whole := radius >= sceneRadius
		if whole && a.Settings.ShadowCache && a.borrowWhole(i, v.Index) {
			return cascade + 1
		}
		if view.Reach = far; whole {
			center, radius, view.Reach = sceneCenter, sceneRadius, math.MaxFloat32
			far = v.Camera.Eye.Sub(center).Len() + radius
		}
		view.Margin = float32(frame.Bit(a.Settings.TracedShadows)) * view.Size / 64 // For rays toward the rim of the sun.
		border := a.cascadeBorder() + view.Margin
		radius *= view.Size / (view.Size - 2*border)
		worldToClip := a.sunToClip(i, center, radius)
		part := footprint{window: footprintOf(cornersOf(a.Scene.Bounds), worldToClip, view.Size, border).window}
		if !whole || !a.Settings.ShadowCache { // A map of the whole scene lasts while the camera moves.
			slice := footprintOf(sliceCorners(&v.Constants, near, far), worldToClip, view.Size, border)
			part = footprint{within(slice.window, part.window), slice.sides}
		}
		a.aim(i, worldToClip, part, 2*radius, a.toSun.Vec4(0), &a.Scene.Lights[a.sun])
		if whole {
			return cascade + 1
		}
	}
	return cascades
}

// borrowWhole gives a camera's cascade the map of the whole scene that an earlier one has, if that is as fine.
func (a *atlas) borrowWhole(i, camera int) bool {
	for earlier, faces := range a.sunFaces[:camera] {
		if last := earlier*cascades + faces - 1; faces > 0 && a.views[last].Reach == math.MaxFloat32 && a.views[last].Size >= a.views[i].Size {
			a.views[i], a.maps[i].borrows, a.maps[i].holds = a.views[last], true, mgl32.Mat4{}
			return true
		}
	}
	return false
}

// cascadeBorder is how many texels from a point its shadow may be read: the lift of hair, the
// diagonal of the filter, and the map's own snapping.
func (a *atlas) cascadeBorder() float32 { return 7 + 1.5*float32(filterRadius(&a.Settings)) }

// sunToClip makes a map cover a sphere, moved to the nearest whole texel.
func (a *atlas) sunToClip(i int, center mgl32.Vec3, radius float32) mgl32.Mat4 {
	toLight := scene.Camera{Target: a.toSun.Mul(-1)}.View()
	texel := 2 * radius / a.views[i].Size
	center = toLight.Mul4x1(center.Vec4(1)).Vec3()
	for axis, origin := range vecmath.TransformVector(&toLight, a.Scene.Origin) {
		phase := float32(math.Mod(origin, float64(texel))) // Texels stay where they are in the world when the origin moves.
		center[axis] = phase - texel*float32(math.Round(float64((center[axis]+phase)/texel)))
	}
	// All that lies before the near plane is drawn on it. There it would hide no other caster, and rays could not tell how far off it is.
	near := max(radius, min(roundUp(2*a.Scene.Bounds.Radius(), 1), 256*radius))
	projection := scene.Camera{OrthoHeight: 2 * radius, Near: -near, Far: radius}.Projection(1)
	return projection.Mul4(mgl32.Translate3D(center.Elem())).Mul4(toLight)
}

// cascadeSplits returns the distances from the camera at which cascades begin and end.
// They stay the same while the camera is within the scene.
func cascadeSplits(v *frame.View, sceneCenter mgl32.Vec3, sceneRadius float32) (splits [cascades + 1]float32) {
	near, length := max(min(v.Constants.Near, 0), -2*sceneRadius), 2*sceneRadius // An orthographic view may begin behind the eye.
	length -= near
	if outside := v.Camera.Eye.Sub(sceneCenter).Len() - sceneRadius; outside > 0 && near == 0 {
		step := sceneRadius / 4
		near, length = float32(math.Floor(float64(outside/step)))*step*0.75, length+step
		length += near / 3 // What the 0.75 took, which allows for a scene off to one side.
	}
	length = min(length, v.Settings.ShadowDistance)
	if v.Constants.Far != 0 {
		for i := range splits {
			splits[i] = near + length*float32(i)/cascades
		}
		return splits
	}

	// Each cascade reaches farther than the last by one factor. The last need only be the first that holds the whole scene.
	const firstReach = 1.6 // Metres.
	far := near + length
	if near == 0 {
		far = min(far, 1.001*sceneRadius/wideness(v.Constants.Unproject.Len()))
	}
	growth := min(max(math.Cbrt(float64(far/firstReach)), 1.5), 3.3, math.Pow(float64(far/near), 1.0/cascades))
	splits[0] = near
	for i := 1; i <= cascades; i++ {
		splits[i] = far / float32(math.Pow(growth, float64(cascades-i)))
	}
	return splits
}

// wideness is the least that a slice's sphere has for a radius, as a share of the slice's reach.
func wideness(corner float32) float32 { return max(corner, 1.0/6) }

// middleOf returns that of the view, across the camera's axis: at a distance of 1, unless it is orthographic.
func middleOf(c *spirv.Frame) mgl32.Vec2 {
	return mgl32.Vec2{-c.Axis[0] * c.Unproject[0], -c.Axis[1] * c.Unproject[1]}
}

// sliceCorners returns the corners of the view between two distances.
func sliceCorners(c *spirv.Frame, near, far float32) corners {
	middle := middleOf(c)
	slice := cornersOf(scene.Box{Min: middle.Sub(c.Unproject).Vec3(-near), Max: middle.Add(c.Unproject).Vec3(-far)})
	for i, p := range slice {
		if c.Far == 0 {
			p[0], p[1] = -p[2]*p[0], -p[2]*p[1]
		}
		slice[i] = c.ViewToWorld.Mul4x1(p.Vec4(1)).Vec3()
	}
	return slice
}

// sliceSphere returns a sphere around the view between two distances, which is the smallest unless the view is off-axis.
func sliceSphere(c *spirv.Frame, near, far float32) (center mgl32.Vec3, radius float32) {
	corner, distance, middle, shear := c.Unproject.Len(), (near+far)/2, middleOf(c), float32(0)
	if c.Far == 0 {
		distance = min(distance*(1+corner*corner), far)
		corner, shear, middle = corner*far, middle.Len()*max(far-distance, distance-near), middle.Mul(distance)
	}
	return c.ViewToWorld.Mul4x1(middle.Vec4(-distance, 1)).Vec3(), roundUp(mgl32.Vec2{corner, far - distance}.Len()+shear, 16)
}

// roundUp returns the next value on a ladder that doubles in the given number of steps.
func roundUp(x float32, steps float64) float32 {
	return float32(math.Exp2(math.Ceil(math.Log2(float64(x))*steps) / steps))
}
