package scene

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/meshlet"
)

// Mesh is a shape made of parts, each with one material.
type Mesh struct {
	Name       string
	Primitives []Primitive
	// Weights are the default weights of the primitives' morph targets.
	Weights []float32
	// Clusters, if not nil, saves a renderer the building of levels of detail, for the primitives that are as they were cooked.
	Clusters *Clusters
}

// Clusters is the cooked levels of detail of a model's meshes. Loading the model finds them.
type Clusters meshlet.Library

// Topology says what a primitive's indices form.
type Topology uint8

// The topologies. A triangle's front is the side from which it winds counter-clockwise.
const (
	Triangles Topology = iota
	Lines
	Points
)

// Primitive is a list of vertices and the indices that join them.
// Each attribute is either nil or as long as Positions.
type Primitive struct {
	Topology Topology
	// Material is the surface. Nil means that of [NewMaterial].
	Material *Material
	// Indices holds three entries for a triangle, two for a line and one for a point.
	Indices   []uint32
	Positions []mgl32.Vec3
	// Normals are of unit length. Nil means flat shading.
	Normals []mgl32.Vec3
	// Tangents point along +U, and W is the sign of the bitangent, cross(normal, tangent).
	// Nil means that they are derived where a normal map needs them.
	Tangents []mgl32.Vec4
	// UV holds two sets of texture coordinates, with the origin at the top left.
	UV [2][]mgl32.Vec2
	// Colors multiply the base colour and alpha. Each is kept within 0 to 1.
	Colors []mgl32.Vec4
	// Influences bind the vertices to a skin, four joints to a set.
	Influences [][]Influence
	Targets    []MorphTarget
	// Cache, if not nil, moves the vertices. Positions are then those of its first frame.
	Cache *Cache
}

// Influence is the pull of up to four joints on one vertex.
type Influence struct {
	// Joints index Skin.Joints.
	Joints  [4]uint16
	Weights [4]float32
}

// MorphTarget holds offsets that are added to a primitive's attributes, times a weight.
type MorphTarget struct {
	Positions, Normals, Tangents []mgl32.Vec3
	UV                           [2][]mgl32.Vec2
	// Colors may be negative. The sum is kept within 0 to 1.
	Colors []mgl32.Vec4
}

// Validate reports an attribute of the wrong length, or an index that names no vertex.
func (p *Primitive) Validate() error {
	count := len(p.Positions)
	for _, attribute := range [...]struct {
		name   string
		length int
	}{
		{"normals", len(p.Normals)}, {"tangents", len(p.Tangents)}, {"colours", len(p.Colors)},
		{"texture coordinates", len(p.UV[0])}, {"second texture coordinates", len(p.UV[1])},
	} {
		if attribute.length != 0 && attribute.length != count {
			return fmt.Errorf("it has %d %s for %d vertices", attribute.length, attribute.name, count)
		}
	}
	for _, set := range p.Influences {
		if len(set) != count {
			return fmt.Errorf("it has %d joint influences for %d vertices", len(set), count)
		}
	}
	for i, target := range p.Targets {
		for _, length := range [...]int{len(target.Positions), len(target.Normals), len(target.Tangents), len(target.UV[0]), len(target.UV[1]), len(target.Colors)} {
			if length != 0 && length != count {
				return fmt.Errorf("morph target %d has %d offsets for %d vertices", i, length, count)
			}
		}
	}
	if p.Topology > Points {
		return fmt.Errorf("topology %d is unknown", p.Topology)
	}
	if corners := 3 - int(p.Topology); len(p.Indices)%corners != 0 {
		return fmt.Errorf("its %d indices are not a multiple of %d", len(p.Indices), corners)
	}
	if len(p.Indices) == 0 && count > 0 {
		return fmt.Errorf("it has %d vertices and no indices", count)
	}
	for _, index := range p.Indices {
		if int(index) >= count {
			return fmt.Errorf("index %d is past its %d vertices", index, count)
		}
	}
	return p.validateCache()
}
