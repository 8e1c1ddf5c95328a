package bakefile

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"image"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// Placed is a stationary node. Its mesh is the one that it had before any bake.
type Placed struct {
	scene.Node
	ID      scene.NodeID
	ToWorld mgl32.Mat4
}

// Label names the node, or else its mesh.
func (p *Placed) Label() string {
	if p.Name == "" && p.Mesh != nil {
		return cmp.Or(p.Mesh.Name, fmt.Sprint("#", p.ID.Index()))
	}
	return cmp.Or(p.Name, fmt.Sprint("#", p.ID.Index()))
}

// Color returns that of the node's light, in lux or candela.
func (p *Placed) Color() mgl32.Vec3 {
	if placed, sound := lights.Place(p.Light, p.ToWorld); sound {
		return placed.Color
	}
	return mgl32.Vec3{}
}

// Survey is the nodes of a scene that its baked light depends on.
type Survey struct {
	Meshes, Lights []Placed
	// File has what a file records of those, and no light.
	File *File
	// Deferred says that some image that a bake reads has no texels in memory.
	Deferred bool
}

// NewSurvey fails if a mesh is unsound.
func NewSurvey(world *scene.Scene) (*Survey, error) {
	s := &Survey{File: new(File)}
	earlier := map[any]lightmap.Node{}
	for _, bake := range world.Bakes() {
		for id, baked := range (*lightmap.Sealed)(bake).Open().Nodes {
			earlier[id] = cmp.Or(earlier[id], baked)
		}
	}
	sums := checksums{meshes: map[*scene.Mesh][2]uint32{}, images: map[*image.NRGBA]uint32{nil: 0}}
	for id, n := range world.Stationary() {
		n.Light = world.Light(id)
		if earlier[id].Mesh == any(n.Mesh) {
			n.Mesh, _ = earlier[id].Original.(*scene.Mesh)
		}
		p := Placed{n, id, world.World(id)}
		var name Name
		copy(name[:], p.Label())
		if n.Mesh != nil {
			sum, err := sums.ofMesh(n.Mesh)
			if err != nil {
				return nil, err
			}
			s.Meshes = append(s.Meshes, p)
			s.File.Meshes = append(s.File.Meshes, Mesh{Name: name, ToWorld: p.ToWorld, Shape: sum[0], Look: sum[1]})
		}
		if l := n.Light; l.Kind != scene.NoLight {
			s.Lights = append(s.Lights, p)
			s.File.Lights = append(s.File.Lights, Light{Name: name, ToWorld: p.ToWorld, Kind: lights.Form(l), Range: l.Range, OuterAngle: l.OuterAngle})
		}
	}
	for m := range sums.images {
		s.Deferred = s.Deferred || m != nil && len(m.Pix) == 0 && !m.Rect.Empty()
	}
	return s, nil
}

type checksums struct {
	meshes map[*scene.Mesh][2]uint32
	images map[*image.NRGBA]uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// add takes values that have neither pointers nor padding.
func add[T any](sum *uint32, values ...T) {
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
	*sum = crc32.Update(*sum+uint32(len(values)), castagnoli, data)
}

func (c checksums) ofMesh(mesh *scene.Mesh) ([2]uint32, error) {
	sum, known := c.meshes[mesh]
	for i := 0; !known && i < len(mesh.Primitives); i++ {
		p, shape, look := &mesh.Primitives[i], &sum[0], &sum[1]
		if err := p.Validate(); err != nil {
			return sum, fmt.Errorf("mesh %q: primitive %d: %w", mesh.Name, i, err)
		}
		add(shape, p.Topology)
		add(shape, p.Indices...)
		add(shape, p.Positions...)
		add(shape, p.Normals...)
		add(shape, p.UV[0]...)
		add(shape, p.UV[1]...)

		m := MaterialOf(p)
		add(look, p.Colors...)
		add(look, m.BaseColor, m.Emissive.Vec4(m.AlphaCutoff))
		add(look, m.DoubleSided, m.Unlit, m.Hair != nil, m.Transmission > 0, m.Sway.Moves(), ReadsSecondUV(m))
		add(look, m.AlphaMode)
		for _, source := range [...]scene.Map{m.BaseColorMap, m.EmissiveMap} {
			texels, err := c.ofImage(source)
			if err != nil {
				return sum, fmt.Errorf("material %q: %w", m.Name, err)
			}
			add(look, texels, uint32(source.UVSet), uint32(source.Sampler.WrapU), uint32(source.Sampler.WrapV))
			add(look, source.Transform)
		}
	}
	c.meshes[mesh] = sum
	return sum, nil
}

func (c checksums) ofImage(m scene.Map) (uint32, error) {
	sum, known := c.images[m.Image]
	if !known {
		texels, err := m.Texels()
		if err != nil {
			return 0, err
		}
		add(&sum, texels.Pix...)
		c.images[m.Image] = sum
	}
	return sum, nil
}

var defaultMaterial = scene.NewMaterial()

// MaterialOf never returns nil.
func MaterialOf(p *scene.Primitive) *scene.Material { return cmp.Or(p.Material, defaultMaterial) }

// ReadsSecondUV reports whether a material may need the coordinates that a lightmap would take.
func ReadsSecondUV(m *scene.Material) bool {
	for _, source := range [...]scene.Map{
		m.BaseColorMap, m.MetallicRoughnessMap, m.NormalMap, m.OcclusionMap, m.EmissiveMap, m.SpecularMap, m.SpecularColorMap,
		m.ClearCoatMap, m.ClearCoatRoughnessMap, m.ClearCoatNormalMap, m.TransmissionMap, m.ThicknessMap,
		m.SheenColorMap, m.SheenRoughnessMap, m.AnisotropyMap, m.IridescenceMap, m.IridescenceThicknessMap,
		m.DiffuseTransmissionMap, m.DiffuseTransmissionColorMap,
	} {
		if source.Image != nil && source.UVSet == 1 {
			return true
		}
	}
	return m.Shader != nil || m.Hair != nil && m.Hair.ShiftMap.UVSet == 1
}
