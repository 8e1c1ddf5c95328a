package gltf

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

type clearCoatJSON struct {
	ClearcoatFactor, ClearcoatRoughnessFactor                           float32
	ClearcoatTexture, ClearcoatRoughnessTexture, ClearcoatNormalTexture *mapJSON
}

type transmissionJSON struct {
	TransmissionFactor  float32
	TransmissionTexture *mapJSON
}

type volumeJSON struct {
	ThicknessFactor, AttenuationDistance float32
	ThicknessTexture                     *mapJSON
	AttenuationColor                     tuple[mgl32.Vec3]
}

// readLayers sets what lies over and under a surface, and returns its maps.
func readLayers(m *scene.Material, source *materialJSON) []binding {
	coat, transmission := &source.Extensions.ClearCoat, &source.Extensions.Transmission
	m.ClearCoat, m.ClearCoatRoughness = saturate(coat.ClearcoatFactor), saturate(coat.ClearcoatRoughnessFactor)
	m.ClearCoatNormalScale = or(or(coat.ClearcoatNormalTexture, mapJSON{}).Scale, 1)
	m.Transmission = saturate(transmission.TransmissionFactor)
	maps := []binding{
		{&m.TransmissionMap, transmission.TransmissionTexture}, {&m.ClearCoatMap, coat.ClearcoatTexture},
		{&m.ClearCoatRoughnessMap, coat.ClearcoatRoughnessTexture}, {&m.ClearCoatNormalMap, coat.ClearcoatNormalTexture},
	}
	volume := source.Extensions.Volume
	if volume == nil {
		return maps
	}
	m.Thickness, m.AttenuationDistance = max(volume.ThicknessFactor, 0), max(volume.AttenuationDistance, 0)
	for i, channel := range volume.AttenuationColor.or(mgl32.Vec3{1, 1, 1}) {
		m.AttenuationColor[i] = saturate(channel)
	}
	return append(maps, binding{&m.ThicknessMap, volume.ThicknessTexture})
}
