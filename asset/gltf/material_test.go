package gltf

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var textured = scene.Map{Image: &image.NRGBA{Pix: []byte{0, 0, 0, 255, 0, 0, 0, 255}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}}

// materials pairs JSON with how it differs from the default. Texture 9 does not exist, and must not be read.
var materials = map[string]func(*scene.Material){
	`{"extras":[1],"normalTexture":null}`: func(*scene.Material) {},
	`{"name":"Oak","doubleSided":true,"alphaMode":"MASK","alphaCutoff":0,"extras":{"textureGroup":"character","fur":{}}}`: func(m *scene.Material) {
		m.Name, m.DoubleSided, m.AlphaMode, m.AlphaCutoff, m.TextureGroup = "Oak", true, scene.AlphaMask, 0, scene.CharacterTextures
	},
	`{"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.3,0.4],"metallicFactor":0,"roughnessFactor":0.5,"metallicRoughnessTexture":{"index":0}}}`: func(m *scene.Material) {
		m.BaseColor, m.Metallic, m.Roughness, m.MetallicRoughnessMap = mgl32.Vec4{0.1, 0.2, 0.3, 0.4}, 0, 0.5, textured
	},
	`{"extensions":{"KHR_materials_clearcoat":{"clearcoatFactor":2,"clearcoatRoughnessFactor":0.25,"clearcoatTexture":{"index":0},"clearcoatNormalTexture":{"index":0,"scale":3}}}}`: func(m *scene.Material) {
		m.ClearCoat, m.ClearCoatRoughness, m.ClearCoatMap, m.ClearCoatNormalMap, m.ClearCoatNormalScale = 1, 0.25, textured, textured, 3
	},
	`{"extensions":{"KHR_materials_clearcoat":{"clearcoatRoughnessTexture":{"index":0}},"KHR_materials_volume":{}}}`: func(m *scene.Material) {
		m.ClearCoatRoughnessMap, m.AttenuationColor = textured, mgl32.Vec3{1, 1, 1}
	},
	`{"extensions":{"KHR_materials_transmission":{"transmissionFactor":0.5,"transmissionTexture":{"index":0}}}}`: func(m *scene.Material) {
		m.Transmission, m.TransmissionMap = 0.5, textured
	},
	`{"extensions":{"KHR_materials_volume":{"thicknessFactor":2,"thicknessTexture":{"index":0},"attenuationDistance":3,"attenuationColor":[0.5,1,-1]}}}`: func(m *scene.Material) {
		m.Thickness, m.ThicknessMap, m.AttenuationDistance, m.AttenuationColor = 2, textured, 3, mgl32.Vec3{0.5, 1, 0}
	},
	`{"extensions":{"KHR_materials_sheen":{"sheenColorFactor":[2,0.5,0],"sheenRoughnessFactor":0.25,"sheenColorTexture":{"index":0}},
		"KHR_materials_anisotropy":{"anisotropyStrength":0.5,"anisotropyRotation":3.14159265,"anisotropyTexture":{"index":0}}}}`: func(m *scene.Material) {
		m.SheenColor, m.SheenRoughness, m.SheenColorMap = mgl32.Vec3{1, 0.5, 0}, 0.25, textured
		m.Anisotropy, m.AnisotropyRotation, m.AnisotropyMap = 0.5, 180, textured
	},
	`{"extensions":{"KHR_materials_iridescence":{"iridescenceFactor":1,"iridescenceIor":0,"iridescenceThicknessMinimum":700,"iridescenceTexture":{"index":0}},
		"KHR_materials_diffuse_transmission":{"diffuseTransmissionFactor":0.5,"diffuseTransmissionTexture":{"index":0}}}}`: func(m *scene.Material) {
		m.Iridescence, m.IridescenceIOR, m.IridescenceThicknessMin, m.IridescenceMap = 1, 1, 700, textured
		m.DiffuseTransmission, m.DiffuseTransmissionMap = 0.5, textured
	},
	`{"extensions":{"KHR_materials_iridescence":{"iridescenceThicknessMaximum":0,"iridescenceThicknessTexture":{"index":0}},
		"KHR_materials_sheen":{"sheenRoughnessTexture":{"index":0}},"KHR_materials_dispersion":{"dispersion":2},
		"KHR_materials_diffuse_transmission":{"diffuseTransmissionColorFactor":[1,0,0],"diffuseTransmissionColorTexture":{"index":0}}}}`: func(m *scene.Material) {
		m.IridescenceThicknessMax, m.IridescenceThicknessMap, m.SheenRoughnessMap, m.Dispersion = 0, textured, textured, 2
		m.DiffuseTransmissionColor, m.DiffuseTransmissionColorMap = mgl32.Vec3{1, 0, 0}, textured
	},
	`{"extras":{"hair":{}}}`: func(m *scene.Material) { m.Hair, m.TextureGroup = scene.NewHair(), scene.CharacterTextures },
	`{"normalTexture":{"index":0,"scale":-2},"occlusionTexture":{"index":0,"strength":0}}`: func(m *scene.Material) {
		m.NormalMap, m.NormalScale, m.OcclusionMap, m.OcclusionStrength = textured, -2, textured, 0
	},
	`{"emissiveFactor":[1,0.5,0],"emissiveTexture":{"index":0},"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":8}}}`: func(m *scene.Material) {
		m.Emissive, m.EmissiveMap = mgl32.Vec3{8, 4, 0}, textured
	},
	`{"extensions":{"KHR_materials_ior":{"ior":0},"KHR_materials_specular":{"specularFactor":0.5,"specularTexture":{"index":0}}}}`: func(m *scene.Material) {
		m.IOR, m.Specular, m.SpecularMap = 0, 0.5, textured
	},
	`{"extensions":{"KHR_materials_ior":{},"KHR_materials_specular":{"specularColorFactor":[2,1,0],"specularColorTexture":{"index":0}}}}`: func(m *scene.Material) {
		m.SpecularColor, m.SpecularColorMap = mgl32.Vec3{2, 1, 0}, textured
	},
	`{"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"normalTexture":{"index":9},"extensions":{"KHR_materials_unlit":{}}}`: func(m *scene.Material) {
		m.Unlit, m.AlphaMode, m.BaseColorMap, m.TextureGroup = true, scene.AlphaBlend, textured, scene.EffectTextures
	},
	`{"pbrMetallicRoughness":{"baseColorTexture":{"index":9}},"extensions":{"KHR_materials_pbrSpecularGlossiness":{
		"diffuseFactor":[1,0,0,1],"specularFactor":[0,0,0],"glossinessFactor":0.75,"specularGlossinessTexture":{"index":0}}}}`: func(m *scene.Material) {
		m.SpecularGlossiness, m.Metallic, m.Roughness = true, 0, 0.25
		m.BaseColor, m.SpecularColor, m.SpecularColorMap = mgl32.Vec4{1, 0, 0, 1}, mgl32.Vec3{}, textured
	},
}

