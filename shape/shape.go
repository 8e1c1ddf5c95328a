// Package shape makes simple meshes, for props and stand-ins that need no file.
//
// Each has one primitive, with normals and texture coordinates. A nil material means that of
// [scene.NewMaterial]. Make a mesh once and give it to many nodes: a renderer then keeps one copy.
package shape

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// Floor returns a square around the origin that faces +Y, and shows the whole of a texture.
func Floor(material *scene.Material, side float32) *scene.Mesh {
	return meshgen.Mesh(material, meshgen.Floor(side))
}

// Box returns a box around the origin, with the whole of a texture on each face.
func Box(material *scene.Material, size mgl32.Vec3) *scene.Mesh {
	return meshgen.Mesh(material, meshgen.Box(size.Elem()))
}

// BevelBox returns a box around the origin whose edges are cut back, by at most half of its
// shortest side, and shade as if they were round. Texture coordinates are in metres.
func BevelBox(material *scene.Material, size mgl32.Vec3, bevel float32) *scene.Mesh {
	return meshgen.Mesh(material, meshgen.BevelBox(size, max(min(bevel, size.X()/2, size.Y()/2, size.Z()/2), 0)))
}

// Sphere returns a sphere of 1,024 triangles around the origin, wrapped in the whole of a texture.
func Sphere(material *scene.Material, radius float32) *scene.Mesh {
	return meshgen.Mesh(material, meshgen.Sphere(radius, 16))
}

// Lathe turns a profile of (radius, height) points about +Y, to make a cylinder, a cone or a vase.
// Give the points from the top down, and one twice for a crease. Texture coordinates are in metres.
// With fewer than three sides or two points, the mesh is empty.
func Lathe(material *scene.Material, sides int, profile ...mgl32.Vec2) *scene.Mesh {
	if sides < 3 || len(profile) < 2 {
		return &scene.Mesh{}
	}
	return meshgen.Mesh(material, meshgen.Lathe(sides, profile...))
}
