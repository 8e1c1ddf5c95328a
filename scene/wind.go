package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/data/windfield"
)

// Sway is how the wind moves a material's surfaces. Its lengths are metres in the world, whatever
// the mesh's scale. They are limits, of which 12 m/s reaches 70%. The zero Sway stands still.
//
// Swaying comes after skinning, and does not turn normals. While the wind blows, the shadow maps that hold swaying
// things are drawn in every frame. Up to 1,024 instances of a mesh, with up to 262,144 vertices in all, each get
// their own copy of those, so that rays meet them where they are. More than that sway as they are drawn, and rays
// meet them at rest.
type Sway struct {
	// Bend is how far a point is pushed that is Height or more above the mesh's origin. Lower ones
	// go less far, by the square of their height, as in a trunk or a blade of grass.
	// A zero Height means 1.
	Bend, Height float32
	// Flutter is how far a point is blown and shaken whose first V coordinate is 1 or more from Root,
	// as at the tip of a card of leaves or hair. At Root it is held.
	Flutter, Root float32
}

// Moves reports whether the wind has any effect.
func (s Sway) Moves() bool { return s.Bend > 0 || s.Flutter > 0 }

// WindAt returns the air's velocity at a point, at the scene's time.
func (s *Scene) WindAt(point mgl32.Vec3) mgl32.Vec3 { return s.Wind.At(point, s.seconds) }

// Shelter surveys the meshes as they stand now, for the scene's Wind. It leaves out those that are
// hidden, skinned or swaying. Only the square around area has shelter; an empty one means the
// scene's bounds and the lee around them. It reads every triangle, so call it once for a level.
func (s *Scene) Shelter(area Box) *fx.Shelter {
	if area.Empty() {
		area = s.Bounds()
		lee := min(windfield.LeeLength*(area.Max.Y()-area.Min.Y()), max(area.Radius(), 10))
		area = Box{area.Min.Sub(mgl32.Vec3{lee, 0, lee}), area.Max.Add(mgl32.Vec3{lee, 0, lee})}
	}
	return fx.NewShelter(area.Min, area.Max, func(yield func([3]mgl32.Vec3) bool) { s.solidTriangles(s.World, yield) })
}

// solidTriangles yields those of the meshes that are not hidden, skinned or swaying, as place puts their nodes.
func (s *Scene) solidTriangles(place func(NodeID) mgl32.Mat4, yield func([3]mgl32.Vec3) bool) {
	for id, n := range s.Nodes() {
		if n.Mesh == nil || n.Skin != nil || s.Inherited(id).Hidden {
			continue
		}
		for i := range n.Mesh.Primitives {
			if !n.Mesh.Primitives[i].shelters(place(id), yield) {
				return
			}
		}
	}
}

// shelters yields the triangles that stop the wind, and reports whether to go on.
func (p *Primitive) shelters(toWorld mgl32.Mat4, yield func([3]mgl32.Vec3) bool) bool {
	if p.Topology != Triangles || p.Material != nil && p.Material.Sway.Moves() {
		return true
	}
	corners := len(p.Indices)
	if p.Indices == nil {
		corners = len(p.Positions)
	}
	var triangle [3]mgl32.Vec3
	for i := range corners {
		vertex := i
		if p.Indices != nil {
			vertex = int(p.Indices[i])
		}
		if vertex >= len(p.Positions) { // A renderer will refuse it, and say why.
			return true
		}
		if triangle[i%3] = toWorld.Mul4x1(p.Positions[vertex].Vec4(1)).Vec3(); i%3 == 2 && !yield(triangle) {
			return false
		}
	}
	return true
}
