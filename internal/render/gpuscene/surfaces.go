package gpuscene

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

var defaultMaterial = scene.NewMaterial()

func materialOf(p *scene.Primitive) *scene.Material { return cmp.Or(p.Material, defaultMaterial) }

// transmits reports whether light passes through a material.
func transmits(m *scene.Material) bool { return m.Transmission > 0 && m.Hair == nil && !m.Unlit }

// isTranslucent reports whether the G-buffer cannot hold a material.
func isTranslucent(m *scene.Material) bool {
	return transmits(m) || m.AlphaMode == scene.AlphaBlend && modelOf(m) != gbuffer.Hair
}

func modelOf(m *scene.Material) gbuffer.ShadingModel {
	switch {
	case m.Unlit:
		return gbuffer.Unlit
	case m.Hair != nil:
		return gbuffer.Hair
	case m.ClearCoat > 0:
		return gbuffer.ClearCoat
	}
	return scatteringOf(m)
}

func scatteringOf(m *scene.Material) gbuffer.ShadingModel {
	switch m.Scattering {
	case scene.SkinScattering:
		return gbuffer.Subsurface
	case scene.FoliageScattering:
		return gbuffer.Foliage
	}
	return gbuffer.DefaultLit
}

// mapsOf lists a material's maps by their slots.
func mapsOf(m *scene.Material) [spirv.Maps]scene.Map {
	maps := [spirv.Maps]scene.Map{
		spirv.MapBaseColor: m.BaseColorMap, spirv.MapMetallicRoughness: m.MetallicRoughnessMap,
		spirv.MapNormal: m.NormalMap, spirv.MapOcclusion: m.OcclusionMap, spirv.MapEmissive: m.EmissiveMap,
		spirv.MapSpecular: m.SpecularMap, spirv.MapSpecularColor: m.SpecularColorMap,
		spirv.MapCoat: m.ClearCoatMap, spirv.MapCoatRoughness: m.ClearCoatRoughnessMap, spirv.MapCoatNormal: m.ClearCoatNormalMap,
		spirv.MapTransmission: m.TransmissionMap, spirv.MapThickness: m.ThicknessMap,
		spirv.MapSheenColor: m.SheenColorMap, spirv.MapSheenRoughness: m.SheenRoughnessMap, spirv.MapAnisotropy: m.AnisotropyMap,
		spirv.MapFilm: m.IridescenceMap, spirv.MapFilmThickness: m.IridescenceThicknessMap,
		spirv.MapDiffuseTransmission: m.DiffuseTransmissionMap, spirv.MapDiffuseTransmissionColor: m.DiffuseTransmissionColorMap,
	}
	if m.Hair != nil {
		maps[spirv.MapHairShift] = m.Hair.ShiftMap
	}
	return maps
}

// These have a bit for each map that holds colours, or normals.
const (
	srgbMaps   = 1<<spirv.MapBaseColor | 1<<spirv.MapEmissive | 1<<spirv.MapSpecularColor | 1<<spirv.MapSheenColor | 1<<spirv.MapDiffuseTransmissionColor
	normalMaps = 1<<spirv.MapNormal | 1<<spirv.MapCoatNormal
)

func isTransformed(m scene.Map) bool {
	return cmp.Or(m.Transform, mgl32.Ident3()) != mgl32.Ident3() || m.UVSet != 0
}

const humanScatterDistance = 0.005

func packMaterial(m *scene.Material) spirv.Material {
	p := spirv.Material{
		BaseColor: m.BaseColor, Emissive: m.Emissive, Metallic: m.Metallic, Roughness: m.Roughness,
		SpecularColor: m.SpecularColor, Specular: m.Specular,
		NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength, Model: uint32(modelOf(m)),
		Coat: m.ClearCoat, CoatRoughness: m.ClearCoatRoughness, CoatNormalScale: m.ClearCoatNormalScale,
		Transmission: min(m.Transmission, 1), Thickness: m.Thickness, IOR: m.IOR, ScatterColor: m.ScatterColor,
		Scattering: uint32(scatteringOf(m)), Parameters: m.ShaderParameters,
	}
	if p.Flags = flagIf(m.DoubleSided, spirv.MaterialDoubleSided); m.SpecularGlossiness {
		p.Flags |= spirv.MaterialSpecularGlossiness
	} else {
		p.SpecularColor = reflectanceOf(m)
	}
	p.Flags |= flagIf(surfaceProgramOf(m) != nil && m.AlphaMode != scene.AlphaOpaque, spirv.MaterialCustomHoles)
	if m.Scattering == scene.SkinScattering {
		p.ScatterCode = spirv.EncodeScatterDistance(cmp.Or(m.ScatterDistance, humanScatterDistance))
	}
	if m.Thickness > math.MaxFloat32 { // Rays that do not follow a volume take it to be one unit deep.
		p.Flags, p.Thickness = p.Flags|spirv.MaterialOpenVolume, 1
	}
	if m.IOR < 1 {
		p.IOR = 1000 // In glTF, 0 stands for an endless one.
	}
	if packLobes(&p, m); m.Unlit {
		p.Emissive, p.Transmission = mgl32.Vec3{}, 0
	}
	for i := 0; i < 3 && m.AttenuationDistance > 0; i++ {
		p.Absorption[i] = -float32(math.Log(max(float64(m.AttenuationColor[i]), 1e-6))) / m.AttenuationDistance
	}
	if h := m.Hair; h != nil {
		p.HairStrength, p.Transmission = mgl32.Vec3{h.Primary, h.Secondary, h.Tertiary}, 0
		p.HairShape = mgl32.Vec4{max(h.PrimaryWidth, 1), max(h.SecondaryWidth, 1), h.PrimaryOffset, h.SecondaryOffset}
	}
	switch m.AlphaMode {
	case scene.AlphaOpaque:
		p.AlphaCutoff = -math.MaxFloat32
	case scene.AlphaMask:
		p.AlphaCutoff = m.AlphaCutoff
	case scene.AlphaBlend:
		p.Flags, p.AlphaCutoff = p.Flags|spirv.MaterialBlended, 0.5 // The cutoff is for shadow maps.
	}
	for i, source := range mapsOf(m) {
		if t := cmp.Or(source.Transform, mgl32.Ident3()); source.Image != nil && isTransformed(source) {
			p.Transformed |= 1 << i
			p.Transforms[i] = spirv.MapTransform{U: t.Row(0), V: t.Row(1), Set: uint32(source.UVSet)}
		}
	}
	return p
}
