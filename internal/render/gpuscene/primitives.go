package gpuscene

import (
	"fmt"
	"hash/crc32"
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
	mostTriangles int // Of its finest level, or 0 if it may have all.
}

func primitiveKeyOf(mesh *scene.Mesh, i int, needs geometryNeeds, mostTriangles int) primitiveKey {
	if len(mesh.Primitives[i].Indices)/3 <= mostTriangles {
		mostTriangles = 0
	}
	return primitiveKey{mesh, i, needs, mostTriangles}
}

// geometryNeeds is what a material asks of the triangles that it is on.
type geometryNeeds struct {
	clusters.Needs
	// inOrder keeps the triangles in their order, since of two translucent ones in one plane the later is on top.
	inOrder bool
	// floatUV says that 16 bits could show in its textures.
	floatUV bool
}

func needsOf(m *scene.Material) geometryNeeds {
	return geometryNeeds{clusters.NeedsOf(m), isTranslucent(m), needsFloatUV(m)}
}

// needsUnder is needsOf for a primitive whose own material may be overridden. It keeps what it can of
// the own one's needs, so that the two share their vertices, or at least their levels of detail.
func needsUnder(own, override *scene.Material) geometryNeeds {
	if override == nil {
		return needsOf(own)
	}
	return needsOf(own).adaptedTo(override)
}

func (n geometryNeeds) adaptedTo(override *scene.Material) geometryNeeds {
	wanted := needsOf(override)
	if wanted.floatUV = wanted.floatUV || n.floatUV; n.Cover(wanted.Needs) {
		wanted.Needs = n.Needs
	}
	return wanted
}

// rayNeedsOf leaves out a material's shader, which rays do not run.
func rayNeedsOf(m *scene.Material) clusters.Needs {
	standard := *m
	standard.Shader = nil
	return clusters.NeedsOf(&standard)
}

// suit reports whether triangles that were made for these will do for a material.
func (n geometryNeeds) suit(m *scene.Material, overrides bool) bool {
	return n.adaptedTo(m) == n && (overrides || clusters.NeedsOf(m) == n.Needs)
}

// primitive is the vertices and triangles of one, in the assets' pools.
type primitive struct {
	refCount
	mesh  *scene.Mesh
	needs geometryNeeds
	// vertices ends with those in use. Other scenes may still draw the ones that an edit has outgrown.
	vertices          []vertexSpans
	topology, rigData span
	// order has the source's vertex for each on the device, or is nil if they are the same.
	order []uint32
	// shape is replaced, under the assets' lock, when the vertices are edited.
	shape *shape
	// levels has even those that the shape lacks. It is nil if there is only one, as after an edit. The same lock guards it.
	levels *meshlet.Hierarchy

	unplaced *packedPrimitive // While it is being loaded.

	editing  sync.Mutex
	checksum uint32 // Of the indices, which an edit must leave as they are.
}

// shape is what a scene needs to know of a primitive. It never changes.
type shape struct {
	spirv.Submesh
	rig
	topology  scene.Topology
	unlit     bool // It has no normals.
	coarsened bool // It lacks its finest levels.
	vertices  int  // On the device.

	// Trees are built from these, on any goroutine. They number the vertices as the source does.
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

// differsUnder reports whether a new limit on triangles may give it other levels.
func (s *shape) differsUnder(mostTriangles int) bool {
	return s.coarsened || mostTriangles != 0 && s.triangles() > mostTriangles && s.Roots < s.Clusters
}

func (s *shape) setGeometry(h *meshlet.Hierarchy, positions []mgl32.Vec3) {
	s.positions, s.hierarchy, s.rayLevels = positions, h, rayLevelsOf(h)
	s.Clusters, s.Roots = uint32(len(h.Clusters)), uint32(h.Roots())
	s.Center, s.Extent = vecmath.CenterAndExtent(s.rest)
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

// build leaves the primitive for [loader.place].
func (k primitiveKey) build(l *loader, _ string) (asset, error) {
	source, err := k.source()
	if err != nil {
		return nil, err
	}
	p := &primitive{mesh: k.mesh, needs: k.geometryNeeds, checksum: checksumOf(&source)}
	h := k.buildHierarchy(&source)
	rig, rigData := k.rigOf(&source)
	s := &shape{rig: rig, topology: source.Topology, unlit: len(source.Normals) == 0, Submesh: spirv.Submesh{Indices: uint32(len(source.Indices))}}
	if h.Roots() < len(h.Clusters) {
		l.turn.Lock()
		l.keep(h)
		l.turn.Unlock()
		if p.levels = h; k.mostTriangles != 0 {
			h = h.Coarsened(h.ErrorWithin(k.mostTriangles))
			s.coarsened, s.Indices = h != p.levels, uint32(3*h.Triangles(0))
		}
	}
	positions := positionsOf(&source, h)
	if k.inOrder && source.Topology == scene.Triangles {
		h = h.InOrder(source.Indices, positions)
	}
	s.setGeometry(h, positions)
	o := orderVertices(s, len(rigData) > 0)
	p.shape, p.order, s.vertices = s, o.order, o.count
	s.Vertices = o.layout(attributeFormat(&source, k.floatUV))
	p.unplaced = &packedPrimitive{
		positions: packPositions(s, o.order, &o.grid), attributes: packAttributes(&source, s, o.order), indices: o.packIndices(h.Indices), rig: rigData,
	}
	return p, nil
}

func (p *primitive) free(a *Assets) {
	for _, spans := range p.vertices {
		a.giveVertices(spans)
	}
	a.topology.give(p.topology)
	a.rigs.give(p.rigData)
	unlist(a.primitives, p.mesh, p)
}
