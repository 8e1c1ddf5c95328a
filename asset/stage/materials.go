package stage

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var (
	skinScatter    = mgl32.Vec3{1, 0.35, 0.2}
	foliageScatter = mgl32.Vec3{0.55, 0.7, 0.15}
	alphaModes     = map[string]scene.AlphaMode{"opaque": scene.AlphaOpaque, "mask": scene.AlphaMask, "blend": scene.AlphaBlend}
)

// readMaterial changes the materials of a name, in the base and in all models.
func (l *loader) readMaterial(t *table) {
	t.require("name")
	name, occurrence, shift := t.text("name"), readOccurrence(t), l.texture(t, "shift-texture", scene.Repeat)
	overrideMaterial(t, scene.NewMaterial(), shift) // On a spare, to check the keys.
	applyShader := l.readShader(t)
	l.later(func() error {
		all := l.named().materials
		found, err := nth(all[name], occurrence)
		if len(all[name]) == 0 {
			return l.unmatched(t, "name", fmt.Errorf("no model has a material %.60q; %s", name, all.nearest(name)))
		} else if err != nil {
			return l.unmatched(t, "occurrence", err)
		}
		for _, m := range found {
			overrideMaterial(t, l.changedMaterial(m), shift)
			applyShader(l.changedMaterial(m))
		}
		for _, p := range l.named().primitives[name] {
			if m := l.changedMaterials[p.Material]; m != nil && m.Hair != nil && p.Tangents == nil {
				p.GenerateTangents(m.NormalMap.UVSet)
			}
		}
		return nil
	})
}

// changedMaterial returns what a material is to be once all sections are read.
func (l *loader) changedMaterial(m *scene.Material) *scene.Material {
	if l.originalMaterials[m] == nil {
		l.originalMaterials[m] = copyMaterial(m)
	}
	if l.changedMaterials[m] == nil {
		l.changedMaterials[m] = copyMaterial(l.originalMaterials[m])
	}
	return l.changedMaterials[m]
}

func copyMaterial(m *scene.Material) *scene.Material {
	if m = new(*m); m.Hair != nil {
		m.Hair = new(*m.Hair)
	}
	return m
}

// commitMaterials also puts back those that an earlier text changed.
func (l *loader) commitMaterials() {
	for m, original := range l.originalMaterials {
		if want := cmp.Or(l.changedMaterials[m], original); !reflect.DeepEqual(m, want) {
			*m, l.updatedMaterials = *copyMaterial(want), append(l.updatedMaterials, m)
		}
	}
}

// overrideMaterial sets what a section gives, and leaves the rest of a material as it is.
func overrideMaterial(t *table, m *scene.Material, shift scene.Map) {
	shading := t.choice("shading", "hair", "skin", "foliage")
	if shading != "" {
		// Either would take the place of what was asked for.
		m.Unlit, m.Scattering = false, scene.NoScattering
	}
	switch shading {
	case "hair":
		m.Hair, m.TextureGroup = cmp.Or(m.Hair, scene.NewHair()), scene.CharacterTextures
		m.Hair.ShiftMap = cmp.Or(shift, m.Hair.ShiftMap)
	case "skin":
		m.Hair, m.Scattering, m.ScatterColor, m.Metallic = nil, scene.SkinScattering, skinScatter, 0
		m.TextureGroup = scene.CharacterTextures
	case "foliage":
		m.Hair, m.Scattering, m.ScatterColor, m.Metallic = nil, scene.FoliageScattering, foliageScatter, 0
		m.DoubleSided = true
	}
	m.BaseColor = t.rgba("color", m.BaseColor)
	if mode, given := alphaModes[t.choice("alpha-mode", "opaque", "mask", "blend")]; given {
		m.AlphaMode = mode
	}
	m.Metallic, m.Roughness = t.number("metallic", fraction, m.Metallic), t.number("roughness", fraction, m.Roughness)
	m.Emissive, m.NormalScale = t.vec3("emissive", brightness, m.Emissive), t.number("normal-scale", span{-16, 16}, m.NormalScale)
	m.ScatterColor = t.vec3("scatter-color", fraction, m.ScatterColor)
	m.ScatterDistance = t.number("scatter-distance", span{0.0001, 0.5}, m.ScatterDistance)
	m.ClearCoat = t.number("clear-coat", fraction, m.ClearCoat)
	m.ClearCoatRoughness = t.number("clear-coat-roughness", fraction, m.ClearCoatRoughness)
	lobeKeys := readLobes(t, m)
	readSway(t, &m.Sway)
	hairKeys := readHair(t, cmp.Or(m.Hair, new(scene.Hair)))

	if shading != "" || !t.has("shading") { // A wrong value is fault enough.
		t.onlyIf(shading == "hair", `shading = "hair"`, append(hairKeys, "shift-texture")...)
		t.onlyIf(shading == "skin" || shading == "foliage", `shading = "skin" or "foliage"`, "scatter-color")
		t.onlyIf(shading == "skin", `shading = "skin"`, "scatter-distance")
		t.onlyIf(shading != "hair", "a material that is not hair", append(lobeKeys, "metallic", "roughness", "clear-coat", "clear-coat-roughness")...)
	}
}

// readLobes sets the factors of sheen, anisotropy, iridescence and what passes through, and returns their keys.
func readLobes(t *table, m *scene.Material) (keys []string) {
	for _, color := range [...]struct {
		key   string
		value *mgl32.Vec3
	}{{"specular-color", &m.SpecularColor}, {"sheen-color", &m.SheenColor}, {"diffuse-transmission-color", &m.DiffuseTransmissionColor}} {
		*color.value = t.vec3(color.key, fraction, *color.value)
		keys = append(keys, color.key)
	}
	return append(keys, readControls(t, []control{
		{"specular", fraction, &m.Specular}, {"ior", span{1, 5}, &m.IOR}, {"transmission", fraction, &m.Transmission},
		{"sheen-roughness", fraction, &m.SheenRoughness},
		{"anisotropy", fraction, &m.Anisotropy}, {"anisotropy-rotation", span{-360, 360}, &m.AnisotropyRotation},
		{"iridescence", fraction, &m.Iridescence}, {"iridescence-ior", span{1, 5}, &m.IridescenceIOR},
		{"iridescence-thickness", span{0, 4000}, &m.IridescenceThicknessMax},
		{"diffuse-transmission", fraction, &m.DiffuseTransmission}, {"dispersion", span{0, 20}, &m.Dispersion},
	})...)
}

// readHair sets the seven controls, and returns their keys.
func readHair(t *table, h *scene.Hair) []string {
	width, offset := span{1, 32}, span{-16, 16}
	return readControls(t, []control{
		{"primary", fraction, &h.Primary}, {"secondary", fraction, &h.Secondary}, {"tertiary", fraction, &h.Tertiary},
		{"primary-width", width, &h.PrimaryWidth}, {"primary-offset", offset, &h.PrimaryOffset},
		{"secondary-width", width, &h.SecondaryWidth}, {"secondary-offset", offset, &h.SecondaryOffset},
	})
}

// control is a number that a section may set.
type control struct {
	key    string
	within span
	value  *float32
}

func readControls(t *table, controls []control) (keys []string) {
	for _, c := range controls {
		*c.value = t.number(c.key, c.within, *c.value)
		keys = append(keys, c.key)
	}
	return keys
}
