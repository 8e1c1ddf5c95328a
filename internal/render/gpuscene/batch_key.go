package gpuscene

import (
	"fmt"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// BatchKey is what surfaces must have in common to be drawn together: a pipeline, and its state.
type BatchKey struct {
	// Program is the materials' own shader if it has a surface function, or nil.
	Program *materialshader.Program
	Model   gbuffer.ShadingModel
	// Plain says that a shader which knows only spirv.PlainMaps will do.
	Plain bool
	// Lobes says that the materials have spirv.MaterialLobes.
	Lobes bool
	// CoatedSkin says that skin lies under their clear coat.
	CoatedSkin bool
	// ShortIndices says that they take 16 bits.
	ShortIndices bool
	Topology     scene.Topology
	Flags        uint32 // Package spirv's.
}

// Is reports whether the key has one of package spirv's flags.
func (k BatchKey) Is(flag uint32) bool { return k.Flags&flag != 0 }

// Deferred reports whether the surfaces go into the G-buffer.
func (k BatchKey) Deferred() bool { return k.Is(spirv.BatchDeferred) }

// Casts reports whether they cast shadows.
func (k BatchKey) Casts() bool { return k.Is(spirv.BatchCasts) }

// Cutout reports whether they have holes.
func (k BatchKey) Cutout() bool { return k.Is(spirv.BatchCutout) }

func flagIf(holds bool, flag uint32) uint32 {
	if holds {
		return flag
	}
	return 0
}

func surfaceProgramOf(m *scene.Material) *materialshader.Program {
	return (*materialshader.Program)(m.Shader).ForSurfaces()
}

// batchKeyOf returns the key of a material's triangles.
func batchKeyOf(m *scene.Material) BatchKey {
	plain := surfaceProgramOf(m) == nil && !m.SpecularGlossiness && modelOf(m) == gbuffer.DefaultLit && !hasLobes(m)
	for slot, source := range mapsOf(m) {
		plain = plain && (source.Image == nil || spirv.PlainMaps>>slot&1 != 0 && !isTransformed(source))
	}
	return BatchKey{
		Program: surfaceProgramOf(m), Model: modelOf(m), Plain: plain, Lobes: hasLobes(m),
		CoatedSkin: modelOf(m) == gbuffer.ClearCoat && m.Scattering == scene.SkinScattering,
		Flags: flagIf(!isTranslucent(m), spirv.BatchDeferred) | flagIf(!transmits(m), spirv.BatchCasts) | flagIf(m.AlphaMode != scene.AlphaOpaque, spirv.BatchCutout) |
			flagIf(m.DoubleSided, spirv.BatchDoubleSided) | flagIf(m.Unlit, spirv.BatchUnlit),
	}
}

func (k BatchKey) withTopology(topology scene.Topology) BatchKey {
	if k.Topology = topology; topology != scene.Triangles {
		k.Flags &^= spirv.BatchDeferred | spirv.BatchCasts
	}
	return k
}

func (p *submesh) batchKey(mirrored bool) BatchKey {
	key := p.material.key.withTopology(p.topology)
	key.ShortIndices = p.Vertices.Format&spirv.VertexShortIndices != 0
	key.Flags |= flagIf(mirrored, spirv.BatchMirrored) | flagIf(p.unlit, spirv.BatchUnlit)
	return key
}

// BatchKeyFor says how a primitive would be drawn.
func BatchKeyFor(p *scene.Primitive) BatchKey {
	return batchKeyOf(materialOf(p)).withTopology(p.Topology)
}

// CheckShader refuses a shader that no loader made.
func CheckShader(m *scene.Material) error {
	if m.Shader != nil && (*materialshader.Program)(m.Shader).Name() == "" {
		return fmt.Errorf("material %q has an empty Shader; load one with package asset/shader", m.Name)
	}
	return nil
}
