package gltf

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

type clearCoatJSON struct {
	ClearcoatFactor           float32  `json:"clearcoatFactor"`
	ClearcoatRoughnessFactor  float32  `json:"clearcoatRoughnessFactor"`
	ClearcoatTexture          *mapJSON `json:"clearcoatTexture"`
	ClearcoatRoughnessTexture *mapJSON `json:"clearcoatRoughnessTexture"`
	ClearcoatNormalTexture    *mapJSON `json:"clearcoatNormalTexture"`
}

type transmissionJSON struct {
	TransmissionFactor  float32  `json:"transmissionFactor"`
	TransmissionTexture *mapJSON `json:"transmissionTexture"`
}

type volumeJSON struct {
	ThicknessFactor     float32           `json:"thicknessFactor"`
	AttenuationDistance float32           `json:"attenuationDistance"`
	ThicknessTexture    *mapJSON          `json:"thicknessTexture"`
	AttenuationColor    tuple[mgl32.Vec3] `json:"attenuationColor"`
}

// readLayers sets what lies over and under a surface, and returns its maps.
func readLayers(m *scene.Material, source *materialJSON) []binding {
	coat, transmission := &source.Extensions.ClearCoat, &source.Extensions.Transmission
	m.ClearCoat, m.ClearCoatRoughness = vecmath.Saturate(coat.ClearcoatFactor), vecmath.Saturate(coat.ClearcoatRoughnessFactor)
	m.ClearCoatNormalScale = or(or(coat.ClearcoatNormalTexture, mapJSON{}).Scale, 1)
	m.Transmission = vecmath.Saturate(transmission.TransmissionFactor)
	maps := []binding{
		{&m.TransmissionMap, transmission.TransmissionTexture}, {&m.ClearCoatMap, coat.ClearcoatTexture},
		{&m.ClearCoatRoughnessMap, coat.ClearcoatRoughnessTexture}, {&m.ClearCoatNormalMap, coat.ClearcoatNormalTexture},
	}
	volume := source.Extensions.Volume
	if volume == nil {
		return maps
	}
	m.Thickness, m.AttenuationDistance = max(volume.ThicknessFactor, 0), max(volume.AttenuationDistance, 0)
	m.AttenuationColor = vecmath.Saturate3(volume.AttenuationColor.or(mgl32.Vec3{1, 1, 1}))
	return append(maps, binding{&m.ThicknessMap, volume.ThicknessTexture})
}