func TestMaterials(t *testing.T) {
	for json, change := range materials {
		want, s := scene.NewMaterial(), triangle().material(json).load(t)
		change(want)
		wantNear(t, json, first(s).Material, want)
		wantNear(t, "warnings", s.Warnings, nil)
	}
}

func TestSamplers(t *testing.T) {
	for json, want := range map[string]scene.Sampler{
		`{}`: {},
		`{"wrapS":33071,"wrapT":33648,"magFilter":9728}`: {WrapU: scene.Clamp, WrapV: scene.Mirror, NearestMag: true},
		`{"minFilter":9728}`:                             {NearestMin: true, NoMips: true},
		`{"minFilter":9729}`:                             {NoMips: true},
		`{"minFilter":9984}`:                             {NearestMin: true, NearestMip: true},
		`{"minFilter":9985}`:                             {NearestMip: true},
		`{"minFilter":9987}`:                             {},
		`{"minFilter":9986}`:                             {NearestMin: true},
	} {
		f := triangle().material(`{"emissiveTexture":{"index":0},"occlusionTexture":{"index":1}}`).
			push("textures", `{"source":0,"sampler":0}`).set("samplers", "[%s]", json)
		m := first(f.load(t)).Material
		wantNear(t, json, m.OcclusionMap.Sampler, want)
		wantNear(t, "no sampler", m.EmissiveMap.Sampler, scene.Sampler{})
	}
}

func TestTextureTransform(t *testing.T) {
	m := first(triangle().material(`{"emissiveTexture":{"index":0,"texCoord":0,"extensions":{"KHR_texture_transform":
		{"offset":[0,1],"rotation":1.5707963,"scale":[0.5,0.25],"texCoord":1}}}}`).load(t)).Material.EmissiveMap
	wantNear(t, "set", m.UVSet, 1)
	wantNear(t, "+U turns up the image", m.Transform.Mul3x1(mgl32.Vec3{1, 0, 1}), mgl32.Vec3{0, 0.5, 1})
	wantNear(t, "+V turns to the right", m.Transform.Mul3x1(mgl32.Vec3{0, 1, 1}), mgl32.Vec3{0.25, 1, 1})
}

func TestHigherTexCoordsAreRemapped(t *testing.T) {
	s := triangle().material(`{"normalTexture":{"index":0,"texCoord":3},"emissiveTexture":{"index":0},"occlusionTexture":{"index":0,"texCoord":2}}`).
		floats("VEC2", 0, 0, 0, 1, 1, 0).primitive(`,"TEXCOORD_0":1,"TEXCOORD_1":1,"TEXCOORD_3":2`, `,"material":0`).load(t)
	p := first(s)
	wantNear(t, "sets", [2]int{p.Material.EmissiveMap.UVSet, p.Material.NormalMap.UVSet}, [2]int{0, 1})
	wantNear(t, "UV", p.UV, [2][]mgl32.Vec2{{{0, 1}, {1, 1}, {0, 0}}, {{0, 0}, {0, 1}, {1, 0}}})
	wantNear(t, "tangent", p.Tangents[0], mgl32.Vec4{0, 1, 0, 1})
	wantNear(t, "the third set's map", p.Material.OcclusionMap, scene.Map{})
	wantNear(t, "warnings", s.Warnings, []string{"hall.glb: material 0: dropped a map on TEXCOORD_2; a material may use two sets of texture coordinates"})
}

func TestWarnings(t *testing.T) {
	s := triangle().material(`{"extras":{"textureGroup":"sky"},"emissiveTexture":{"index":0,"texCoord":1},"normalTexture":{"index":1}}`).
		push("textures", `{"extensions":{"EXT_texture_avif":{"source":0}}}`).
		set("extensionsUsed", `["ACME_fur","KHR_materials_ior","ACME_fur"]`).
		set("extensionsRequired", `["KHR_mesh_quantization"]`).load(t)
	wantNear(t, "warnings", s.Warnings, []string{
		"hall.glb: ignored ACME_fur, which Keel does not read",
		"hall.glb: texture 1: it has no image that Keel reads, so it is left out",
		`hall.glb: material 0: ignored extras.textureGroup "sky"; use "world", "character" or "effects"`,
		`hall.glb: mesh "Door": it has no TEXCOORD_1, which its material needs`,
	})
}
