package gltf

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

type sheenJSON struct {
	SheenColorFactor      tuple[mgl32.Vec3] `json:"sheenColorFactor"`
	SheenRoughnessFactor  float32           `json:"sheenRoughnessFactor"`
	SheenColorTexture     *mapJSON          `json:"sheenColorTexture"`
	SheenRoughnessTexture *mapJSON          `json:"sheenRoughnessTexture"`
}

type anisotropyJSON struct {
	AnisotropyStrength float32  `json:"anisotropyStrength"`
	AnisotropyRotation float32  `json:"anisotropyRotation"`
	AnisotropyTexture  *mapJSON `json:"anisotropyTexture"`
}

type iridescenceJSON struct {
	IridescenceFactor           float32  `json:"iridescenceFactor"`
	IridescenceIor              *float32 `json:"iridescenceIor"`
	IridescenceThicknessMinimum *float32 `json:"iridescenceThicknessMinimum"`
	IridescenceThicknessMaximum *float32 `json:"iridescenceThicknessMaximum"`
	IridescenceTexture          *mapJSON `json:"iridescenceTexture"`
	IridescenceThicknessTexture *mapJSON `json:"iridescenceThicknessTexture"`
}

type diffuseTransmissionJSON struct {
	DiffuseTransmissionFactor       float32           `json:"diffuseTransmissionFactor"`
	DiffuseTransmissionColorFactor  tuple[mgl32.Vec3] `json:"diffuseTransmissionColorFactor"`
	DiffuseTransmissionTexture      *mapJSON          `json:"diffuseTransmissionTexture"`
	DiffuseTransmissionColorTexture *mapJSON          `json:"diffuseTransmissionColorTexture"`
}

type dispersionJSON struct {
	Dispersion float32 `json:"dispersion"`
}

// readLobes sets sheen, anisotropy, iridescence, diffuse transmission and dispersion, and returns their maps.
func readLobes(m *scene.Material, source *materialJSON) []binding {
	extensions := &source.Extensions
	sheen, anisotropy, film, through := &extensions.Sheen, &extensions.Anisotropy, &extensions.Iridescence, &extensions.DiffuseTransmission
	m.SheenColor, m.SheenRoughness = vecmath.Saturate3(sheen.SheenColorFactor.value), vecmath.Saturate(sheen.SheenRoughnessFactor)
	m.Anisotropy = vecmath.Saturate(anisotropy.AnisotropyStrength)
	m.AnisotropyRotation = mgl32.Clamp(mgl32.RadToDeg(anisotropy.AnisotropyRotation), -math.MaxFloat32, math.MaxFloat32)
	m.Iridescence, m.IridescenceIOR = vecmath.Saturate(film.IridescenceFactor), max(or(film.IridescenceIor, m.IridescenceIOR), 1)
	m.IridescenceThicknessMin = max(or(film.IridescenceThicknessMinimum, m.IridescenceThicknessMin), 0)
	m.IridescenceThicknessMax = max(or(film.IridescenceThicknessMaximum, m.IridescenceThicknessMax), 0)
	m.DiffuseTransmission = vecmath.Saturate(through.DiffuseTransmissionFactor)
	m.DiffuseTransmissionColor = vecmath.Saturate3(through.DiffuseTransmissionColorFactor.or(m.DiffuseTransmissionColor))
	m.Dispersion = max(extensions.Dispersion.Dispersion, 0)
	return []binding{
		{&m.SheenColorMap, sheen.SheenColorTexture}, {&m.SheenRoughnessMap, sheen.SheenRoughnessTexture},
		{&m.AnisotropyMap, anisotropy.AnisotropyTexture},
		{&m.IridescenceMap, film.IridescenceTexture}, {&m.IridescenceThicknessMap, film.IridescenceThicknessTexture},
		{&m.DiffuseTransmissionMap, through.DiffuseTransmissionTexture}, {&m.DiffuseTransmissionColorMap, through.DiffuseTransmissionColorTexture},
	}
}
