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
	tangents   bool
	tangentSet int
	// inOrder keeps the triangles as they are, since blending shows their order.
	inOrder bool
	// secondUV says that more than a lightmap may read those coordinates.
	secondUV bool
}

func needsOf(m *scene.Material) geometryNeeds {
	bumps, secondUV := cmp.Or(m.NormalMap, m.ClearCoatNormalMap, m.AnisotropyMap), m.Shader != nil
	for _, source := range mapsOf(m) {
		secondUV = secondUV || source.Image != nil && source.UVSet != 0
	}
	return geometryNeeds{bumps.Image != nil || m.Hair != nil || m.Shader != nil || m.Anisotropy > 0, bumps.UVSet, isTranslucent(m), secondUV}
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

	// What an edit needs: the finest level, and a checksum of the indices that it came from.
	editing  sync.Mutex
	finest   meshlet.Levels
	checksum uint32
}

// shape is what a scene needs to know of a primitive. It never changes.
type shape struct {
	spirv.Submesh
	rig
	topology scene.Topology
	unlit    bool // It has no normals.
	clusters int  // The most in any level.

	// Trees are built from these, on any goroutine.
	positions []mgl32.Vec3
	levels    [spirv.MaxLevels][]uint32 // The indices of each, which follow one another on the device.
}

func (s *shape) groups() int { return (s.clusters + spirv.GroupClusters - 1) / spirv.GroupClusters }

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
	if p.Topology == scene.Triangles && len(p.Normals) == 0 {
		p.GenerateNormals()
	}
	if p.Topology == scene.Triangles && len(p.Tangents) == 0 && k.tangents {
		p.GenerateTangents(k.tangentSet)
	}
	return p, nil
}

func checksumOf(p *scene.Primitive) uint32 {
	return crc32.Update(uint32(p.Topology), crc32.IEEETable, gpu.Bytes(p.Indices))
}

const indicesPerUnit = 12

func (k primitiveKey) build(l *loader, _ string) (_ asset, err error) {
	source, err := k.source()
	if err != nil {
		return nil, err
	}
	levels := k.buildLevels(&source)
	p := &primitive{mesh: k.mesh, finest: finestOf(levels, len(source.Indices)), checksum: checksumOf(&source)}
	rig, rigData := packRig(&source)
	if p.vertices, err = l.reserve(&l.vertices, len(source.Positions)); err != nil {
		return p, err
	}
	if p.topology, err = l.reserve(&l.topology, len(levels.Clusters)+(len(levels.Indices)+indicesPerUnit-1)/indicesPerUnit); err != nil {
		return p, err
	}
	if p.rigData, err = l.reserve(&l.rigs, len(rigData)); err != nil {
		return p, err
	}
	firstIndex := p.topology.first + len(levels.Clusters)
	p.shape = p.shapeOf(&source, rig, levels, firstIndex*indicesPerUnit)
	return p, cmp.Or(l.write(&l.topology, 0, firstIndex, gpu.Bytes(levels.Indices)), p.fill(l, &source, p.shape, levels.Clusters, rigData))
}

func (n geometryNeeds) buildLevels(p *scene.Primitive) meshlet.Levels {
	if p.Topology != scene.Triangles || n.inOrder {
		return inOrder(p)
	}
	return meshlet.Build(meshlet.Mesh{Indices: p.Indices, Positions: p.Positions, Normals: p.Normals, UV: p.UV[0]}, n.levelsFor(p))
}

// levelsFor leaves a primitive whole if it has detail that simplifying does not measure.
func (n geometryNeeds) levelsFor(p *scene.Primitive) int {
	if len(p.Colors) > 0 || len(p.UV[1]) > 0 && n.secondUV || len(p.Targets) > 0 || p.Cache != nil {
		return 1
	}
	return spirv.MaxLevels
}

