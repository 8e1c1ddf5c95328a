package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// readSurfaceOffsets reads how a morph target changes the texture coordinates and colours that the primitive has.
func (r *geometryReader) readSurfaceOffsets(target *scene.MorphTarget, attributes map[string]ref) {
	for slot, set := range r.needs.texCoords {
		if r.UV[slot] != nil {
			target.UV[slot] = vectors[mgl32.Vec2](r.displacement(attributes, fmt.Sprint("TEXCOORD_", set), "VEC2"))
		}
	}
	if r.Colors != nil {
		target.Colors = vectors[mgl32.Vec4](r.displacement(attributes, "COLOR_0", "VEC3", "VEC4"))
	}
	for _, repaired := range [...]bool{zeroNonFinite(target.UV[0]), zeroNonFinite(target.UV[1]), zeroNonFinite(target.Colors)} {
		if repaired {
			r.note("repaired morph targets that were not finite")
		}
	}
}

// surfaceOffsetBytes is the most that those take for each vertex.
func surfaceOffsetBytes(source *primitiveJSON, needs requirements) (bytes int) {
	for _, target := range source.Targets {
		if target["COLOR_0"].set {
			bytes += 16
		}
		for _, set := range needs.texCoords {
			if target[fmt.Sprint("TEXCOORD_", set)].set {
				bytes += 8
			}
		}
	}
	return bytes
}
