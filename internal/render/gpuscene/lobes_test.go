package gpuscene

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestOnlyMaterialsThatShowALobePayForOne(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*scene.Material)
		pays   bool
	}{
		"plastic":                 {func(*scene.Material) {}, false},
		"less specular":           {func(m *scene.Material) { m.Specular = 0.3 }, false},
		"a coat":                  {func(m *scene.Material) { m.ClearCoat = 1 }, false},
		"no strengths":            {func(m *scene.Material) { m.SheenRoughness, m.AnisotropyRotation, m.IridescenceIOR = 1, 9, 2 }, false},
		"a tint on metal":         {func(m *scene.Material) { m.Metallic, m.SpecularColor[0] = 1, 0 }, false},
		"unlit sheen":             {func(m *scene.Material) { m.Unlit, m.SheenColor[0] = true, 1 }, false},
		"dispersion in a pane":    {func(m *scene.Material) { m.Transmission, m.Dispersion = 1, 1 }, false},
		"dispersion in a solid":   {func(m *scene.Material) { m.Transmission, m.Dispersion, m.Thickness = 1, 1, 1 }, true},
		"a tint":                  {func(m *scene.Material) { m.SpecularColor[0] = 0 }, true},
		"only a rim":              {func(m *scene.Material) { m.SpecularColor = mgl32.Vec3{} }, true},
		"a diamond's reflectance": {func(m *scene.Material) { m.IOR = 2.42 }, true},
		"coated skin":             {func(m *scene.Material) { m.ClearCoat, m.Scattering = 1, scene.SkinScattering }, true},
	} {
		m := scene.NewMaterial()
		m.Metallic = 0
		if c.change(m); NeedsLobeShaders(m) != c.pays {
			t.Errorf("%s needs the shaders: %v", name, !c.pays)
		}
	}
}

func TestLobesThatAreNoNumbersReachTheDeviceAsNumbers(t *testing.T) {
	for _, x := range []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))} {
		m, all := scene.NewMaterial(), mgl32.Vec3{x, x, x}
		m.SheenColor, m.SheenRoughness, m.Anisotropy, m.AnisotropyRotation, m.Dispersion = all, x, x, x, x
		m.Iridescence, m.IridescenceIOR, m.IridescenceThicknessMin, m.IridescenceThicknessMax = x, x, x, x
		m.DiffuseTransmission, m.DiffuseTransmissionColor = x, all
		if packed := fmt.Sprintf("%+v", packMaterial(m)); strings.Contains(packed, "NaN") || strings.Contains(packed, "Inf") {
			t.Errorf("%v gives %s", x, packed)
		}
	}
}