// inOrder makes one level of clusters from consecutive triangles. Lines and points get one without any.
func inOrder(p *scene.Primitive) meshlet.Levels {
	levels := meshlet.Levels{Indices: slices.Clone(p.Indices)}
	if p.Topology == scene.Triangles {
		for first := 0; first < len(p.Indices); first += 3 * meshlet.MaxTriangles {
			levels.Clusters = append(levels.Clusters, meshlet.Cluster{FirstIndex: first, Triangles: min((len(p.Indices)-first)/3, meshlet.MaxTriangles)})
		}
	} else if len(p.Indices) > 0 {
		levels.Clusters = make([]meshlet.Cluster, 1)
	}
	refit(levels, p)
	levels.Levels = []meshlet.Level{{Clusters: len(levels.Clusters)}}
	return levels
}

func refit(levels meshlet.Levels, p *scene.Primitive) {
	if p.Topology == scene.Triangles {
		meshlet.Refit(levels.Clusters, levels.Indices, p.Positions)
	} else if bounds := p.Bounds(); len(levels.Clusters) > 0 {
		levels.Clusters[0].Min, levels.Clusters[0].Max = bounds.Min, bounds.Max
	}
}

func finestOf(levels meshlet.Levels, indices int) meshlet.Levels {
	return meshlet.Levels{
		Indices:  levels.Indices[:indices],
		Clusters: append([]meshlet.Cluster(nil), levels.Clusters[:levels.Levels[0].Clusters]...),
		Levels:   levels.Levels[:1],
	}
}

func (p *primitive) shapeOf(source *scene.Primitive, r rig, levels meshlet.Levels, firstIndex int) *shape {
	r.influences, r.offsets = r.influences+uint32(p.rigData.first), r.offsets+uint32(p.rigData.first)
	s := &shape{rig: r, topology: source.Topology, unlit: len(source.Normals) == 0, Submesh: spirv.Submesh{
		FirstVertex: uint32(p.vertices.first), FirstIndex: uint32(firstIndex), Indices: uint32(len(source.Indices)), LevelCount: uint32(len(levels.Levels)),
	}}
	s.Center, s.Extent = vecmath.CenterAndExtent(r.rest)
	s.positions = slices.Clone(source.Positions)
	for i, level := range levels.Levels {
		if clusters := levels.Clusters[level.FirstCluster:][:level.Clusters]; len(clusters) > 0 {
			last := &clusters[len(clusters)-1]
			s.levels[i] = levels.Indices[clusters[0].FirstIndex : last.FirstIndex+3*last.Triangles]
		}
		s.Levels[i] = spirv.Level{FirstCluster: uint32(p.topology.first + level.FirstCluster), Clusters: uint32(level.Clusters), Error: level.Error}
		s.clusters = max(s.clusters, level.Clusters)
	}
	return s
}

// fill sends all that depends on the vertices.
func (p *primitive) fill(l *loader, source *scene.Primitive, s *shape, clusters []meshlet.Cluster, rigData []uint32) error {
	packed := make([]spirv.Cluster, len(clusters))
	for i, c := range clusters {
		packed[i] = spirv.Cluster{FirstIndex: s.FirstIndex + uint32(c.FirstIndex), Triangles: uint32(c.Triangles), Cone: c.ConeAxis.Vec4(c.ConeCos)}
		packed[i].Center, packed[i].Extent = vecmath.CenterAndExtent(scene.Box{Min: c.Min, Max: c.Max})
	}
	return cmp.Or(
		l.write(&l.vertices, 0, p.vertices.first, gpu.Bytes(source.Positions)),
		l.write(&l.vertices, 1, p.vertices.first, gpu.Bytes(packAttributes(source))),
		l.write(&l.topology, 0, p.topology.first, gpu.Bytes(packed)),
		l.write(&l.rigs, 0, p.rigData.first, gpu.Bytes(rigData)),
	)
}

func (p *primitive) free(a *Assets) {
	a.vertices.give(p.vertices)
	a.topology.give(p.topology)
	a.rigs.give(p.rigData)
	unlist(a.primitives, p.mesh, p)
}
