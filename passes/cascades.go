package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// cascadeMargin leaves room around a cascade's sphere for the border that sunShadow dissolves.
const cascadeMargin = 1.12

// aimCascades gives the strongest sun that casts shadows its maps. Each covers a sphere, whose
// size does not change as the camera turns, and which moves in whole texels: so edges do not crawl.
func (f *frame) aimCascades() {
	sun := -1
	for i, l := range f.lights.sources[:f.constants.Suns] {
		if l.CastsShadow && (sun < 0 || l.Strength() > f.lights.sources[sun].Strength()) {
			sun = i
		}
	}
	if sun < 0 || f.world.Bounds.Radius() == 0 {
		return
	}
	light := &f.lights.packed[sun]
	f.constants.ToSun = light.Direction.Mul(-1)
	sceneCenter, sceneRadius := f.world.Bounds.Center(), roundUp(f.world.Bounds.Radius(), 8)
	splits := f.cascadeSplits(sceneCenter, sceneRadius)
	light.Shadow = 0
	for i := range cascades {
		center, radius := f.sliceSphere(splits[i], splits[i+1])
		whole := radius >= sceneRadius
		if whole {
			center, radius = sceneCenter, sceneRadius
		}
		f.aimSunAt(i, center, radius*cascadeMargin)
		if light.Faces++; whole {
			return
		}
	}
}

// aimSunAt makes a map cover a sphere, moved to the nearest whole texel.
func (f *frame) aimSunAt(i int, center mgl32.Vec3, radius float32) {
	toLight := scene.Camera{Target: f.constants.ToSun.Mul(-1)}.View()
	texel := 2 * radius / f.atlas.views[i].Size
	center = toLight.Mul4x1(center.Vec4(1)).Vec3()
	for axis := range center {
		center[axis] = -texel * float32(math.Round(float64(center[axis]/texel)))
	}
	projection := scene.Camera{OrthoHeight: 2 * radius, Near: -radius, Far: radius}.Projection(1)
	f.aim(i, projection.Mul4(mgl32.Translate3D(center.Elem())).Mul4(toLight), 2*radius, f.constants.ToSun.Vec4(0))
}

// cascadeSplits returns the distances from the camera at which cascades begin and end.
// They stay the same while the camera is within the scene.
func (f *frame) cascadeSplits(sceneCenter mgl32.Vec3, sceneRadius float32) (splits [cascades + 1]float32) {
	near, length := max(min(f.constants.Near, 0), -2*sceneRadius), 2*sceneRadius // An orthographic view may begin behind the eye.
	length -= near
	if outside := f.eye.position.Sub(sceneCenter).Len() - sceneRadius; outside > 0 && near == 0 {
		step := sceneRadius / 4
		near, length = float32(math.Floor(float64(outside/step)))*step*0.75, length+step
		length += near / 3 // What the 0.75 took, which allows for a scene off to one side.
	}
	length = min(length, f.Settings.ShadowDistance)

	// Each cascade is longer than the last by the factor that makes the first about a metre long,
	// or as long as it is far away.
	growth := min(max(math.Cbrt(float64(length/max(near, 1))), 1.01), 4)
	for i := range splits {
		splits[i] = near + length*float32((math.Pow(growth, float64(i))-1)/(math.Pow(growth, cascades)-1))
	}
	return splits
}

// sliceSphere returns the smallest sphere around the view between two distances.
func (f *frame) sliceSphere(near, far float32) (center mgl32.Vec3, radius float32) {
	c := &f.constants
	corner, distance := c.Unproject.Len(), (near+far)/2
	if c.Far == 0 {
		distance = min(distance*(1+corner*corner), far)
		corner *= far
	}
	return c.ViewToWorld.Mul4x1(mgl32.Vec4{0, 0, -distance, 1}).Vec3(), roundUp(mgl32.Vec2{corner, far - distance}.Len(), 16)
}

// roundUp returns the next value on a ladder that doubles in the given number of steps.
func roundUp(x float32, steps float64) float32 {
	return float32(math.Exp2(math.Ceil(math.Log2(float64(x))*steps) / steps))
}
