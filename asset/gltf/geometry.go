package gltf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf/internal/draco"
	"github.com/keel/keel/scene"
)

// geometry is a primitive without its material. It has no indices if there is nothing to draw.
type geometry struct {
	scene.Primitive
	lastJoint int      // The highest that moves a vertex.
	notes     []string // Warnings, which wait for the job to end so that their order is fixed.
}

// geometry returns the result of a job that reads a primitive for use with a material.
// Primitives that differ only in the look of their materials share their slices.
func (l *loader) geometry(source *primitiveJSON, m *material, meshLabel string) (*geometry, error) {
	key := fmt.Sprint(source.Attributes, source.Indices, source.mode(), source.Targets, source.Extensions.Draco, m.needs)
	g, ok := l.geometries[key]
	if !ok {
		vertices, corners := l.claimedSize(source)
		if err := l.priceGeometry(source, m.needs, vertices, corners); err != nil {
			return nil, err
		}
		g = new(geometry)
		l.geometries[key] = g
		reader := &geometryReader{geometry: g, loader: l, source: source, needs: m.needs}
		l.jobs = append(l.jobs, job{l.geometryCost(source), func() error { return located(meshLabel, reader.read()) }})
	}
	return g, nil
}

// geometryReader reads one primitive. After its first error, every attribute reads as absent.
type geometryReader struct {
	*geometry
	loader *loader
	source *primitiveJSON
	needs  requirements

	unpacked *draco.Mesh // Nil unless the primitive is compressed. Other readers may share it.
	vertices int         // In each attribute's accessor.
	window   span        // The vertices to read.
	err      error
}

func (r *geometryReader) read() error {
	if !r.source.Attributes["POSITION"].set {
		r.note("skipped a primitive that has no positions")
		return nil
	}
	if err := r.unpackDraco(); err != nil {
		return err
	}
	positions, err := r.open("POSITION", "VEC3")
	if err != nil {
		return fmt.Errorf("POSITION: %w", err)
	}
	r.vertices = positions.count
	if err := r.readIndices(); err != nil {
		return err
	}
	if len(r.Indices) == 0 {
		r.note("skipped a primitive that has too few vertices to draw")
		return nil
	}
	r.readAttributes()
	r.readInfluences()
	r.readTargets()
	if r.err != nil {
		return r.err
	}
	return r.complete()
}

func (r *geometryReader) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// readIndices sets the topology, the indices, and the window of vertices that they need.
func (r *geometryReader) readIndices() error {
	indices, err := r.storedIndices()
	if err != nil {
		return fmt.Errorf("indices: %w", err)
	}
	mode := r.source.mode()
	if r.Topology, r.Indices, err = toList(mode, indices); err != nil || len(r.Indices) == 0 {
		return err
	}
	if (mode == modeTriangles || mode == modeLines) && len(r.Indices) < len(indices) {
		r.note("dropped an incomplete triangle or line")
	}
	first, last := r.Indices[0], r.Indices[0]
	for _, index := range r.Indices {
		first, last = min(first, index), max(last, index)
	}
	if int64(last) >= int64(r.vertices) {
		return fmt.Errorf("index %d is past its %d vertices", last, r.vertices)
	}
	// Exporters may put a whole model in one set of accessors, of which each primitive uses a run.
	r.window = span{int(first), int(last-first) + 1}
	for i := 0; first > 0 && i < len(r.Indices); i++ {
		r.Indices[i] -= first
	}
	return nil
}

func (r *geometryReader) storedIndices() ([]uint32, error) {
	if r.unpacked != nil {
		return slices.Clone(r.unpacked.Indices), nil
	}
	if r.source.Indices.set {
		a, err := r.loader.open(r.source.Indices, "SCALAR")
		if err != nil {
			return nil, err
		}
		return a.indices()
	}
	indices := make([]uint32, r.vertices)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices, nil
}

