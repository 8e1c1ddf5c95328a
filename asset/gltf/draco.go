package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/keel/keel/asset/gltf/internal/draco"
)

// dracoJSON is a primitive's KHR_draco_mesh_compression.
type dracoJSON struct {
	BufferView ref `json:"bufferView"`
	// Attributes has the ID in the compressed mesh of each attribute that is there.
	Attributes map[string]ref `json:"attributes"`
}

var dracoComponents = map[draco.Type]integer{
	draco.Int8: signedByte, draco.Uint8: unsignedByte, draco.Int16: signedShort, draco.Uint16: unsignedShort,
	draco.Uint32: unsignedInt, draco.Float32: float,
}

// planDraco leaves each compressed mesh to be decoded by whichever job first reads it.
func (l *loader) planDraco() error {
	l.dracoMeshes = map[ref]func() (*draco.Mesh, error){}
	var compressed int64
	for _, mesh := range l.doc.Meshes {
		for _, primitive := range mesh.Primitives {
			packed := primitive.Extensions.Draco
			if packed == nil || l.dracoMeshes[packed.BufferView] != nil {
				continue
			}
			l.dracoMeshes[packed.BufferView] = sync.OnceValues(func() (*draco.Mesh, error) { return l.decodeDraco(packed.BufferView) })
			if view, absent := find(l.doc.BufferViews, packed.BufferView, "buffer view"); absent == nil {
				compressed += int64(view.ByteLength)
			}
		}
	}
	l.budget.allowDraco(compressed)
	return nil
}

func (l *loader) decodeDraco(view ref) (*draco.Mesh, error) {
	data, _, err := l.view(view)
	if err != nil {
		return nil, fmt.Errorf("its Draco data: %w", err)
	}
	mesh, err := draco.Decode(data, func(count, bytesEach int) error {
		return cmp.Or(l.ctx.Err(), l.budget.spend(count, bytesEach))
	})
	if err != nil {
		return nil, fmt.Errorf("buffer view %d: %w", view.index, err)
	}
	return mesh, nil
}

// unpackDraco sets the reader's compressed mesh, if the primitive has one. Its counts overrule
// the accessors', which some exporters leave as they were before Draco split or merged vertices.
func (r *geometryReader) unpackDraco() (err error) {
	l, packed := r.loader, r.source.Extensions.Draco
	if packed == nil {
		return nil
	}
	if mode := r.source.mode(); mode != modeTriangles {
		return fmt.Errorf("a primitive of mode %d has Draco data, which holds only triangles; export it without compression", mode)
	}
	if r.unpacked, err = l.dracoMeshes[packed.BufferView](); err != nil {
		return err
	}
	vertices, corners := l.claimedSize(r.source)
	if r.unpacked.Vertices > vertices || len(r.unpacked.Indices) > corners {
		return l.priceGeometry(r.source, r.needs, r.unpacked.Vertices, len(r.unpacked.Indices))
	}
	return nil
}

// open returns one of the primitive's own attributes, from its compressed mesh if it is there.
func (r *geometryReader) open(name string, shapes ...string) (*accessor, error) {
	index := r.source.Attributes[name]
	if r.unpacked == nil || !r.source.Extensions.Draco.Attributes[name].set {
		return r.loader.open(index, shapes...)
	}
	source, err := r.loader.describe(index, shapes)
	if err != nil {
		return nil, err
	}
	id := r.source.Extensions.Draco.Attributes[name].index
	i := slices.IndexFunc(r.unpacked.Attributes, func(a draco.Attribute) bool { return a.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("its Draco data has no attribute %d; export the model again", id)
	}
	values := r.unpacked.Attributes[i]
	// An accessor of floats may stand for integers, and then only Draco says how to read them.
	normalized := source.Normalized || source.ComponentType == float && values.Normalized
	f, err := newFormat(source.Type, dracoComponents[values.Type], normalized)
	if err != nil || values.Components != f.components() {
		return nil, fmt.Errorf("accessor %d: Draco attribute %d, with %d components of type %d, is no %s of glTF's; export the model again",
			index.index, id, values.Components, values.Type, source.Type)
	}
	count := r.unpacked.Vertices
	return &accessor{format: f, count: count, data: values.Data, stride: f.size(), window: span{count: count}}, nil
}
