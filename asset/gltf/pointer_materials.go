package gltf

import (
	"reflect"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

const (
	inPBR          = "pbrMetallicRoughness/"
	inSpecular     = "extensions/KHR_materials_specular/"
	inGlossiness   = "extensions/KHR_materials_pbrSpecularGlossiness/"
	inClearCoat    = "extensions/KHR_materials_clearcoat/"
	inTransmission = "extensions/KHR_materials_transmission/"
	inVolume       = "extensions/KHR_materials_volume/"

	inSheen               = "extensions/KHR_materials_sheen/"
	inAnisotropy          = "extensions/KHR_materials_anisotropy/"
	inIridescence         = "extensions/KHR_materials_iridescence/"
	inDiffuseTransmission = "extensions/KHR_materials_diffuse_transmission/"
)

func (r *pointerReader) inMaterial(material ref, path string) (to pointee, err error) {
	source, err := find(r.doc.Materials, material, "material")
	if err != nil || r.materials[material] == nil {
		return to, err
	}
	m := r.materials[material].Material
	if texture, part, isTransform := strings.Cut(path, "/extensions/KHR_texture_transform/"); isTransform {
		to = transformAt(source, texture, part)
	} else {
		to = factorAt(m, source, path)
	}
	isFallback := m.SpecularGlossiness && (strings.HasPrefix(path, inPBR) || strings.HasPrefix(path, inSpecular))
	if to.Property == "" || isFallback || !m.SpecularGlossiness && strings.HasPrefix(path, inGlossiness) {
		return to, errNotDrawn
	}
	to.Material = m
	return to, nil
}

// factors has the field of scene.Material that each path animates as a whole.
var factors = map[string]string{
	inPBR + "baseColorFactor":                                "BaseColor",
	inGlossiness + "diffuseFactor":                           "BaseColor",
	inPBR + "metallicFactor":                                 "Metallic",
	inPBR + "roughnessFactor":                                "Roughness",
	inGlossiness + "glossinessFactor":                        "Roughness",
	"alphaCutoff":                                            "AlphaCutoff",
	"normalTexture/scale":                                    "NormalScale",
	"occlusionTexture/strength":                              "OcclusionStrength",
	"extensions/KHR_materials_ior/ior":                       "IOR",
	inSpecular + "specularFactor":                            "Specular",
	inSpecular + "specularColorFactor":                       "SpecularColor",
	inGlossiness + "specularFactor":                          "SpecularColor",
	inClearCoat + "clearcoatFactor":                          "ClearCoat",
	inClearCoat + "clearcoatRoughnessFactor":                 "ClearCoatRoughness",
	inClearCoat + "clearcoatNormalTexture/scale":             "ClearCoatNormalScale",
	inTransmission + "transmissionFactor":                    "Transmission",
	inVolume + "thicknessFactor":                             "Thickness",
	inVolume + "attenuationDistance":                         "AttenuationDistance",
	inVolume + "attenuationColor":                            "AttenuationColor",
	inSheen + "sheenColorFactor":                             "SheenColor",
	inSheen + "sheenRoughnessFactor":                         "SheenRoughness",
	inAnisotropy + "anisotropyStrength":                      "Anisotropy",
	inAnisotropy + "anisotropyRotation":                      "AnisotropyRotation",
	inIridescence + "iridescenceFactor":                      "Iridescence",
	inIridescence + "iridescenceIor":                         "IridescenceIOR",
	inIridescence + "iridescenceThicknessMinimum":            "IridescenceThicknessMin",
	inIridescence + "iridescenceThicknessMaximum":            "IridescenceThicknessMax",
	inDiffuseTransmission + "diffuseTransmissionFactor":      "DiffuseTransmission",
	inDiffuseTransmission + "diffuseTransmissionColorFactor": "DiffuseTransmissionColor",
	"extensions/KHR_materials_dispersion/dispersion":         "Dispersion",
}

// factorAt returns the zero pointee for a path that it does not know.
func factorAt(m *scene.Material, source *materialJSON, path string) (to pointee) {
	switch field := reflect.ValueOf(m).Elem().FieldByName(factors[path]); field.Kind() {
	case reflect.Float32:
		to = whole(factors[path], float32(field.Float()))
	case reflect.Array:
		to = whole(factors[path], slices.Clone(field.Slice(0, field.Len()).Interface().([]float32))...)
	}
	emissive := source.EmissiveFactor.value.Vec4(or(source.Extensions.Emissive.EmissiveStrength, 1))
	switch path {
	case "emissiveFactor":
		return partOf("Emissive", 0, 3, emissive[:]...)
	case "extensions/KHR_materials_emissive_strength/emissiveStrength":
		return partOf("Emissive", 3, 1, emissive[:]...)
	case inGlossiness + "glossinessFactor":
		return to.converted(conversion{scale: -1, offset: 1})
	case inAnisotropy + "anisotropyRotation":
		return to.converted(toDegrees)
	}
	return to
}

// transformAt returns the zero pointee unless the material has that texture.
func transformAt(source *materialJSON, texture, part string) pointee {
	name, info := mapAt(source, texture)
	if info == nil {
		return pointee{}
	}
	t := or(info.Extensions.Transform, transformJSON{})
	scale, property := t.Scale.or(mgl32.Vec2{1, 1}), name+".Transform"
	rest := []float32{t.Offset.value.X(), t.Offset.value.Y(), mgl32.RadToDeg(t.Rotation), scale.X(), scale.Y()}
	switch part {
	case "offset":
		return partOf(property, 0, 2, rest...)
	case "rotation":
		return partOf(property, 2, 1, rest...).converted(toDegrees)
	case "scale":
		return partOf(property, 3, 2, rest...)
	}
	return pointee{}
}

// mapAt returns the field of scene.Material that a texture fills, and what the file says of it.
func mapAt(source *materialJSON, path string) (string, *mapJSON) {
	lit, m, info := *source, new(scene.Material), memberAt(reflect.ValueOf(source), path)
	lit.Extensions.Unlit = nil
	for _, b := range readShading(m, &lit) {
		if !info.IsValid() || b.source != info.Interface() {
			continue
		}
		for field, value := range reflect.ValueOf(m).Elem().Fields() {
			if field.IsExported() && value.Addr().Interface() == b.target {
				return field.Name, b.source
			}
		}
	}
	return "", nil
}

// memberAt follows a path of JSON names into a struct. It returns the zero Value if there is no such member.
func memberAt(v reflect.Value, path string) reflect.Value {
	name, rest, goesOn := strings.Cut(path, "/")
	if v = reflect.Indirect(v); v.Kind() == reflect.Struct && name != "" {
		for field, member := range v.Fields() {
			if field.Tag.Get("json") == name && goesOn {
				return memberAt(member, rest)
			} else if field.Tag.Get("json") == name {
				return member
			}
		}
	}
	return reflect.Value{}
}
