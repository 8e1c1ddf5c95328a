package gpuscene

import (
	"cmp"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

var clusterBytes = gpu.SizeOf[spirv.Cluster](1)

// packedPrimitive is what goes into the pools, but for the clusters, which name their own place there.
type packedPrimitive struct {
	positions, attributes, rig []uint32
	indices                    []byte
}

func (p *primitive) topologyUnits() int {
	return int(p.shape.Clusters) + (len(p.unplaced.indices)+clusterBytes-1)/clusterBytes
}

// place sends the primitives among some new assets. They take their room in order, and a pool grows
// once for them all, so whether they fit does not depend on which core was first.
func (l *loader) place(made []asset, placed func(i int)) error {
	l.coming = map[*pool]int{}
	defer func() { l.coming = nil }()
	for _, a := range made {
		if p, ok := a.(*primitive); ok {
			l.coming[&l.positions] += len(p.unplaced.positions) + spareWords
			l.coming[&l.attributes] += len(p.unplaced.attributes) + spareWords
			l.coming[&l.topology] += p.topologyUnits()
			l.coming[&l.rigs] += len(p.unplaced.rig)
		}
	}
	for i, a := range made {
		if p, ok := a.(*primitive); ok {
			if err := p.place(l); err != nil {
				return err
			}
			placed(i)
		}
	}
	return nil
}

func (p *primitive) place(l *loader) (err error) {
	s, packed := p.shape, p.unplaced
	if p.topology, err = l.reserve(&l.topology, p.topologyUnits()); err != nil {
		return err
	}
	if p.rigData, err = l.reserve(&l.rigs, len(packed.rig)); err != nil {
		return err
	}
	if err := p.placeVertices(l, s, packed); err != nil {
		return err
	}
	indexUnit := p.topology.first + int(s.Clusters)
	s.FirstCluster, s.FirstIndex = uint32(p.topology.first), uint32(indexUnit*clusterBytes/indexBytes(s.vertices))
	rigStart := uint32(p.rigData.first)
	s.influences, s.offsets, s.slopes = s.influences+rigStart, s.offsets+rigStart, s.slopes+rigStart
	p.unplaced = nil
	return cmp.Or(l.write(&l.topology, indexUnit, packed.indices), p.fill(l, s, packed))
}

// placeVertices gives a new shape room of its own for them.
func (p *primitive) placeVertices(l *loader, s *shape, packed *packedPrimitive) error {
	spans, err := l.reserveVertices(len(packed.positions), len(packed.attributes))
	p.vertices = append(p.vertices, spans)
	s.Vertices.Positions, s.Vertices.Attributes = uint32(spans.positions.first), uint32(spans.attributes.first)
	return err
}

// fill sends all that depends on the vertices.
func (p *primitive) fill(l *loader, s *shape, packed *packedPrimitive) error {
	return cmp.Or(
		l.write(&l.positions, int(s.Vertices.Positions), gpu.Bytes(packed.positions)),
		l.write(&l.attributes, int(s.Vertices.Attributes), gpu.Bytes(packed.attributes)),
		l.write(&l.topology, p.topology.first, gpu.Bytes(packClusters(s.hierarchy.Clusters, s.FirstIndex, s.Vertices.Step))),
		l.write(&l.rigs, p.rigData.first, gpu.Bytes(packed.rig)),
	)
}
