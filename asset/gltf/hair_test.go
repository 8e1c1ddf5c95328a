package gltf

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestHair(t *testing.T) {
	for json, want := range map[string]*scene.Hair{
		`null`: nil,
		`{}`:   scene.NewHair(),
		`{"primary":0.1,"secondary":0.2,"tertiary":0,"primaryWidth":1,"primaryOffset":16,"secondaryWidth":32,"secondaryOffset":-16,"shiftTexture":{"index":0}}`: {
			Primary: 0.1, Secondary: 0.2, PrimaryWidth: 1, PrimaryOffset: 16, SecondaryWidth: 32, SecondaryOffset: -16, ShiftMap: textured,
		},
	} {
		s := triangle().material(`{"alphaMode":"MASK","extras":{"hair":` + json + `}}`).load(t)
		m := first(s).Material
		wantNear(t, json, m.Hair, want)
		wantNear(t, "alpha mode", m.AlphaMode, scene.AlphaMask)
		wantNear(t, "is a character's", m.TextureGroup == scene.CharacterTextures, want != nil)
		wantNear(t, "warnings", s.Warnings, nil)
	}
}

func TestHairWarnings(t *testing.T) {
	s := triangle().material(`{"extras":{"hair":{"primary":1e300,"secondaryWidth":0,"curl":1}}}`).load(t)
	wantNear(t, "clamped", [2]float32{first(s).Material.Hair.Primary, first(s).Material.Hair.SecondaryWidth}, [2]float32{1, 1})
	wantNear(t, "warnings", s.Warnings, []string{
		"hall.glb: material 0: ignored extras.hair.curl, which is unknown",
		"hall.glb: material 0: extras.hair.primary is 1e+300, outside 0 to 1, so it is 1",
		"hall.glb: material 0: extras.hair.secondaryWidth is 0, outside 1 to 32, so it is 1",
	})
}

func TestHairErrors(t *testing.T) {
	for json, want := range map[string]string{
		`true`:                         "extras.hair is not an object; {} gives the default hair",
		`{"primary":"0.5"}`:            "extras.hair.primary is not a number",
		`{"shiftTexture":2}`:           `extras.hair.shiftTexture is not a texture, such as {"index": 2}`,
		`{"shiftTexture":{"index":2}}`: "texture 2 does not exist; there are 1",
	} {
		_, err := Options{}.decode(t.Context(), "hall.glb", triangle().material(`{"extras":{"hair":`+json+`}}`).glb())
		if want = "hall.glb: material 0: " + want; err == nil || err.Error() != want {
			t.Errorf(" got %v\nwant %s", err, want)
		}
	}
}

func TestHairAndCoatsGetTangents(t *testing.T) {
	alongSet0, alongSet1 := mgl32.Vec4{1, 0, 0, 1}, mgl32.Vec4{0, 1, 0, 1}
	for json, want := range map[string]mgl32.Vec4{
		`{"extras":{"hair":{"shiftTexture":{"index":0,"texCoord":1}}}}`:                                  alongSet0,
		`{"extras":{"hair":{}},"normalTexture":{"index":0,"texCoord":1}}`:                                alongSet1,
		`{"extensions":{"KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0,"texCoord":1}}}}`: alongSet1,
	} {
		s := triangle().material(json).floats("VEC2", 0, 0, 0, 1, 1, 0).primitive(`,"TEXCOORD_0":1,"TEXCOORD_1":2`, `,"material":0`).load(t)
		wantNear(t, json, first(s).Tangents, []mgl32.Vec4{want, want, want})
	}
}
