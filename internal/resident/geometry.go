package resident

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Geometry is every mesh's triangles, in three buffers. Positions stand apart so that shadow
// maps read nothing else.
type Geometry struct {
	Positions, Attributes, Indices gpu.Binding

	parts map[*scene.Mesh][]*part
}

// part is where a primitive lies in the buffers.
type part struct {
	firstIndex, indices, firstVertex int
	bounds                           scene.Box
	material                         *scene.Material
}

// packer gathers primitives into the buffers' contents.
type packer struct {
	positions  []mgl32.Vec3
	attributes []spirv.Attributes
	indices    []uint32
}

// sync makes the buffers hold exactly these meshes. The device must be idle.
func (g *Geometry) sync(device *gpu.Device, meshes []*scene.Mesh) (err error) {
	absent := func(m *scene.Mesh) bool { _, ok := g.parts[m]; return !ok }
	if g.parts != nil && len(meshes) == len(g.parts) && !slices.ContainsFunc(meshes, absent) {
		return nil
	}
	g.close()
	var all packer
	parts := map[*scene.Mesh][]*part{}
	for _, mesh := range meshes {
		parts[mesh] = nil
		for i, p := range mesh.Primitives {
			if err := p.Validate(); err != nil {
				return fmt.Errorf("mesh %q: primitive %d: %w", mesh.Name, i, err)
			}
			if p.Topology == scene.Triangles && len(p.Indices) > 0 {
				parts[mesh] = append(parts[mesh], all.add(p))
			}
		}
	}
	if g.Positions.Buffer, err = device.NewBufferWith("the scene's positions", gpu.StorageRead, gpu.Bytes(all.positions)); err != nil {
		return err
	}
	if g.Attributes.Buffer, err = device.NewBufferWith("the scene's vertices", gpu.StorageRead, gpu.Bytes(all.attributes)); err != nil {
		return err
	}
	if g.Indices.Buffer, err = device.NewBufferWith("the scene's indices", gpu.Indices, gpu.Bytes(all.indices)); err != nil {
		return err
	}
	g.parts = parts
	return nil
}

func (g *Geometry) close() {
	g.Positions.Buffer.Close()
	g.Attributes.Buffer.Close()
	g.Indices.Buffer.Close()
	*g = Geometry{}
}

// add takes a copy of the primitive, which it completes.
func (all *packer) add(p scene.Primitive) *part {
	if len(p.Normals) == 0 {
		p.GenerateNormals()
	}
	if m := p.Material; m != nil && m.NormalMap.Image != nil && len(p.Tangents) == 0 {
		p.GenerateTangents(m.NormalMap.UVSet)
	}
	added := &part{len(all.indices), len(p.Indices), len(all.positions), p.Bounds(), p.Material}
	all.indices = append(all.indices, p.Indices...)
	all.positions = append(all.positions, p.Positions...)
	all.attributes = slices.Grow(all.attributes, len(p.Positions))
	for i, normal := range p.Normals {
		color, tangent := valueOr(p.Colors, i, mgl32.Vec4{1, 1, 1, 1}), valueOr(p.Tangents, i, mgl32.Vec4{1, 0, 0, 1})
		a := spirv.Attributes{
			UV:      [2]mgl32.Vec2{valueOr(p.UV[0], i, mgl32.Vec2{}), valueOr(p.UV[1], i, mgl32.Vec2{})},
			Color:   [2]uint32{packFractions(color[0], color[1]), packFractions(color[2], color[3])},
			Normal:  packDirection(normal),
			Tangent: packDirection(tangent.Vec3()) &^ 1,
		}
		if tangent.W() < 0 {
			a.Tangent |= 1
		}
		all.attributes = append(all.attributes, a)
	}
	return added
}

func valueOr[T any](values []T, i int, absent T) T {
	if i < len(values) {
		return values[i]
	}
	return absent
}

// packFractions is GLSL's packUnorm2x16.
func packFractions(x, y float32) uint32 {
	return uint32(mgl32.Clamp(x, 0, 1)*65535+0.5) | uint32(mgl32.Clamp(y, 0, 1)*65535+0.5)<<16
}

// packDirection folds a direction onto an octahedron, as decodeOctahedral in GLSL expects.
func packDirection(v mgl32.Vec3) uint32 {
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	length := math.Abs(x) + math.Abs(y) + math.Abs(z)
	if !(length > 0) {
		return 0
	}
	if x, y = x/length, y/length; z < 0 {
		x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
	}
	return uint32(uint16(int16(math.Round(x*32767)))) | uint32(uint16(int16(math.Round(y*32767))))<<16
}
