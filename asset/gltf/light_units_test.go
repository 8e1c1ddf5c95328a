package gltf

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

const blender34 = "Khronos glTF Blender I/O v3.4.50"

// exported returns a model with a node for each light, which is a kind and an intensity, as in "point 7.9".
func exported(generator string, lights ...string) *file {
	f := triangle().set("asset", `{"version":"2.0","generator":%q}`, generator)
	delete(f.json, "nodes")
	entries := make([]string, len(lights))
	for i, light := range lights {
		kind, intensity, _ := strings.Cut(light, " ")
		entries[i] = fmt.Sprintf(`{"type":%q,"intensity":%s}`, kind, intensity)
		f.push("nodes", `{"extensions":{"KHR_lights_punctual":{"light":%d}}}`, i)
	}
	return f.set("extensions", `{"KHR_lights_punctual":{"lights":[%s]}}`, strings.Join(entries, ","))
}

// The intensities with many digits are as Blender writes those of 100 W, 12.3 W and a sun of 0.7.
func TestBlendersLightingModes(t *testing.T) {
	const candela100W, candela12W = 100 / (4 * math.Pi), 12.3 / (4 * math.Pi)
	for name, c := range map[string]struct {
		generator string
		lights    []string
		want      []float32
		warning   string
	}{
		"Standard":              {blender34, []string{"point 5435.141306588225", "spot 668.5223910770611", "directional 1366"}, []float32{candela100W, candela12W, 2}, ""},
		"Standard, round":       {"Khronos glTF Blender I/O v4.3.47", []string{"point 5435.141306588225", "point 0"}, []float32{candela100W, 0}, ""},
		"Standard, optimised":   {"glTF-Transform v4.1.0", []string{"point 5435.141306588225", "directional 1366"}, []float32{candela100W, 2}, ""},
		"Standard, a sun":       {blender34, []string{"directional 478.0999918580055"}, []float32{0.7}, ""},
		"Standard, a round sun": {blender34, []string{"directional 683"}, []float32{1}, "light-strength=683 undoes"},
		"Standard, one edited":  {blender34, []string{"point 5435.141306588225", "point 68.3"}, []float32{candela100W, 0.1}, ""},
		"Unitless":              {blender34, []string{"point 7.957747154594767", "directional 1366"}, []float32{candela100W, 1366}, ""},
		"Unitless, a floodlamp": {blender34, []string{"spot 7957.747154594767"}, []float32{1000 * candela100W}, ""},
		"Unitless, a sun":       {blender34, []string{"directional 100000"}, []float32{100000}, ""},
		"Raw":                   {blender34, []string{"point 100", "spot 12.300000190734863", "directional 2"}, []float32{candela100W, candela12W, 2}, "divided by 4π"},
		"Blender 3.0":           {"Khronos glTF Blender I/O v1.7.33", []string{"point 68300", "directional 683"}, []float32{683 * candela100W, 683}, "divided by 4π"},
		"Blender 3.3, a sun":    {"Khronos glTF Blender I/O v3.3.32", []string{"directional 683"}, []float32{683}, ""},
		"rounded and bright":    {blender34, []string{"point 5435.14"}, []float32{candela100W}, "light-strength=683 undoes"},
		"rounded and dim":       {blender34, []string{"point 7.96"}, []float32{7.96}, "set light-strength=0.001464"},
		"edited by hand":        {blender34 + ", with hand-edits", []string{"point 100"}, []float32{100}, ""},
		"another exporter":      {"Gestaltor", []string{"point 6830", "directional 683"}, []float32{6830, 683}, ""},
		"another's sun":         {"", []string{"directional 683"}, []float32{683}, ""},
	} {
		s := exported(c.generator, c.lights...).load(t)
		for i, n := range nodes(s) {
			wantNear(t, name, n.Light.Intensity/max(c.want[i], 1), min(c.want[i], 1))
			wantNear(t, name+": divided by 683", n.Light.DividedBy683, strings.HasPrefix(name, "Standard") || name == "rounded and bright")
		}
		if got := strings.Join(s.Warnings, "\n"); (got == "") != (c.warning == "") || !strings.Contains(got, c.warning) {
			t.Errorf("%s: warned %q, want %q", name, got, c.warning)
		}
	}
}

// One float32 in 683 is 683 times another, and 683 times a round number is a float32.
func TestTheModeOfALoneLampIsFoundForAnyPower(t *testing.T) {
	for tenths := 1; tenths <= 3000; tenths++ {
		candela := float64(float32(tenths)/10) / (4 * math.Pi)
		for _, factor := range []float64{1, 683} {
			got := nodes(exported(blender34, fmt.Sprint("point ", candela*factor)).load(t))[0].Light.Intensity
			if math.Abs(float64(got)/candela-1) > 1e-6 && tenths%683 != 0 { // 68.3 W is 0.1 W in Standard.
				t.Errorf("%v W times %v gives %v cd, want %v", float32(tenths)/10, factor, got, candela)
			}
		}
	}
}

func TestAnimatedIntensitiesFollowTheMode(t *testing.T) {
	s := exported(blender34, "point 5435.141306588225").point("/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR", 0, 6830).load(t)
	s.SetTime(1)
	wantNear(t, "half way", nodes(s)[0].Light.Intensity, 5)
}
