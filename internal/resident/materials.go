package resident

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Material is a scene's material, and what a draw binds for it.
type Material struct {
	*scene.Material
	// Index is its place in World.Materials.
	Index uint32
	// Textures are its maps, in the order of their bindings.
	Textures [spirv.Maps]gpu.Binding
}

var defaultMaterial = scene.NewMaterial()

// mapsOf lists a material's maps in the order of their bindings.
func mapsOf(m *scene.Material) [spirv.Maps]scene.Map {
	return [...]scene.Map{
		spirv.MapBaseColor: m.BaseColorMap, spirv.MapMetallicRoughness: m.MetallicRoughnessMap,
		spirv.MapNormal: m.NormalMap, spirv.MapOcclusion: m.OcclusionMap, spirv.MapEmissive: m.EmissiveMap,
		spirv.MapSpecular: m.SpecularMap, spirv.MapSpecularColor: m.SpecularColorMap,
	}
}

// srgbMaps has a bit for each map that holds colours.
const srgbMaps = 1<<spirv.MapBaseColor | 1<<spirv.MapEmissive | 1<<spirv.MapSpecularColor

// materialTable numbers the materials in use.
type materialTable struct {
	known  map[*scene.Material]*Material
	list   []*Material
	packed []spirv.Material
}

func (t *materialTable) add(source *scene.Material) *Material {
	source = cmp.Or(source, defaultMaterial)
	if t.known == nil {
		t.known = map[*scene.Material]*Material{}
	}
	if t.known[source] == nil {
		t.known[source] = &Material{Material: source, Index: uint32(len(t.list))}
		t.list, t.packed = append(t.list, t.known[source]), append(t.packed, packMaterial(source))
	}
	return t.known[source]
}

func packMaterial(m *scene.Material) spirv.Material {
	p := spirv.Material{
		BaseColor: m.BaseColor, Emissive: m.Emissive, Metallic: m.Metallic, Roughness: m.Roughness,
		SpecularColor: m.SpecularColor, Specular: m.Specular,
		NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength, AlphaCutoff: m.AlphaCutoff,
	}
	if m.SpecularGlossiness {
		p.Flags |= spirv.MaterialSpecularGlossiness
	} else {
		contrast := (m.IOR - 1) / (m.IOR + 1)
		p.SpecularColor = m.SpecularColor.Mul(contrast * contrast)
	}
	if m.Unlit {
		p.Flags |= spirv.MaterialUnlit
	}
	if m.AlphaMode == scene.AlphaBlend {
		p.Flags, p.AlphaCutoff = p.Flags|spirv.MaterialBlended, 0.5 // The cutoff is for its shadow.
	}
	for i, source := range mapsOf(m) {
		if source.Image == nil {
			continue
		}
		p.Present |= 1 << i
		if t := cmp.Or(source.Transform, mgl32.Ident3()); t != mgl32.Ident3() || source.UVSet != 0 {
			p.Transformed |= 1 << i
			p.Transforms[i] = spirv.MapTransform{U: t.Row(0), V: t.Row(1), Set: uint32(source.UVSet)}
		}
	}
	return p
}
