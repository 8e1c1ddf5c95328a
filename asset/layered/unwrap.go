package layered

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/uvatlas"
	"github.com/keel/keel/scene"
)

// unwrap gives every face a place in the texture. It returns the mesh that is written, whose
// triangles are in the faces' order, and the point of it that each texel shows.
func (m *model) unwrap(size int, unwrap string) (*scene.Primitive, *uvatlas.Raster, error) {
	uvs, usable := m.ownCoordinates()
	var raster *uvatlas.Raster
	if usable && unwrap != "always" {
		raster = uvatlas.Rasterize(uvs, size, size)
		if unwrap == "never" || raster.Covered > 0 && raster.Contested <= raster.Covered/1000 {
			return m.mesh(uvs, true), raster, nil
		}
	} else if unwrap == "never" {
		return nil, nil, errors.New("unwrap is never, but the model's texture coordinates are missing or outside 0 to 1")
	}
	triangles := make([][3]mgl32.Vec3, len(m.faces))
	for i := range triangles {
		triangles[i] = m.shape[i].Positions
	}
	uvs, raster, err := uvatlas.Unwrap(triangles, size)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot unwrap the model: %w; raise size", err)
	}
	return m.mesh(uvs, false), raster, nil
}

func (m *model) ownCoordinates() (uvs [][3]mgl32.Vec2, usable bool) {
	const slack = 1e-3
	for _, f := range m.faces {
		uv := corners(f.part.UV[0], f.vertices)
		for _, p := range uv {
			if len(f.part.UV[0]) == 0 || !(min(p[0], p[1]) >= -slack && max(p[0], p[1]) <= 1+slack) {
				return nil, false
			}
		}
		uvs = append(uvs, uv)
	}
	return uvs, true
}

// mesh keeps the model's tangents along with its coordinates, so that the material fits the model too.
func (m *model) mesh(uvs [][3]mgl32.Vec2, own bool) *scene.Primitive {
	type vertex struct {
		position, normal mgl32.Vec3
		tangent          mgl32.Vec4
		uv               mgl32.Vec2
	}
	mesh, indices := new(scene.Primitive), map[vertex]uint32{}
	for i, f := range m.faces {
		for k, index := range f.vertices {
			v := vertex{position: f.part.Positions[index], normal: f.part.Normals[index], uv: uvs[i][k]}
			if own {
				v.tangent = f.part.Tangents[index]
			}
			if _, known := indices[v]; !known {
				indices[v] = uint32(len(mesh.Positions))
				mesh.Positions, mesh.Normals = append(mesh.Positions, v.position), append(mesh.Normals, v.normal)
				mesh.Tangents, mesh.UV[0] = append(mesh.Tangents, v.tangent), append(mesh.UV[0], v.uv)
			}
			mesh.Indices = append(mesh.Indices, indices[v])
		}
	}
	if !own {
		mesh.GenerateTangents(0)
	}
	return mesh
}
