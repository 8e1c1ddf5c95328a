package hdr

import (
	"testing"
	"testing/fstest"
)

func TestACubeFileHintsAtItsInput(t *testing.T) {
	const flat, steep = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n", "LUT_1D_SIZE 2\nDOMAIN_MAX 0.6 0.6 0.6\n0 0 0\n1 1 1\n"
	for _, c := range []struct {
		name, text string
		want       Encoding
	}{
		{"1_SGamut3CineSLog3_To_LC-709.cube", steep, SLog3},
		{"AlexaV3_K1S1_LogC2Video_Rec709_EE.cube", steep, LogC3},
		{"ARRI_LogC4-to-Gamma24_Rec709-D65.cube", steep, LogC4},
		{"look log-c 4.cube", steep, LogC4},
		{"look_LogC.cube", steep, LogC3},
		{"VLog_to_V709.cube", steep, VLog},
		{"RWG_Log3G10 to REC709.cube", steep, Log3G10},
		{"dusk ACEScct.cube", flat, ACEScct},
		{"dusk_DWG.cube", flat, DaVinciIntermediate},
		{"print.cube", "#   Input: Cineon Log\n# Display: Rec.709\n" + steep, Cineon},
		{"slog3.cube", "# input color space: LogC3\n" + flat, LogC3},
		{"slog3.cube", "# Input: Rec.709\n" + steep, SRGB},
		{"logc.cube", "TITLE \"S-Log3 look\"\n" + steep, SLog3},
		// These take sRGB, whatever their names hold.
		{"Travel Vlog.cube", steep, UnknownEncoding},
		{"analog color.cube", steep, UnknownEncoding},
		{"analog chrome.cube", steep, UnknownEncoding},
		{"Rec709_to_LogC.cube", steep, UnknownEncoding},
		{"like S-Log3.cube", flat, UnknownEncoding},
		{"slog3/dusk.cube", "# It suits S-Log3 too.\n" + steep, UnknownEncoding},
	} {
		lut, err := LoadCubeFS(fstest.MapFS{c.name: {Data: []byte(c.text)}}, c.name)
		if err != nil {
			t.Fatal(err)
		}
		if lut.Input != c.want {
			t.Errorf("%s, %q: the input is %d, want %d", c.name, c.text, lut.Input, c.want)
		}
	}
	if (&LUT{Input: Cineon + 1}).Validate() == nil {
		t.Error("an unknown input is valid")
	}
}
