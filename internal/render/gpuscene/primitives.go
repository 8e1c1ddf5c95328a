package gpuscene

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/clusters"
	"github.com/keel/keel/scene"
)

// primitiveKey is for one primitive of a mesh.
type primitiveKey struct {
	mesh  *scene.Mesh
	index int
	geometryNeeds
}

// geometryNeeds is what a material asks of the triangles that it is on.
type geometryNeeds struct {
	clusters.Needs
	// inOrder keeps the triangles as they are, since of two translucent ones in one plane the later is on top.
	inOrder bool
}

func needsOf(m *scene.Material) geometryNeeds {
	return geometryNeeds{clusters.NeedsOf(m), isTranslucent(m)}
}

func (rs *requests) addPrimitive(mesh *scene.Mesh, i int, m *scene.Material) {
	rs.add(primitiveKey{mesh, i, needsOf(m)}, mesh.Name)
}

// primitive is the vertices and triangles of one, in the assets' pools.
type primitive struct {
	refCount
	mesh                        *scene.Mesh
	vertices, topology, rigData span
	// shape is replaced, under the assets' lock, when the vertices are edited.
	shape *shape

	// What an edit needs: a checksum of the indices, and how many of the vertices simplifying added.
	editing  sync.Mutex
	added    int
	checksum uint32
}

// shape is what a scene needs to know of a primitive. It never changes.
type shape struct {
	spirv.Submesh
	rig
	topology scene.Topology
	unlit    bool // It has no normals.

	// Trees are built from these, on any goroutine.
	positions []mgl32.Vec3
	hierarchy *meshlet.Hierarchy
	rayLevels []rayLevel
}

func (s *shape) triangles() int {
	if s.topology != scene.Triangles {
		return 0
	}
	return int(s.Indices) / 3
}

func (k primitiveKey) work() int { return 256 * len(k.mesh.Primitives[k.index].Positions) }

func validate(mesh *scene.Mesh, i int) error {
	if err := mesh.Primitives[i].Validate(); err != nil {
		return fmt.Errorf("mesh %q: primitive %d: %w", mesh.Name, i, err)
	}
	return nil
}

func validateMesh(mesh *scene.Mesh) (err error) {
	for i := 0; i < len(mesh.Primitives) && err == nil; i++ {
		err = validate(mesh, i)
	}
	return err
}

// source returns the primitive, with the normals and tangents that its material needs.
func (k primitiveKey) source() (scene.Primitive, error) {
	p := k.mesh.Primitives[k.index]
	if err := validate(k.mesh, k.index); err != nil {
		return p, err
	}
	return k.Complete(p), nil
}

func checksumOf(p *scene.Primitive) uint32 {
	return crc32.Update(uint32(p.Topology), crc32.IEEETable, gpu.Bytes(p.Indices))
}

var indicesPerUnit = gpu.SizeOf[spirv.Cluster](1) / wordBytes

func (k primitiveKey) build(l *loader, _ string) (_ asset, err error) {
	source, err := k.source()
	if err != nil {
		return nil, err
	}
	h := k.buildHierarchy(&source)
	p := &primitive{mesh: k.mesh, added: len(h.Added), checksum: checksumOf(&source)}
	addVertices(&source, h.Added)
	rig, rigData := packRig(&source)
	if p.vertices, err = l.reserve(&l.vertices, len(source.Positions)); err != nil {
		return p, err
	}
	if p.topology, err = l.reserve(&l.topology, len(h.Clusters)+(len(h.Indices)+indicesPerUnit-1)/indicesPerUnit); err != nil {
		return p, err
	}
	if p.rigData, err = l.reserve(&l.rigs, len(rigData)); err != nil {
		return p, err
	}
	firstIndex := p.topology.first + len(h.Clusters)
	p.shape = p.shapeOf(&source, rig, h, firstIndex*indicesPerUnit)
	return p, cmp.Or(l.write(&l.topology, 0, firstIndex, gpu.Bytes(h.Indices)), p.fill(l, &source, p.shape, rigData))
}

func (p *primitive) shapeOf(source *scene.Primitive, r rig, h *meshlet.Hierarchy, firstIndex int) *shape {
	r.influences, r.offsets = r.influences+uint32(p.rigData.first), r.offsets+uint32(p.rigData.first)
	s := &shape{rig: r, topology: source.Topology, unlit: len(source.Normals) == 0, Submesh: spirv.Submesh{
		FirstVertex: uint32(p.vertices.first), FirstIndex: uint32(firstIndex), Indices: uint32(len(source.Indices)),
		FirstCluster: uint32(p.topology.first), Clusters: uint32(len(h.Clusters)), Roots: uint32(h.Roots()),
	}}
	s.Center, s.Extent = vecmath.CenterAndExtent(r.rest)
	s.positions, s.hierarchy, s.rayLevels = slices.Clone(source.Positions), h, rayLevelsOf(h)
	return s
}

// fill sends all that depends on the vertices.
func (p *primitive) fill(l *loader, source *scene.Primitive, s *shape, rigData []uint32) error {
	return cmp.Or(
		l.write(&l.vertices, 0, p.vertices.first, gpu.Bytes(source.Positions)),
		l.write(&l.vertices, 1, p.vertices.first, gpu.Bytes(packAttributes(source))),
		l.write(&l.topology, 0, p.topology.first, gpu.Bytes(packClusters(s.hierarchy.Clusters, s.FirstIndex))),
		l.write(&l.rigs, 0, p.rigData.first, gpu.Bytes(rigData)),
	)
}

func (p *primitive) free(a *Assets) {
	a.vertices.give(p.vertices)
	a.topology.give(p.topology)
	a.rigs.give(p.rigData)
	unlist(a.primitives, p.mesh, p)
}
