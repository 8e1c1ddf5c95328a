package studio

import (
	"slices"

	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/scene"
)

func (s *Studio) objectGroups(id scene.NodeID) []group {
	n, _ := s.live.World.Node(id)
	var shown *material
	var materials []*material
	var labels []string
	for _, p := range n.Mesh.Primitives {
		if m := s.live.material(func(m material) bool { return m.Material == p.Material }); m != nil && !slices.Contains(materials, m) {
			if materials, labels = append(materials, m), append(labels, m.label()); shown == nil || itemOf(m.section) == s.slot {
				shown = m
			}
		}
	}
	fields := []field{s.form(sectionOf(s.live.Node(id))).visible(n.Hidden)}
	if shown == nil {
		return []group{{Title: "Object", Fields: fields}}
	}
	fields = append(fields, field{ID: "slot", Label: "Material", Kind: "choice", Value: shown.label(), Choices: labels, act: func(value any) error {
		s.slot = itemOf(materials[slices.Index(labels, value.(string))].section)
		return nil
	}}.explained("A change shows on every object that has the material."))
	return append([]group{{Title: "Object", Fields: fields}}, s.materialGroups(shown)...)
}

func (s *Studio) materialGroups(m *material) []group {
	f := s.form(sectionOf(m.section))
	surface := []field{f.resetting(f.derived("color", "color", "Base colour", rgb(m.BaseColor.Vec3()), func(t table, value any) {
		t["color"] = value
		if was := tomlfile.List(f.present["color"]); len(was) == 4 { // The opacity stays.
			t["color"] = append(tomlfile.List(value), was[3])
		}
	}), "color").explained("It multiplies the texture, if there is one.")}
	if m.AlphaMode == scene.AlphaBlend {
		surface = append(surface, f.derived("number", "opacity", "Opacity", rounded(m.BaseColor.W(), 4), func(t table, value any) {
			t["color"] = append(rgb(m.BaseColor.Vec3()), value)
		}).on(fraction))
	}
	emission := group{Title: "Emission", Fields: radianceFields(f, "emissive", "Colour", "Luminance", m.Emissive, true)}
	if m.Hair != nil || m.Unlit {
		return []group{{Title: "Surface", Fields: surface}, emission}
	}
	surface = append(surface, f.number("metallic", "Metallic", m.Metallic, fraction), f.number("roughness", "Roughness", m.Roughness, fraction),
		f.number("specular", "Specular", m.Specular, fraction), f.color("specular-color", "Its colour", m.SpecularColor))
	if m.NormalMap.Image != nil {
		surface = append(surface, f.number("normal-scale", "Normal map", m.NormalScale, scale{Max: 4, Step: 0.05}))
	}
	return []group{
		{Title: "Surface", Fields: surface}, emission,
		{Title: "Coat and sheen", Closed: m.ClearCoat+m.SheenColor.Len()+m.Anisotropy+m.Iridescence == 0, Fields: []field{
			f.number("clear-coat", "Clear coat", m.ClearCoat, fraction), f.number("clear-coat-roughness", "Its roughness", m.ClearCoatRoughness, fraction),
			f.color("sheen-color", "Sheen", m.SheenColor), f.number("sheen-roughness", "Its roughness", m.SheenRoughness, fraction),
			f.number("anisotropy", "Anisotropy", m.Anisotropy, fraction), f.number("anisotropy-rotation", "Its direction", m.AnisotropyRotation, turn),
			f.number("iridescence", "Iridescence", m.Iridescence, fraction),
			f.number("iridescence-thickness", "Film thickness", m.IridescenceThicknessMax, scale{Max: 1200, Step: 5, Unit: "nm"}),
		}},
		{Title: "Transmission", Closed: m.Transmission+m.DiffuseTransmission == 0, Fields: []field{
			f.number("transmission", "Clear", m.Transmission, fraction), f.number("ior", "IOR", m.IOR, scale{Min: 1, Max: 2.5, Step: 0.01}),
			f.number("dispersion", "Dispersion", m.Dispersion, scale{Max: 5, Step: 0.05}),
			f.number("diffuse-transmission", "Diffuse", m.DiffuseTransmission, fraction), f.color("diffuse-transmission-color", "Its colour", m.DiffuseTransmissionColor),
		}},
	}
}
