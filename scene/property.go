package scene

import (
	"math"
	"reflect"

	"github.com/go-gl/mathgl/mgl32"
)

// PropertyTrack animates a field of a material, or one of a node other than its pose. A track with
// an unknown Property, or whose Curve does not fit within it, is ignored.
//
// These properties of a material have one component: Metallic, Roughness, NormalScale, OcclusionStrength, IOR,
// Specular, ClearCoat, ClearCoatRoughness, ClearCoatNormalScale, Transmission, Thickness, AttenuationDistance,
// AlphaCutoff, SheenRoughness, Anisotropy, AnisotropyRotation, Iridescence, IridescenceIOR,
// IridescenceThicknessMin, IridescenceThicknessMax, DiffuseTransmission and Dispersion. SpecularColor,
// AttenuationColor, SheenColor and DiffuseTransmissionColor have three. BaseColor has four, and so has Emissive,
// whose last multiplies the others. The Transform of each map but hair's has five: the offset in U and V, the
// rotation in degrees, and the scale in U and V.
//
// A node has Hidden, which holds above 0.5; Weights, with as many components as Rest, which do not blend with those
// of a [Track]; Light.Color, Light.Intensity, Light.Range, Light.InnerAngle and Light.OuterAngle; and
// Camera.FieldOfView, Camera.OrthoHeight, Camera.Near, Camera.Far and Camera.FocusDistance.
//
// Each component blends as a pose does, and is kept within its field's range. A renderer follows the changes
// without being told.
type PropertyTrack struct {
	// Material is the target if it is not nil, and otherwise Node is.
	Material *Material
	Node     NodeID
	// Property names the field as Go does: "Roughness", "NormalMap.Transform", "Light.Color", "Hidden".
	Property string
	// Rest has a value for each component, which holds where no curve applies. Any that it lacks is zero.
	Rest []float32
	// Curve drives as many components as its keys have, starting at FirstComponent.
	Curve          Curve
	FirstComponent int
}

// field says how a property is written. It has one of the two setters.
type field struct {
	width       int // Zero means as wide as the track's Rest.
	setMaterial func(*Material, []float32)
	// setNode reports the change to the scene itself.
	setNode func(s *Scene, i int32, values []float32)
}

// The setters keep values within their ranges, which a cubic spline may overshoot.
const (
	endless = math.MaxFloat32
	// least stands in for a zero that would mean "the default".
	least = 1e-6
)

var materialFields = withMapTransforms(map[string]*field{
	"BaseColor":            factor(4, endless, func(m *Material) []float32 { return m.BaseColor[:] }),
	"SpecularColor":        factor(3, endless, func(m *Material) []float32 { return m.SpecularColor[:] }),
	"AttenuationColor":     factor(3, 1, func(m *Material) []float32 { return m.AttenuationColor[:] }),
	"Metallic":             scalar(0, 1, func(m *Material) *float32 { return &m.Metallic }),
	"Roughness":            scalar(0, 1, func(m *Material) *float32 { return &m.Roughness }),
	"NormalScale":          scalar(-endless, endless, func(m *Material) *float32 { return &m.NormalScale }),
	"OcclusionStrength":    scalar(0, 1, func(m *Material) *float32 { return &m.OcclusionStrength }),
	"IOR":                  scalar(0, endless, func(m *Material) *float32 { return &m.IOR }),
	"Specular":             scalar(0, 1, func(m *Material) *float32 { return &m.Specular }),
	"ClearCoat":            scalar(0, 1, func(m *Material) *float32 { return &m.ClearCoat }),
	"ClearCoatRoughness":   scalar(0, 1, func(m *Material) *float32 { return &m.ClearCoatRoughness }),
	"ClearCoatNormalScale": scalar(-endless, endless, func(m *Material) *float32 { return &m.ClearCoatNormalScale }),
	"Transmission":         scalar(0, 1, func(m *Material) *float32 { return &m.Transmission }),
	"Thickness":            scalar(0, endless, func(m *Material) *float32 { return &m.Thickness }),
	"AttenuationDistance":  scalar(0, endless, func(m *Material) *float32 { return &m.AttenuationDistance }),
	"AlphaCutoff":          scalar(0, endless, func(m *Material) *float32 { return &m.AlphaCutoff }),
	"Emissive":             {width: 4, setMaterial: setEmissive},

	"SheenColor":               factor(3, 1, func(m *Material) []float32 { return m.SheenColor[:] }),
	"SheenRoughness":           scalar(0, 1, func(m *Material) *float32 { return &m.SheenRoughness }),
	"Anisotropy":               scalar(0, 1, func(m *Material) *float32 { return &m.Anisotropy }),
	"AnisotropyRotation":       scalar(-endless, endless, func(m *Material) *float32 { return &m.AnisotropyRotation }),
	"Iridescence":              scalar(0, 1, func(m *Material) *float32 { return &m.Iridescence }),
	"IridescenceIOR":           scalar(1, endless, func(m *Material) *float32 { return &m.IridescenceIOR }),
	"IridescenceThicknessMin":  scalar(0, endless, func(m *Material) *float32 { return &m.IridescenceThicknessMin }),
	"IridescenceThicknessMax":  scalar(0, endless, func(m *Material) *float32 { return &m.IridescenceThicknessMax }),
	"DiffuseTransmission":      scalar(0, 1, func(m *Material) *float32 { return &m.DiffuseTransmission }),
	"DiffuseTransmissionColor": factor(3, 1, func(m *Material) []float32 { return m.DiffuseTransmissionColor[:] }),
	"Dispersion":               scalar(0, endless, func(m *Material) *float32 { return &m.Dispersion }),
})

