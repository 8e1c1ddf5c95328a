package layered

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

// stepWith has the step in two materials, of which the second is on its first square alone.
func stepWith(t *testing.T, first, second string) (folder string) {
	folder = workshop(t)
	put(folder, "step.gltf", []byte(strings.NewReplacer(
		`{"name": "stone"}]`, `{"extensions": {`+first+`}}, {"extensions": {`+second+`}}], "textures": [{"source": 0}], "images": [{"uri": "lean.png"}]`,
		`"nodes": [{"mesh": 0}`, `"nodes": [{"mesh": 1}`,
		`"material": 0}]}`, `"material": 0}]}, {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 1}]}`,
	).Replace(string(must(os.ReadFile("testdata/step.gltf"))))))
	return folder
}

const smallStep = "model = 'step.gltf'\nsize = 32\nrays = 1"

func TestLobesThatDoNotVaryStayFactors(t *testing.T) {
	const velvet = `"KHR_materials_ior": {"ior": 1.45}, "KHR_materials_specular": {"specularFactor": 0.5},
		"KHR_materials_sheen": {"sheenColorFactor": [0.1, 0.2, 0.3], "sheenRoughnessFactor": 0.6},
		"KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25}`
	_, p := bake(t, stepWith(t, velvet, velvet), smallStep)
	if m := p.Material; m.IOR != 1.45 || m.Specular != 0.5 || m.SheenColor != (mgl32.Vec3{0.1, 0.2, 0.3}) || m.SheenRoughness != 0.6 ||
		m.DiffuseTransmission != 0.25 || m.SpecularMap.Image != nil || m.SheenColorMap.Image != nil {
		t.Errorf("the material is %+v", m)
	}
}

func TestLobesThatVaryAreBaked(t *testing.T) {
	_, p := bake(t, stepWith(t, `"KHR_materials_ior": {"ior": 2}`,
		`"KHR_materials_sheen": {"sheenColorFactor": [0.5, 0.5, 0.5], "sheenColorTexture": {"index": 0}}`), smallStep)
	for triangle := range len(p.Indices) / 3 {
		var uv mgl32.Vec2
		var depth float32
		for _, v := range p.Indices[3*triangle:][:3] {
			uv, depth = uv.Add(p.UV[0][v].Mul(32.0/3)), depth+p.Positions[v].Z()
		}
		red := func(m scene.Map, factor mgl32.Vec3) float64 {
			return float64(factor[0]) * hdr.DecodeSRGB(float64(m.Image.NRGBAAt(int(uv[0]), int(uv[1])).R)/255)
		}
		m, want := p.Material, [2]float64{1.0 / 9, 0}
		if depth == 0 {
			want = [2]float64{0.04, 0.5 * hdr.DecodeSRGB(0.8)}
		}
		got := [2]float64{float64(headOnReflectance(m.IOR)) * red(m.SpecularColorMap, m.SpecularColor), red(m.SheenColorMap, m.SheenColor)}
		if math.Abs(got[0]-want[0]) > 0.002 || math.Abs(got[1]-want[1]) > 0.005 {
			t.Errorf("triangle %d has a reflectance and a sheen of %.3f, want %.3f", triangle, got, want)
		}
	}
}

func TestLobesThatCannotBeBakedAreRefused(t *testing.T) {
	for _, lobe := range []string{`"KHR_materials_anisotropy": {"anisotropyStrength": 1}`, `"KHR_materials_iridescence": {"iridescenceFactor": 1}`} {
		if _, _, err := run(t, stepWith(t, "", lobe), smallStep); err == nil || !strings.Contains(err.Error(), "anisotropy, iridescence") {
			t.Errorf("%s: got %v", lobe, err)
		}
	}
}
