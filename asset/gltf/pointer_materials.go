package gltf

import (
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

// factorAt returns the zero pointee for a path that it does not know.
func factorAt(m *scene.Material, source *materialJSON, path string) pointee {
	emissive := source.EmissiveFactor.value.Vec4(or(source.Extensions.Emissive.EmissiveStrength, 1))
	switch path {
	case inPBR + "baseColorFactor", inGlossiness + "diffuseFactor":
		color := m.BaseColor
		return whole("BaseColor", color[:]...)
	case inPBR + "metallicFactor":
		return whole("Metallic", m.Metallic)
	case inPBR + "roughnessFactor":
		return whole("Roughness", m.Roughness)
	case inGlossiness + "glossinessFactor":
		return whole("Roughness", m.Roughness).converted(conversion{scale: -1, offset: 1})
	case "alphaCutoff":
		return whole("AlphaCutoff", m.AlphaCutoff)
	case "emissiveFactor":
		return partOf("Emissive", 0, 3, emissive[:]...)
	case "extensions/KHR_materials_emissive_strength/emissiveStrength":
		return partOf("Emissive", 3, 1, emissive[:]...)
	case "normalTexture/scale":
		return whole("NormalScale", m.NormalScale)
	case "occlusionTexture/strength":
		return whole("OcclusionStrength", m.OcclusionStrength)
	case "extensions/KHR_materials_ior/ior":
		return whole("IOR", m.IOR)
	case inSpecular + "specularFactor":
		return whole("Specular", m.Specular)
	case inSpecular + "specularColorFactor", inGlossiness + "specularFactor":
		return whole("SpecularColor", m.SpecularColor.X(), m.SpecularColor.Y(), m.SpecularColor.Z())
	case inClearCoat + "clearcoatFactor":
		return whole("ClearCoat", m.ClearCoat)
	case inClearCoat + "clearcoatRoughnessFactor":
		return whole("ClearCoatRoughness", m.ClearCoatRoughness)
	case inClearCoat + "clearcoatNormalTexture/scale":
		return whole("ClearCoatNormalScale", m.ClearCoatNormalScale)
	case inTransmission + "transmissionFactor":
		return whole("Transmission", m.Transmission)
	case inVolume + "thicknessFactor":
		return whole("Thickness", m.Thickness)
	case inVolume + "attenuationDistance":
		return whole("AttenuationDistance", m.AttenuationDistance)
	case inVolume + "attenuationColor":
		return whole("AttenuationColor", m.AttenuationColor.X(), m.AttenuationColor.Y(), m.AttenuationColor.Z())
	}
	return lobeFactorAt(m, path)
}

func lobeFactorAt(m *scene.Material, path string) pointee {
	switch path {
	case inSheen + "sheenColorFactor":
		return whole("SheenColor", m.SheenColor.X(), m.SheenColor.Y(), m.SheenColor.Z())
	case inSheen + "sheenRoughnessFactor":
		return whole("SheenRoughness", m.SheenRoughness)
	case inAnisotropy + "anisotropyStrength":
		return whole("Anisotropy", m.Anisotropy)
	case inAnisotropy + "anisotropyRotation":
		return whole("AnisotropyRotation", m.AnisotropyRotation).converted(toDegrees)
	case inIridescence + "iridescenceFactor":
		return whole("Iridescence", m.Iridescence)
	case inIridescence + "iridescenceIor":
		return whole("IridescenceIOR", m.IridescenceIOR)
	case inIridescence + "iridescenceThicknessMinimum":
		return whole("IridescenceThicknessMin", m.IridescenceThicknessMin)
	case inIridescence + "iridescenceThicknessMaximum":
		return whole("IridescenceThicknessMax", m.IridescenceThicknessMax)
	case inDiffuseTransmission + "diffuseTransmissionFactor":
		return whole("DiffuseTransmission", m.DiffuseTransmission)
	case inDiffuseTransmission + "diffuseTransmissionColorFactor":
		return whole("DiffuseTransmissionColor", m.DiffuseTransmissionColor.X(), m.DiffuseTransmissionColor.Y(), m.DiffuseTransmissionColor.Z())
	case "extensions/KHR_materials_dispersion/dispersion":
		return whole("Dispersion", m.Dispersion)
	}
	return pointee{}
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
	pbr, extensions := &source.PbrMetallicRoughness, &source.Extensions
	old := or(extensions.SpecularGlossiness, specularGlossinessJSON{})
	switch path {
	case inPBR + "baseColorTexture":
		return "BaseColorMap", pbr.BaseColorTexture
	case inPBR + "metallicRoughnessTexture":
		return "MetallicRoughnessMap", pbr.MetallicRoughnessTexture
	case "normalTexture":
		return "NormalMap", source.NormalTexture
	case "occlusionTexture":
		return "OcclusionMap", source.OcclusionTexture
	case "emissiveTexture":
		return "EmissiveMap", source.EmissiveTexture
	case inGlossiness + "diffuseTexture":
		return "BaseColorMap", old.DiffuseTexture
	case inGlossiness + "specularGlossinessTexture":
		return "SpecularColorMap", old.SpecularGlossinessTexture
	case inSpecular + "specularTexture":
		return "SpecularMap", extensions.Specular.SpecularTexture
	case inSpecular + "specularColorTexture":
		return "SpecularColorMap", extensions.Specular.SpecularColorTexture
	case inClearCoat + "clearcoatTexture":
		return "ClearCoatMap", extensions.ClearCoat.ClearcoatTexture
	case inClearCoat + "clearcoatRoughnessTexture":
		return "ClearCoatRoughnessMap", extensions.ClearCoat.ClearcoatRoughnessTexture
	case inClearCoat + "clearcoatNormalTexture":
		return "ClearCoatNormalMap", extensions.ClearCoat.ClearcoatNormalTexture
	case inTransmission + "transmissionTexture":
		return "TransmissionMap", extensions.Transmission.TransmissionTexture
	case inVolume + "thicknessTexture":
		return "ThicknessMap", or(extensions.Volume, volumeJSON{}).ThicknessTexture
	case inSheen + "sheenColorTexture":
		return "SheenColorMap", extensions.Sheen.SheenColorTexture
	case inSheen + "sheenRoughnessTexture":
		return "SheenRoughnessMap", extensions.Sheen.SheenRoughnessTexture
	case inAnisotropy + "anisotropyTexture":
		return "AnisotropyMap", extensions.Anisotropy.AnisotropyTexture
	case inIridescence + "iridescenceTexture":
		return "IridescenceMap", extensions.Iridescence.IridescenceTexture
	case inIridescence + "iridescenceThicknessTexture":
		return "IridescenceThicknessMap", extensions.Iridescence.IridescenceThicknessTexture
	case inDiffuseTransmission + "diffuseTransmissionTexture":
		return "DiffuseTransmissionMap", extensions.DiffuseTransmission.DiffuseTransmissionTexture
	case inDiffuseTransmission + "diffuseTransmissionColorTexture":
		return "DiffuseTransmissionColorMap", extensions.DiffuseTransmission.DiffuseTransmissionColorTexture
	}
	return "", nil
}
