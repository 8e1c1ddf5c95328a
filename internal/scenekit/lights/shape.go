package lights

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// SunRadius is that of the sun as the Earth sees it, in radians.
const SunRadius = 0.265 * math.Pi / 180

// WidestSun is in degrees across. One past wideSun shows its size in a highlight too.
const WidestSun, wideSun = 30, 1

// Shaped reports whether a light is more than a point with a cone, or than a sun of the usual size.
func Shaped(l scene.Light) bool { return shapeOf(l) != spirv.ShapePoint || PatternOf(l) != Pattern{} }

func shapeOf(l scene.Light) uint32 {
	switch {
	case l.Kind == scene.Sphere, l.Kind == scene.Spot && l.Radius > 0, l.Kind == scene.Directional && l.AngularDiameter > wideSun:
		return spirv.ShapeSphere
	case l.Kind == scene.Tube:
		return spirv.ShapeTube
	case l.Kind == scene.Rectangle:
		return spirv.ShapeRectangle
	case l.Kind == scene.Disc:
		return spirv.ShapeDisc
	}
	return spirv.ShapePoint
}

// metres keeps a size from being nothing, or more than a float can square.
func metres(size float32) float32 { return vecmath.Clamp(size, 1e-4, 1e7) }

// takeSize follows the light's direction, and its unit vector Across.
func (l *Light) takeSize(source scene.Light) {
	switch l.Shape = shapeOf(source); {
	case source.Kind == scene.Directional && source.AngularDiameter > 0:
		l.Extent = mgl32.DegToRad(min(source.AngularDiameter, WidestSun) / 2)
	case source.Kind == scene.Directional:
		l.Extent = SunRadius
	case l.Shape == spirv.ShapeRectangle:
		l.Across, l.Breadth = l.Across.Mul(metres(source.Width)/2), metres(source.Height)/2
		l.Extent = mgl32.Vec2{l.Across.Len(), l.Breadth}.Len()
	case l.Shape == spirv.ShapeTube:
		l.Across, l.Breadth = l.Direction.Mul(metres(source.Length)/2), metres(source.Radius)
		l.Extent = l.Across.Len() + l.Breadth
	case l.Shape != spirv.ShapePoint:
		l.Breadth, l.Extent = metres(source.Radius), metres(source.Radius)
	}
}

// Flat reports whether a lamp shines from one side of a plane.
func (l *Light) Flat() bool { return l.Shape == spirv.ShapeRectangle || l.Shape == spirv.ShapeDisc }
