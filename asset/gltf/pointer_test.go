package gltf

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// point adds a clip that takes what a pointer names through two keys, at 0 and 2 seconds.
func (f *file) point(pointer, shape string, values ...float32) *file {
	times := strings.Count(f.json["accessors"], "{")
	return f.floats("SCALAR", 0, 2).floats(shape, values...).set("extensionsRequired", `["KHR_animation_pointer"]`).
		push("animations", `{"samplers":[{"input":%d,"output":%d}],
		"channels":[{"sampler":0,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":%q}}}}]}`, times, times+1, pointer)
}

// nested returns JSON that has a value at a path.
func nested(path, value string) string {
	name, rest, deeper := strings.Cut(path, "/")
	if deeper {
		value = nested(rest, value)
	}
	return fmt.Sprintf(`{%q:%s}`, name, value)
}

func TestAnAnimatedMaterialIsTheOneThatAFileWouldState(t *testing.T) {
	// Its json is a material, with a gap for the value at its path.
	type change struct {
		path, json string
		halfway    []float32
	}
	var changes []change
	for width, paths := range map[int][]string{
		1: {
			inPBR + "metallicFactor", inPBR + "roughnessFactor", inGlossiness + "glossinessFactor", "alphaCutoff",
			"extensions/KHR_materials_ior/ior", inSpecular + "specularFactor", inClearCoat + "clearcoatFactor",
			inClearCoat + "clearcoatRoughnessFactor", inTransmission + "transmissionFactor", inVolume + "thicknessFactor", inVolume + "attenuationDistance",
			inSheen + "sheenRoughnessFactor", inAnisotropy + "anisotropyStrength", inAnisotropy + "anisotropyRotation", inIridescence + "iridescenceFactor",
			inIridescence + "iridescenceThicknessMinimum", inIridescence + "iridescenceThicknessMaximum",
			inDiffuseTransmission + "diffuseTransmissionFactor", "extensions/KHR_materials_dispersion/dispersion",
		},
		3: {
			"emissiveFactor", inSpecular + "specularColorFactor", inGlossiness + "specularFactor", inVolume + "attenuationColor",
			inSheen + "sheenColorFactor", inDiffuseTransmission + "diffuseTransmissionColorFactor",
		},
		4: {inPBR + "baseColorFactor", inGlossiness + "diffuseFactor"},
	} {
		for _, path := range paths {
			changes = append(changes, change{path, nested(path, "%s"), []float32{0.125, 0.25, 0.375, 0.5}[:width]})
		}
	}
	changes = append(changes, change{inIridescence + "iridescenceIor", nested(inIridescence+"iridescenceIor", "%s"), []float32{1.5}})
	for _, path := range []string{"normalTexture/scale", "occlusionTexture/strength", inClearCoat + "clearcoatNormalTexture/scale"} {
		changes = append(changes, change{path, nested(path, `%s,"index":0`), []float32{0.25}})
	}
	for _, texture := range []string{
		inPBR + "baseColorTexture", inPBR + "metallicRoughnessTexture", "normalTexture", "occlusionTexture", "emissiveTexture",
		inGlossiness + "diffuseTexture", inGlossiness + "specularGlossinessTexture", inSpecular + "specularTexture", inSpecular + "specularColorTexture",
		inClearCoat + "clearcoatTexture", inClearCoat + "clearcoatRoughnessTexture", inClearCoat + "clearcoatNormalTexture",
		inTransmission + "transmissionTexture", inVolume + "thicknessTexture", inSheen + "sheenColorTexture", inSheen + "sheenRoughnessTexture",
		inAnisotropy + "anisotropyTexture", inIridescence + "iridescenceTexture", inIridescence + "iridescenceThicknessTexture",
		inDiffuseTransmission + "diffuseTransmissionTexture", inDiffuseTransmission + "diffuseTransmissionColorTexture",
	} {
		for part, c := range map[string]change{
			"offset":   {json: `"offset":%s,"rotation":1,"scale":[2,3]`, halfway: []float32{0.25, 0.5}},
			"rotation": {json: `"offset":[4,5],"rotation":%s,"scale":[2,3]`, halfway: []float32{0.25}},
			"scale":    {json: `"offset":[4,5],"rotation":1,"scale":%s`, halfway: []float32{0.25, 0.5}},
		} {
			json := nested(texture, `{"index":0,"extensions":{"KHR_texture_transform":{`+c.json+`}}}`)
			changes = append(changes, change{texture + "/extensions/KHR_texture_transform/" + part, json, c.halfway})
		}
	}
	for _, c := range changes {
		width := len(c.halfway)
		stating := func(values []float32) *file {
			text := strings.ReplaceAll(fmt.Sprint(values), " ", ",")
			if width == 1 {
				text = strings.Trim(text, "[]")
			}
			return triangle().material(strings.Replace(c.json, "%s", text, 1))
		}
		keys := make([]float32, width)
		for _, x := range c.halfway {
			keys = append(keys, 2*x)
		}
		s := stating(keys[:width]).point("/materials/0/"+c.path, [...]string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}[width], keys...).load(t)
		s.SetTime(1)
		wantNear(t, c.path, first(s).Material, first(stating(c.halfway).load(t)).Material)
	}
}