// attribute returns the window of one of the primitive's attributes, or nil.
func (r *geometryReader) attribute(name string, shapes ...string) *accessor {
	if r.err != nil || !r.source.Attributes[name].set {
		return nil
	}
	a, err := r.open(name, shapes...)
	return r.windowed(name, a, err)
}

// displacement returns the window of one of a morph target's attributes, or nil.
func (r *geometryReader) displacement(target map[string]ref, name string, shapes ...string) *accessor {
	if r.err != nil || !target[name].set {
		return nil
	}
	a, err := r.loader.open(target[name], shapes...)
	return r.windowed(name, a, err)
}

func (r *geometryReader) windowed(name string, a *accessor, err error) *accessor {
	if err == nil && a.count != r.vertices {
		err = fmt.Errorf("it has %d elements for %d vertices", a.count, r.vertices)
	}
	if err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
		return nil
	}
	a.window = r.window
	return a
}

func (r *geometryReader) readAttributes() {
	r.Positions = vectors[mgl32.Vec3](r.attribute("POSITION", "VEC3"))
	r.Normals = vectors[mgl32.Vec3](r.attribute("NORMAL", "VEC3"))
	if r.Normals != nil && r.Topology == scene.Triangles {
		r.Tangents = vectors[mgl32.Vec4](r.attribute("TANGENT", "VEC4"))
	}
	for slot, set := range r.needs.texCoords {
		name := fmt.Sprint("TEXCOORD_", set)
		r.UV[slot] = vectors[mgl32.Vec2](r.attribute(name, "VEC2"))
		if r.UV[slot] == nil && r.needs.sampled[slot] {
			r.note("it has no " + name + ", which its material needs")
		}
	}
	if colors := r.attribute("COLOR_0", "VEC3", "VEC4"); colors != nil {
		r.Colors = vectors[mgl32.Vec4](colors)
		for i := 0; colors.rows == 3 && i < len(r.Colors); i++ {
			r.Colors[i][3] = 1
		}
	}
}

func (r *geometryReader) readInfluences() {
	for set := 0; ; set++ {
		joints := r.attribute(fmt.Sprint("JOINTS_", set), "VEC4")
		weights := r.attribute(fmt.Sprint("WEIGHTS_", set), "VEC4")
		switch {
		case r.err != nil || joints == nil && weights == nil:
			return
		case joints == nil || weights == nil:
			r.err = fmt.Errorf("it has only one of JOINTS_%d and WEIGHTS_%[1]d", set)
			return
		}
		influences := make([]scene.Influence, r.window.count)
		for i, data := range weights.stored() {
			weights.decode(influences[i].Weights[:], data)
		}
		joints.normalized = false
		for i, four := range vectors[mgl32.Vec4](joints) {
			for k, joint := range four {
				if influences[i].Joints[k] = uint16(joint); float32(uint16(joint)) != joint {
					r.err = fmt.Errorf("JOINTS_%d: %v is not the index of a joint", set, joint)
					return
				}
			}
		}
		r.Influences = append(r.Influences, influences)
	}
}

func (r *geometryReader) readTargets() {
	for i, attributes := range r.source.Targets {
		if r.err != nil {
			return
		}
		target := scene.MorphTarget{Positions: vectors[mgl32.Vec3](r.displacement(attributes, "POSITION", "VEC3"))}
		if r.Normals != nil {
			target.Normals = vectors[mgl32.Vec3](r.displacement(attributes, "NORMAL", "VEC3"))
		}
		if r.Tangents != nil {
			target.Tangents = vectors[mgl32.Vec3](r.displacement(attributes, "TANGENT", "VEC3", "VEC4"))
		}
		r.readSurfaceOffsets(&target, attributes)
		if r.err == nil && zeroNonFinite(target.Positions) {
			r.err = errors.New("a position is not finite")
		}
		if r.err != nil {
			r.err = fmt.Errorf("morph target %d: %w", i, r.err)
		}
		r.Targets = append(r.Targets, target)
	}
}
