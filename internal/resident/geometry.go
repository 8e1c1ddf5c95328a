package resident

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Geometry is every mesh, in a few buffers. Positions stand apart so that shadow maps read
// nothing else. The meshes' own vertices are followed by a copy for each deformed instance, and
// the positions then by where those copies last were.
type Geometry struct {
	Positions, Attributes, Indices gpu.Binding
	// DeformData holds the joints, weights and morph offsets of vertices.
	DeformData gpu.Binding

	parts         map[*scene.Mesh][]*part
	own, deformed int // Numbers of vertices.
}

// part is where a primitive lies in the buffers.
type part struct {
	Topology scene.Topology
	// Unlit says that it has no normals.
	Unlit bool

	firstIndex, indices, firstVertex, vertices int
	bounds                                     scene.Box
	material                                   *scene.Material
	rig                                        rig
}

// packer gathers primitives into the buffers' contents.
type packer struct {
	positions  []mgl32.Vec3
	attributes []spirv.Attributes
	indices    []uint32
	deformData []uint32
}

// sync makes the buffers hold exactly these meshes, with room for copies of the deformed ones.
// The device must be idle.
func (g *Geometry) sync(device *gpu.Device, meshes, deformed []*scene.Mesh) (err error) {
	absent := func(m *scene.Mesh) bool { _, ok := g.parts[m]; return !ok }
	if g.parts != nil && len(meshes) == len(g.parts) && !slices.ContainsFunc(meshes, absent) && countVertices(g.parts, deformed) == g.deformed {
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
			if len(p.Indices) > 0 {
				parts[mesh] = append(parts[mesh], all.add(p))
			}
		}
	}
	g.own, g.deformed = len(all.positions), countVertices(parts, deformed)
	const deformable = gpu.StorageRead | gpu.StorageWrite
	for _, b := range []struct {
		to    *gpu.Binding
		name  string
		usage gpu.Usage
		data  []byte
	}{
		{&g.Positions, "the scene's positions", deformable, gpu.Bytes(append(all.positions, make([]mgl32.Vec3, 2*g.deformed)...))},
		{&g.Attributes, "the scene's vertices", deformable, gpu.Bytes(append(all.attributes, make([]spirv.Attributes, g.deformed)...))},
		{&g.Indices, "the scene's indices", gpu.Indices, gpu.Bytes(all.indices)},
		{&g.DeformData, "the scene's skins and morphs", gpu.StorageRead, gpu.Bytes(all.deformData)},
	} {
		if b.to.Buffer, err = device.NewBufferWith(b.name, b.usage, b.data); err != nil {
			return err
		}
	}
	g.parts = parts
	return nil
}

func countVertices(parts map[*scene.Mesh][]*part, meshes []*scene.Mesh) (n int) {
	for _, mesh := range meshes {
		for _, p := range parts[mesh] {
			n += p.vertices
		}
	}
	return n
}

func (g *Geometry) close() {
	closeBuffers(&g.Positions.Buffer, &g.Attributes.Buffer, &g.Indices.Buffer, &g.DeformData.Buffer)
	g.parts = nil
}

func closeBuffers(buffers ...**gpu.Buffer) {
	for _, b := range buffers {
		(*b).Close()
		*b = nil
	}
}

// complete gives triangles the normals and tangents that their material needs.
func complete(p *scene.Primitive) {
	if p.Topology != scene.Triangles {
		return
	}
	if len(p.Normals) == 0 {
		p.GenerateNormals()
	}
	if m := p.Material; m != nil && len(p.Tangents) == 0 {
		if bumps := cmp.Or(m.NormalMap, m.ClearCoatNormalMap); bumps.Image != nil || m.Hair != nil {
			p.GenerateTangents(bumps.UVSet)
		}
	}
}

// add takes a copy of the primitive, which it completes.
func (all *packer) add(p scene.Primitive) *part {
	complete(&p)
	rig := all.addRig(&p)
	added := &part{
		Topology: p.Topology, Unlit: len(p.Normals) == 0, bounds: grown(rig.rest, speck), material: p.Material, rig: rig,
		firstIndex: len(all.indices), indices: len(p.Indices), firstVertex: len(all.positions), vertices: len(p.Positions),
	}
	all.indices = append(all.indices, p.Indices...)
	all.positions = append(all.positions, p.Positions...)
	all.attributes = slices.Grow(all.attributes, len(p.Positions))
	for i := range p.Positions {
		color, tangent := valueOr(p.Colors, i, mgl32.Vec4{1, 1, 1, 1}), valueOr(p.Tangents, i, mgl32.Vec4{1, 0, 0, 1})
		a := spirv.Attributes{
			UV:      [2]mgl32.Vec2{valueOr(p.UV[0], i, mgl32.Vec2{}), valueOr(p.UV[1], i, mgl32.Vec2{})},
			Color:   [2]uint32{packFractions(color[0], color[1]), packFractions(color[2], color[3])},
			Normal:  packDirection(valueOr(p.Normals, i, mgl32.Vec3{})),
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
