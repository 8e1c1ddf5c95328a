package studio

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

const (
	physicalSky = "Physical sky"
	paintedSky  = "Painted sky"
	panorama    = "Panorama"
	plainColor  = "Plain colour"
)

var panoramaExtensions = []string{".hdr", ".exr"}

// setEnvironment replaces the stage's. The default sun goes with the default sky, unless the new one needs a sun.
func (s *Studio) setEnvironment(values table, key string, value any) {
	values["environment"] = table{key: value}
	if needsSun := key == "atmosphere" || key == "sky"; needsSun && s.live.sun() == (scene.NodeID{}) {
		values["sun"] = daylight()
	} else if !needsSun && s.live.daylit {
		delete(values, "sun")
	}
}

func (s *Studio) skyGroups() []group {
	e, own := s.live.World.Environment, s.form(at("environment"))
	kind := plainColor
	switch {
	case e.Panorama != nil && own.present["sky"] == true:
		kind = paintedSky
	case e.Panorama != nil:
		kind = panorama
	case e.Sky != scene.Sky{}:
		kind = physicalSky
	}
	kinds := []string{physicalSky, paintedSky, plainColor}
	if kind == panorama { // Otherwise, picking a file makes it one.
		kinds = append(kinds, panorama)
	}
	choice := field{ID: "kind", Label: "Sky", Kind: "choice", Value: kind, Changed: s.document.values["environment"] != nil, edit: func(values table, value any) error {
		switch value {
		case kind:
		case nil:
			delete(values, "environment")
		case physicalSky:
			s.setEnvironment(values, "atmosphere", table{})
		case paintedSky:
			s.setEnvironment(values, "sky", true)
		case plainColor:
			s.setEnvironment(values, "color", rgb(mgl32.Vec3{0.5, 0.5, 0.5}))
		}
		return nil
	}}.among(kinds...)
	name, _ := own.present["panorama"].(string)
	fields := []field{choice, fileField("panorama", "Panorama", name, panoramaExtensions), s.settingField("environment-strength", "Strength")}
	switch kind {
	case panorama:
		fields = append(fields, s.settingField("environment-rotation", "Rotation"))
	case plainColor:
		fields = append(fields, radianceFields(own, "color", "Colour", "Luminance", e.Color, false)...)
	case physicalSky:
		f := s.form(at("environment", "atmosphere"))
		fields = append(fields,
			f.number("clouds", "Clouds", e.Sky.Clouds, fraction), f.number("haze", "Haze", cmp.Or(e.Sky.Haze, 1), scale{Min: 0.1, Max: 30}),
			f.number("night-glow", "Night glow", cmp.Or(e.Sky.NightGlow, 1), scale{Min: 0.1, Max: 10000}))
	}
	groups := []group{{Title: "Sky", Fields: fields}}
	if sun := s.live.sun(); sun != (scene.NodeID{}) {
		return slices.Insert(s.sunGroups(sun), 0, groups...)
	}
	return append(groups, group{Title: "Sun", Fields: []field{button("add-sun", "Add a sun", func(values table) error {
		values["sun"] = daylight()
		return nil
	})}})
}

// fileField shows the name of one. A file arrives as an upload, and not as a value.
func fileField(id, label, path string, extensions []string) field {
	if path != "" {
		path = filepath.Base(path)
	}
	return field{ID: id, Label: label, Kind: "file", Value: path, Choices: extensions, act: func(any) error { return nil }}
}

// radianceFields split one in cd/m² into a colour and a strength.
func radianceFields(f form, key, colorLabel, strengthLabel string, c mgl32.Vec3, optional bool) []field {
	strength, hue := max(c[0], c[1], c[2]), mgl32.Vec3{1, 1, 1}
	if strength > 0 {
		hue = c.Mul(1 / strength)
	}
	product := func(t table, hue any, strength float64) {
		v := vectorOf(hue).Mul(strength)
		t[key] = []any{significant(v[0], 4), significant(v[1], 4), significant(v[2], 4)}
	}
	level := f.derived("number", key+"-strength", strengthLabel, significant(strength, 4), func(t table, value any) { product(t, rgb(hue), numberOf(value)) })
	if optional {
		level = f.resetting(level, key)
	}
	return []field{
		f.derived("color", key+"-hue", colorLabel, rgb(hue), func(t table, value any) {
			v := vectorOf(value)
			product(t, value, float64(cmp.Or(strength, 1))/max(v[0], v[1], v[2], 1e-3))
		}),
		level.on(scale{Min: 0.001, Max: 100000, Unit: "cd/m²"}),
	}
}

func (s *Studio) fogGroups() []group {
	fog, f := s.live.World.Fog, s.form(at("fog"))
	fields := []field{f.resetting(f.number("density", "Density", fog.Density, scale{Min: 0.0001, Max: 1, Unit: "/m"}), "density", "color", "falloff", "height", "anisotropy")}
	if fog.Density > 0 {
		fields = append(fields, f.color("color", "Colour", cmp.Or(fog.Color, mgl32.Vec3{1, 1, 1})),
			f.number("anisotropy", "Halo", fog.Anisotropy, scale{Min: -0.95, Max: 0.95, Step: 0.01}).explained("How much of the light it scatters forward."),
			f.resetting(f.number("falloff", "Falloff", fog.Falloff, scale{Min: 0.1, Max: 1000, Unit: "m"}), "falloff", "height").explained("The height over which it thins by a factor of e."))
	}
	if b := s.live.bounds; fog.Density > 0 && fog.Falloff > 0 {
		fields = append(fields, f.number("height", "Height", fog.Height, scale{Min: rounded(b.Min.Y(), 0) - 1, Max: rounded(b.Max.Y(), 0) + 1, Step: 0.1, Unit: "m"}))
	}
	return []group{{Title: "Fog", Fields: fields}}
}

func (s *Studio) variantGroups() []group {
	const asLoaded = "(As the models have it)"
	f := s.form(at())
	return []group{{Title: "Material variants", Fields: []field{
		f.derived("choice", "variant", "Variant", cmp.Or[any](f.present["variant"], asLoaded), func(t table, value any) {
			if t["variant"] = value; value == asLoaded {
				delete(t, "variant")
			}
		}).among(append([]string{asLoaded}, s.live.variants...)...),
	}}}
}
