package gltf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

type material struct {
	*scene.Material // Nil for glTF's default material.
	needs           requirements
	groupIsChosen   bool // By the file, so that no guess may change it.
}

// requirements is what a material asks of the primitives that use it.
type requirements struct {
	texCoords    [2]integer // The TEXCOORD set that fills each of Primitive.UV.
	sampled      [2]bool    // Whether a map reads it.
	tangents     bool
	tangentUVSet int
}

// binding pairs a map with what the file says of it, which may be nothing.
type binding struct {
	target *scene.Map
	source *mapJSON
}

var alphaModes = map[string]scene.AlphaMode{"OPAQUE": scene.AlphaOpaque, "MASK": scene.AlphaMask, "BLEND": scene.AlphaBlend}

func (l *loader) material(r ref) (*material, error) {
	if m, ok := l.materials[r]; ok {
		return m, nil
	}
	m := &material{needs: requirements{texCoords: [2]integer{0, 1}}}
	l.materials[r] = m
	if !r.set {
		return m, nil
	}
	source, err := find(l.doc.Materials, r, "material")
	if err != nil {
		return nil, err
	}
	name := label("material", r.index, source.Name)
	m.Material = scene.NewMaterial()
	m.Name, m.DoubleSided = source.Name, source.DoubleSided
	m.AlphaCutoff = or(source.AlphaCutoff, m.AlphaCutoff)
	var known bool
	if m.AlphaMode, known = alphaModes[cmp.Or(source.AlphaMode, "OPAQUE")]; !known {
		l.warn("%s: alpha mode %.20q is unknown, so it is opaque", name, source.AlphaMode)
	}
	shift, err := l.readHair(m.Material, source.Extras, name)
	if err != nil {
		return nil, located(name, err)
	}
	if err := l.bindMaps(m, append(readShading(m.Material, source), shift...), name); err != nil {
		return nil, located(name, err)
	}
	if !allFinite(m.Emissive) {
		return nil, located(name, errors.New("its emissive strength is too large"))
	}
	if err := m.chooseGroup(source.Extras); err != nil {
		l.warn("%s: %v", name, err)
	}
	return m, nil
}

// readShading sets a material's factors, and returns the maps that its workflow uses,
// the most telling first. Those of another workflow are fallbacks, and are never decoded.
func readShading(m *scene.Material, source *materialJSON) []binding {
	var maps []binding
	pbr, extensions := &source.PbrMetallicRoughness, &source.Extensions
	if old := extensions.SpecularGlossiness; old != nil {
		m.SpecularGlossiness = true
		m.BaseColor = old.DiffuseFactor.or(m.BaseColor)
		m.SpecularColor = old.SpecularFactor.or(m.SpecularColor)
		m.Metallic, m.Roughness = 0, 1-vecmath.Saturate(or(old.GlossinessFactor, 1))
		maps = []binding{{&m.BaseColorMap, old.DiffuseTexture}, {&m.SpecularColorMap, old.SpecularGlossinessTexture}}
	} else {
		specular := &extensions.Specular
		m.BaseColor = pbr.BaseColorFactor.or(m.BaseColor)
		m.Metallic, m.Roughness = vecmath.Saturate(or(pbr.MetallicFactor, 1)), vecmath.Saturate(or(pbr.RoughnessFactor, 1))
		m.IOR = max(or(extensions.Refraction.Ior, m.IOR), 0)
		m.Specular = vecmath.Saturate(or(specular.SpecularFactor, 1))
		m.SpecularColor = specular.SpecularColorFactor.or(m.SpecularColor)
		maps = []binding{
			{&m.BaseColorMap, pbr.BaseColorTexture}, {&m.MetallicRoughnessMap, pbr.MetallicRoughnessTexture},
			{&m.SpecularMap, specular.SpecularTexture}, {&m.SpecularColorMap, specular.SpecularColorTexture},
		}
	}
	if m.Unlit = extensions.Unlit != nil; m.Unlit {
		return maps[:1]
	}
	m.Emissive = source.EmissiveFactor.value.Mul(max(or(extensions.Emissive.EmissiveStrength, 1), 0))
	m.NormalScale = or(or(source.NormalTexture, mapJSON{}).Scale, 1)
	m.OcclusionStrength = vecmath.Saturate(or(or(source.OcclusionTexture, mapJSON{}).Strength, 1))
	maps = append(maps, binding{&m.NormalMap, source.NormalTexture},
		binding{&m.EmissiveMap, source.EmissiveTexture}, binding{&m.OcclusionMap, source.OcclusionTexture})
	return slices.Concat(maps, readLayers(m, source), readLobes(m, source))
}

var textureGroups = map[string]scene.TextureGroup{
	"world": scene.WorldTextures, "character": scene.CharacterTextures, "effects": scene.EffectTextures,
}

// chooseGroup sets the texture group as far as the material alone can tell.
func (m *material) chooseGroup(extras json.RawMessage) error {
	if m.Hair != nil {
		m.TextureGroup = scene.CharacterTextures
	} else if m.Unlit && m.AlphaMode == scene.AlphaBlend {
		m.TextureGroup = scene.EffectTextures
	}
	var known struct {
		TextureGroup any `json:"textureGroup"`
	}
	_ = unmarshal(extras, &known) // Extras need not be an object.
	if known.TextureGroup == nil {
		return nil
	}
	name := fmt.Sprint(known.TextureGroup)
	group, ok := textureGroups[name]
	if !ok {
		return fmt.Errorf(`ignored extras.textureGroup %.20q; use "world", "character" or "effects"`, name)
	}
	m.TextureGroup, m.groupIsChosen = group, true
	return nil
}