// withMapTransforms adds a field such as "NormalMap.Transform" for each of a material's maps.
func withMapTransforms(fields map[string]*field) map[string]*field {
	for f := range reflect.TypeFor[Material]().Fields() {
		if f.Type == reflect.TypeFor[Map]() {
			fields[f.Name+".Transform"] = mapTransform(f.Index)
		}
	}
	return fields
}

var nodeFields = map[string]*field{
	"Hidden":             {width: 1, setNode: setHidden},
	"Weights":            {setNode: setWeights},
	"Light.Color":        {width: 3, setNode: setLightColor},
	"Light.Intensity":    lightScalar(0, endless, func(l *Light) *float32 { return &l.Intensity }),
	"Light.Range":        lightScalar(0, endless, func(l *Light) *float32 { return &l.Range }),
	"Light.InnerAngle":   lightScalar(0, 90, func(l *Light) *float32 { return &l.InnerAngle }),
	"Light.OuterAngle":   lightScalar(least, 90, func(l *Light) *float32 { return &l.OuterAngle }),
	"Camera.FieldOfView": cameraScalar(least, 179.9, func(c *Camera) *float32 { return &c.FieldOfView }),
	"Camera.OrthoHeight": cameraScalar(least, endless, func(c *Camera) *float32 { return &c.OrthoHeight }),
	"Camera.Near":        cameraScalar(0, endless, func(c *Camera) *float32 { return &c.Near }),
	"Camera.Far":         cameraScalar(least, endless, func(c *Camera) *float32 { return &c.Far }),

	"Camera.FocusDistance": cameraScalar(least, endless, func(c *Camera) *float32 { return &c.FocusDistance }),
}

func factor(width int, high float32, of func(*Material) []float32) *field {
	return &field{width: width, setMaterial: func(m *Material, values []float32) {
		for i, x := range values {
			of(m)[i] = mgl32.Clamp(x, 0, high)
		}
	}}
}

func scalar(low, high float32, of func(*Material) *float32) *field {
	return &field{width: 1, setMaterial: func(m *Material, values []float32) { *of(m) = mgl32.Clamp(values[0], low, high) }}
}

// setEmissive takes a colour and a strength.
func setEmissive(m *Material, values []float32) {
	for i := range m.Emissive {
		m.Emissive[i] = min(max(values[i], 0)*max(values[3], 0), endless)
	}
}

// mapTransform takes an offset, a rotation in degrees and a scale, as KHR_texture_transform combines them.
func mapTransform(index []int) *field {
	return &field{width: 5, setMaterial: func(m *Material, values []float32) {
		sin64, cos64 := math.Sincos(float64(values[2]) * math.Pi / 180)
		sin, cos, u, v := float32(sin64), float32(cos64), values[3], values[4]
		to := reflect.ValueOf(m).Elem().FieldByIndex(index).Addr().Interface().(*Map)
		to.Transform = mgl32.Mat3{cos * u, -sin * u, 0, sin * v, cos * v, 0, values[0], values[1], 1}
	}}
}

func setHidden(s *Scene, i int32, values []float32) {
	_ = s.SetHidden(s.id(i), values[0] > 0.5) // The node exists.
}

func setWeights(s *Scene, i int32, values []float32) {
	if s.slots[i].overridden&weights == 0 && s.content(i).setWeights(values) {
		s.touch(i)
	}
}

func setLightColor(s *Scene, i int32, values []float32) {
	n, color := s.content(i), mgl32.Vec3{max(values[0], 0), max(values[1], 0), max(values[2], 0)}
	if n.Light.Kind != NoLight && (n.Light.Color != color || !n.tinted) {
		n.Light.Color, n.tinted = color, true
		s.markReplaced(i)
	}
}

func lightScalar(low, high float32, of func(*Light) *float32) *field {
	return &field{width: 1, setNode: func(s *Scene, i int32, values []float32) {
		if to, x := of(&s.content(i).Light), mgl32.Clamp(values[0], low, high); *to != x {
			*to = x
			s.markReplaced(i)
		}
	}}
}

// cameraScalar reports nothing, since a renderer is handed its camera in each frame.
func cameraScalar(low, high float32, of func(*Camera) *float32) *field {
	return &field{width: 1, setNode: func(s *Scene, i int32, values []float32) {
		if c := s.content(i).Camera; c != nil {
			*of(c) = mgl32.Clamp(values[0], low, high)
		}
	}}
}
