package gltf

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

var lightKinds = map[string]scene.LightKind{"directional": scene.Directional, "point": scene.Point, "spot": scene.Spot}

// light returns a node's KHR_lights_punctual light, or the zero Light.
func (l *loader) light(r ref) (scene.Light, error) {
	if !r.set {
		return scene.Light{}, nil
	}
	source, err := find(l.doc.Extensions.Punctual.Lights, r, "light")
	if err != nil {
		return scene.Light{}, err
	}
	light := scene.Light{
		Kind:      lightKinds[source.Type],
		Color:     source.Color.or(mgl32.Vec3{1, 1, 1}),
		Intensity: l.intensity(source),
		Range:     max(source.Range, 0),

		DividedBy683: l.lightingMode == standard,
	}
	if light.Kind == scene.NoLight {
		return light, located(label("light", r.index, source.Name), fmt.Errorf("type %.20q is unknown", source.Type))
	}
	if !vecmath.Finite(light.Intensity) {
		return light, located(label("light", r.index, source.Name), errors.New("its intensity is too large"))
	}
	for i, channel := range light.Color {
		light.Color[i] = max(channel, 0)
	}
	if light.Kind == scene.Spot {
		light.OuterAngle = mgl32.Clamp(mgl32.RadToDeg(or(source.Spot.OuterConeAngle, math.Pi/4)), 0, 90)
		light.InnerAngle = mgl32.Clamp(mgl32.RadToDeg(source.Spot.InnerConeAngle), 0, light.OuterAngle)
	}
	// In a scene these zeros mean white and 45 degrees. Here they mean no light at all.
	if light.Color == (mgl32.Vec3{}) || light.Kind == scene.Spot && light.OuterAngle == 0 {
		light.Intensity = 0
	}
	err = readLightExtras(&light, source.Extras)
	return light, located(label("light", r.index, source.Name), err)
}

func (l *loader) intensity(light *lightJSON) float32 {
	return float32(max(or(light.Intensity, 1), 0) / l.lightingMode.excess(light))
}
