package gpuscene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// mostReflectance is the most that GBufferB holds of a dielectric's.
const mostReflectance = 0.16

// reflectanceOf returns a dielectric's, seen head on, before its maps and its Specular.
func reflectanceOf(m *scene.Material) mgl32.Vec3 {
	contrast := (m.IOR - 1) / (m.IOR + 1)
	return m.SpecularColor.Mul(contrast * contrast)
}

// hasSpecularColor reports whether one number would misstate a material's reflectance. A custom
// shader sets that number, so beside one it takes a hue to overrule it.
func hasSpecularColor(m *scene.Material) bool {
	c, allMetal := m.SpecularColor, m.Metallic >= 1 && m.MetallicRoughnessMap.Image == nil && surfaceProgramOf(m) == nil
	if m.SpecularGlossiness || m.Specular <= 0 || allMetal {
		return false
	}
	return c[0] != c[1] || c[1] != c[2] || m.SpecularColorMap.Image != nil || surfaceProgramOf(m) == nil && (c[0] < 1 || reflectanceOf(m)[0] > mostReflectance)
}

// hasLobes reports whether a material has something that the targets A to F cannot hold.
func hasLobes(m *scene.Material) bool {
	return !m.Unlit && m.Hair == nil && (m.SheenColor != mgl32.Vec3{} || m.Anisotropy > 0 || m.Iridescence > 0 || m.DiffuseTransmission > 0 ||
		hasSpecularColor(m) || m.ClearCoat > 0 && m.Scattering != scene.NoScattering)
}

// NeedsLobeShaders reports whether a material, which may be nil, needs the shaders with spirv.LobesConstant.
func NeedsLobeShaders(m *scene.Material) bool {
	return m != nil && (hasLobes(m) || m.Dispersion > 0 && m.Thickness > 0 && transmits(m))
}

// A film's limits are those of GBufferG. A thicker one has no colour left.
const highestFilmIOR, thickestFilm = 5, 4095

// packLobes needs the IOR in place.
func packLobes(p *spirv.Material, m *scene.Material) {
	p.Dispersion = (p.IOR - 1) * 0.025 * vecmath.Clamp(m.Dispersion, 0, 1000)
	if !hasLobes(m) {
		return
	}
	p.Flags |= spirv.MaterialLobes | flagIf(hasSpecularColor(m), spirv.MaterialSpecularColor)
	p.SheenColor, p.SheenRoughness = vecmath.Saturate3(m.SheenColor), vecmath.Saturate(m.SheenRoughness)
	p.DiffuseTransmission = vecmath.Saturate3(m.DiffuseTransmissionColor).Vec4(vecmath.Saturate(m.DiffuseTransmission))
	p.Film = mgl32.Vec4{
		vecmath.Saturate(m.Iridescence), vecmath.Clamp(m.IridescenceIOR, 1, highestFilmIOR),
		vecmath.Clamp(m.IridescenceThicknessMin, 0, thickestFilm), vecmath.Clamp(m.IridescenceThicknessMax, 0, thickestFilm),
	}
	sin, cos := math.Sincos(float64(vecmath.Clamp(m.AnisotropyRotation, -math.MaxFloat32, math.MaxFloat32)) * math.Pi / 180)
	p.Anisotropy, p.AnisotropyTurn = vecmath.Saturate(m.Anisotropy), mgl32.Vec2{float32(cos), float32(sin)}
}

// admitLobes readies the scene for the first material that needs their shaders.
func (sc *Scene) admitLobes(m *scene.Material) error {
	if sc.Lobes || !NeedsLobeShaders(m) {
		return nil
	}
	err := sc.uploadLobeTables(sc.device)
	sc.Lobes = err == nil
	return err
}