func TestEmissionIsItsAnimatedColourTimesItsAnimatedStrength(t *testing.T) {
	s := triangle().material(`{"extensions":{"KHR_materials_emissive_strength":{}}}`).
		point("/materials/0/emissiveFactor", "VEC3", 0, 0, 0, 1, 0.5, 0).
		point("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", "SCALAR", 10, 30).load(t)
	s.SetTime(1)
	wantNear(t, "emission", first(s).Material.Emissive, mgl32.Vec3{10, 5, 0})
}

func TestPointersToNodes(t *testing.T) {
	s := triangle().primitive(``, `,"targets":[{"POSITION":0},{"POSITION":0}]`).
		set("nodes", `[{"name":"one","mesh":0,"weights":[0.25,0]},{"name":"all","mesh":0}]`).
		point("/nodes/0/translation", "VEC3", 0, 0, 0, 2, 4, 6).point("/nodes/0/weights/1", "SCALAR", 0, 1).
		point("/nodes/1/weights", "SCALAR", 0, 1, 1, 1).point("/nodes/1/extensions/KHR_node_visibility/visible", "SCALAR", 255, 0).load(t)
	s.SetTime(1)
	wantNear(t, "position", s.World(named(s, "one")).Col(3), mgl32.Vec4{1, 2, 3, 1})
	wantNear(t, "one weight", nodes(s)[0].Weights, []float32{0.25, 0.5})
	wantNear(t, "all weights", nodes(s)[1].Weights, []float32{0.5, 1})
	for seconds, want := range map[float64]bool{0: false, 1.9: false, 2: true} {
		s.SetTime(seconds)
		wantNear(t, fmt.Sprint("hidden at ", seconds), s.Inherited(named(s, "all")).Hidden, want)
	}
}

func TestPointersToLightsAndCameras(t *testing.T) {
	const light = "/extensions/KHR_lights_punctual/lights/0/"
	s := triangle().set("extensions", `{"KHR_lights_punctual":{"lights":[{"type":"spot","color":[0,0,0],"intensity":7},{"type":"point"}]}}`).
		set("cameras", `[{"type":"perspective","perspective":{"yfov":1,"znear":1}},{"type":"orthographic","orthographic":{"ymag":1,"zfar":9}}]`).
		set("nodes", `[{"name":"a","camera":0,%s0}}},{"name":"b","camera":1,%[1]s0}}},{"name":"c",%[1]s1}}}]`, `"extensions":{"KHR_lights_punctual":{"light":`).
		point(light+"color", "VEC3", 0, 0, 0, 1, 0.5, 0).point(light+"range", "SCALAR", 2, 4).
		point(light+"spot/innerConeAngle", "SCALAR", 0, math.Pi/6).point(light+"spot/outerConeAngle", "SCALAR", 0, math.Pi/3).
		point("/extensions/KHR_lights_punctual/lights/1/intensity", "SCALAR", 0, 50).
		point("/cameras/0/perspective/yfov", "SCALAR", 0, math.Pi/2).point("/cameras/0/perspective/znear", "SCALAR", 1, 2).
		point("/cameras/1/orthographic/ymag", "SCALAR", 1, 3).point("/cameras/1/orthographic/zfar", "SCALAR", 10, 20).load(t)
	wantNear(t, "a black light at rest", s.Light(named(s, "a")).Intensity, 0)
	s.SetTime(1)
	for _, name := range []string{"a", "b"} {
		wantNear(t, name, s.Light(named(s, name)), scene.Light{Kind: scene.Spot, Color: mgl32.Vec3{0.5, 0.25, 0}, Intensity: 7, Range: 3, InnerAngle: 15, OuterAngle: 30})
	}
	wantNear(t, "intensity", s.Light(named(s, "c")).Intensity, 25)
	wantNear(t, "perspective", *nodes(s)[0].Camera, scene.Camera{FieldOfView: 45, Near: 1.5})
	wantNear(t, "orthographic", *nodes(s)[1].Camera, scene.Camera{OrthoHeight: 4, Far: 15})
}

func TestAPointerToWhatIsNotDrawnWarnsOnce(t *testing.T) {
	for _, pointer := range []string{"/materials/0/extras/wear", "/nodes/0/matrix", "/materials/-1/alphaCutoff", ""} {
		s := triangle().material(`{}`).point(pointer, "SCALAR", 0, 1).point(pointer, "SCALAR", 1, 0).load(t)
		wantNear(t, "warnings", s.Warnings, []string{fmt.Sprintf("hall.glb: ignored the animation of %q, which Keel does not draw", pointer)})
	}
}

func TestABrokenPointerIsNamed(t *testing.T) {
	for pointer, want := range map[string]string{
		"/materials/4/alphaCutoff":    "material 4 does not exist; there are 1",
		"/cameras/0/perspective/yfov": "camera 0 does not exist; there are 0",
		"/materials/0/emissiveFactor": "VEC3",
	} {
		_, err := Options{}.decode(t.Context(), "hall.glb", triangle().material(`{}`).point(pointer, "SCALAR", 0, 1).glb())
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "animation 0") {
			t.Errorf("%s gives %v, want %s", pointer, err, want)
		}
	}
}
