package layered

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/layered/internal/meshmap"
	"github.com/keel/keel/scene"
)

// model is the triangles to bake, in the world's space.
type model struct {
	faces []face
	// shape has those first, and then the ones that only cast occlusion.
	shape []meshmap.Triangle
	parts []*part
}

type face struct {
	part     *part
	vertices [3]uint32
}

// part is one primitive where one node puts it. Its own material is the bottom of the stack.
type part struct {
	scene.Primitive
	colors, finishes, normals, occlusion, emission boundMap
	lobes                                          [len(lobes)]boundLobe
}

// tile is what a material with no model is baked on: a square of one metre that faces +Z.
func tile() *scene.Scene {
	white := scene.NewMaterial()
	white.Metallic = 0
	world := new(scene.Scene)
	world.Add(scene.Node{Mesh: &scene.Mesh{Primitives: []scene.Primitive{{
		Material: white, Indices: []uint32{0, 2, 1, 1, 2, 3},
		Positions: []mgl32.Vec3{{-0.5, 0.5, 0}, {0.5, 0.5, 0}, {-0.5, -0.5, 0}, {0.5, -0.5, 0}},
		UV:        [2][]mgl32.Vec2{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}},
	}}}})
	return world
}

func loadModel(ctx context.Context, job *cook.Job, s *source, images *images) (m *model, err error) {
	world := tile()
	if s.Model != "" {
		if world, err = (gltf.Options{AllowOutside: job.AllowOutside}).LoadContext(ctx, job.Path(s.Model)); err != nil {
			return nil, err
		}
		if err := job.Depend(world.Files...); err != nil {
			return nil, err
		}
	}
	m = new(model)
	var others []meshmap.Triangle
	names := map[string]bool{}
	for id, node := range world.Nodes() {
		if node.Mesh == nil {
			continue
		}
		for _, p := range node.Mesh.Primitives {
			if p.Topology != scene.Triangles {
				continue
			}
			p.Material = cmp.Or(p.Material, scene.NewMaterial())
			names[p.Material.Name] = true
			placed := &part{Primitive: place(p, world.MeshToWorld(id))}
			faces, triangles := placed.faces()
			if s.Part != "" && s.Part != p.Material.Name {
				others = append(others, triangles...)
				continue
			}
			if err := placed.bind(images); err != nil {
				return nil, fmt.Errorf("%s: material %q: %w", job.Path(s.Model), p.Material.Name, err)
			}
			m.parts, m.faces, m.shape = append(m.parts, placed), append(m.faces, faces...), append(m.shape, triangles...)
		}
	}
	if s.Part != "" && !names[s.Part] {
		return nil, fmt.Errorf("part is %q, and the model's materials are %q", s.Part, slices.Sorted(maps.Keys(names)))
	}
	if len(m.faces) == 0 {
		return nil, fmt.Errorf("%s has no triangles", job.Path(s.Model))
	}
	m.shape = append(m.shape, others...)
	return m, nil
}

// place returns a copy of a primitive, with normals and tangents, in the world's space.
func place(p scene.Primitive, transform mgl32.Mat4) scene.Primitive {
	p.Influences, p.Targets = nil, nil
	if len(p.Normals) == 0 || len(p.Tangents) == 0 {
		p.GenerateTangents(p.Material.NormalMap.UVSet)
	}
	p.Positions, p.Normals, p.Tangents, p.Indices = slices.Clone(p.Positions), slices.Clone(p.Normals), slices.Clone(p.Tangents), slices.Clone(p.Indices)
	linear := transform.Mat3()
	x, y, z := linear.Cols()
	hand := float32(math.Copysign(1, float64(linear.Det())))
	forNormals := mgl32.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(hand)
	for i, tangent := range p.Tangents {
		p.Positions[i] = mgl32.TransformCoordinate(p.Positions[i], transform)
		p.Normals[i] = unit(forNormals.Mul3x1(p.Normals[i]))
		p.Tangents[i] = unit(linear.Mul3x1(tangent.Vec3())).Vec4(hand * float32(math.Copysign(1, float64(tangent[3]))))
	}
	for i := 0; i < len(p.Indices) && hand < 0; i += 3 {
		p.Indices[i], p.Indices[i+1] = p.Indices[i+1], p.Indices[i]
	}
	return p
}

// faces leaves out those that have no area.
func (p *part) faces() (faces []face, triangles []meshmap.Triangle) {
	for vertices := range slices.Chunk(p.Indices, 3) {
		f := face{p, [3]uint32(vertices)}
		t := meshmap.Triangle{Positions: corners(p.Positions, f.vertices), Normals: corners(p.Normals, f.vertices)}
		if area := t.Face().Len(); area > 1e-6*t.Positions[1].Sub(t.Positions[0]).LenSqr() && area < math.MaxFloat32 {
			faces, triangles = append(faces, f), append(triangles, t)
		}
	}
	return faces, triangles
}

// corners are zero for an attribute that is absent.
func corners[T any](attribute []T, vertices [3]uint32) (values [3]T) {
	for k := 0; k < 3 && len(attribute) > 0; k++ {
		values[k] = attribute[vertices[k]]
	}
	return values
}

func (p *part) bind(images *images) error {
	m := p.Material
	if m.SpecularGlossiness || m.Unlit || m.Hair != nil || m.ClearCoat > 0 || m.Transmission > 0 || m.Anisotropy > 0 || m.Iridescence > 0 {
		return errors.New("only plain metallic-roughness can be baked, with no clear coat, transmission, anisotropy, iridescence, hair or unlit; pick another with part")
	}
	p.colors, p.emission = images.bind(m.BaseColorMap, true), images.bind(m.EmissiveMap, true)
	p.finishes, p.normals, p.occlusion = images.bind(m.MetallicRoughnessMap, false), images.bind(m.NormalMap, false), images.bind(m.OcclusionMap, false)
	p.bindLobes(images)
	return nil
}
