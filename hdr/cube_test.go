package hdr

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

const (
	identityRows = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"
	// rotatedRows take red to green, green to blue and blue to red.
	rotatedRows = "0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n"
)

// savedAs writes a file under a name that has spaces, other scripts and an upper-case extension.
func savedAs(t *testing.T, extension, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "été 夕焼け"+extension)
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func cube(t *testing.T, text string) *LUT {
	t.Helper()
	lut, err := LoadCube(savedAs(t, ".CUBE", text))
	if err != nil {
		t.Fatal(err)
	}
	return lut
}

func TestCubesReadTheSameHoweverTheyAreTyped(t *testing.T) {
	const plain = "LUT_3D_SIZE 2\n" + rotatedRows
	want := cube(t, plain)
	for name, text := range map[string]string{
		"CRLF":           strings.ReplaceAll(plain, "\n", "\r\n"),
		"BOM":            "\ufeff" + plain,
		"BOM, comment":   "\ufeff# Créé à Paris, 1,5\n" + plain,
		"tabs":           "\t" + strings.ReplaceAll(plain, " ", " \t"),
		"comments":       strings.ReplaceAll(plain, "\n", " # 1 2 3\n#\n"),
		"blank lines":    "\n" + strings.ReplaceAll(plain, "\n", "\n \n\n"),
		"title":          "TITLE \"Take #2, LUT_3D_SIZE 9\"\n" + plain,
		"unquoted title": "TITLE Warm evening 2\n" + plain,
		"lower case":     strings.ToLower(plain),
		"no last break":  strings.TrimSpace(plain),
		"exponents":      strings.ReplaceAll(plain, "1", "+10.0E-001"),
		"usual domain":   "DOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\nLUT_3D_INPUT_RANGE 0 1\n" + plain,
	} {
		if got := cube(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRadianceFilesReadTheSameHoweverTheyAreTyped(t *testing.T) {
	const plain = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\n\n-Y 2 +X 3\n"
	want, _ := Load(saved(t, plain+six))
	for name, head := range map[string]string{
		"CRLF":        strings.ReplaceAll(plain, "\n", "\r\n"),
		"BOM":         "\ufeff" + plain,
		"tabs":        strings.NewReplacer(" ", "\t", "=", "=\t").Replace(plain),
		"comments":    strings.Replace(plain, "\n", "\n# Créé à Paris, EXPOSURE=9\n#\nTITLE=Evening\n", 1),
		"blank lines": strings.Replace(plain, "\n\n", "\n\n\n\n", 1),
	} {
		if got, err := Load(savedAs(t, ".HDR", head+six)); err != nil || want == nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestCubeValues(t *testing.T) {
	const curveRows = "0 0 1\n0.25 0.5 0.5\n1 2 0\n"
	in := [3]float64{0.75, 0.5, 0.25}
	for name, c := range map[string]struct {
		text string
		want [3]float64
	}{
		"red runs fastest": {"LUT_3D_SIZE 2\n" + rotatedRows, [3]float64{0.25, 0.75, 0.5}},
		// Only white is lit, so the result is the smallest channel. Trilinear would give their product.
		"tetrahedral":    {"LUT_3D_SIZE 2\n" + strings.Repeat("0 0 0\n", 7) + "1 -2 4", [3]float64{0.25, -0.5, 1}},
		"1D":             {"LUT_1D_SIZE 3\n" + curveRows, [3]float64{0.625, 0.5, 0.75}},
		"1D domain":      {"LUT_1D_SIZE 3\nDOMAIN_MAX 1.5 0.25 1\n" + curveRows, [3]float64{0.25, 2, 0.75}},
		"1D input range": {"LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0.5 1\n" + curveRows, [3]float64{0.25, 0, 1}},
		"3D domain":      {"DOMAIN_MIN -1 0 0\nDOMAIN_MAX 1 2 0.5\nLUT_3D_SIZE 2\n" + identityRows, [3]float64{0.875, 0.25, 0.5}},
		"3D input range": {"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE -1 3\n" + identityRows, [3]float64{0.4375, 0.375, 0.3125}},
		"shaper":         {"LUT_3D_SIZE 2\nLUT_1D_SIZE 3\nLUT_3D_INPUT_RANGE 0 2\n" + curveRows + rotatedRows, [3]float64{0.375, 0.3125, 0.25}},
		"video in":       {"LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" + identityRows, [3]float64{721.0 / 1023, 502.0 / 1023, 283.0 / 1023}},
		"video out":      {"LUT_1D_SIZE 2\nLUT_OUT_VIDEO_RANGE\n0 0 0\n1 1 1", [3]float64{703.25 / 876, 447.5 / 876, 191.75 / 876}},
		"video both":     {"LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + identityRows, in},
	} {
		if got := cube(t, c.text).Apply(in); !near(got, c.want, 1e-6) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

var badCubes = map[string]string{
	"":                                      ":1: not a .cube file",
	"LUT_3D_SIZE 2\r\n0 0 0\r\n0,5 0,5 0,5": `:3: "0,5" has a comma`,
	"DOMAIN_MAX 1,0 1,0 1,0":                `:1: "1,0" has a comma`,
	"# A\nLUT_3D_SIZE 2\n0 0 0\n1 0 0\n":    ":4: the table ends after 2 of its 8 rows",
	"LUT_3D_SIZE 160\n0 0 0\n":              ":2: the table ends after 1 of its 4096000 rows",
	"LUT_1D_SIZE 2\n" + identityRows:        ":4: the table goes on past the 2 rows",
	"LUT_3D_SIZE 2\n0 0 0\n1 0\n":           ":3: want 3 numbers, and the line has 2",
	"LUT_3D_SIZE 2\n0 0 0 1\n":              ":2: want 3 numbers, and the line has 4",
	"LUT_3D_SIZE 2\n0 nan 0\n":              `:2: "nan" is not a finite number`,
	"LUT_3D_SIZE 2\n0 1e39 0\n":             `:2: "1e39" is not a finite number`,
	"LUT_3D_SIZE 2097152\n":                 `:1: LUT_3D_SIZE is "2097152", and takes a whole number from 2 to 160`,
	"LUT_1D_SIZE 1\n":                       ":1: LUT_1D_SIZE is \"1\", and takes a whole number from 2 to 65536",
	"LUT_3D_SIZE 2\nLUT_3D_SIZE 3\n":        ":2: LUT_3D_SIZE is given twice",
	"LUT_1D_SIZE 2\n0 0 0\nLUT_3D_SIZE 2":   ":3: LUT_3D_SIZE must come before the table",
	identityRows:                            ":1: the table starts before LUT_3D_SIZE",
	"LUT_2D_SIZE 2\n":                       `:1: "LUT_2D_SIZE" is neither a number nor a keyword`,
	"LUT_3D_INPUT_RANGE 1 1\n":              ":1: the range from 1 to 1 is empty",
	"#\n" + strings.Repeat("0", 70000):      ":2: the line is too long",

	"DOMAIN_MIN 0 2 0\nLUT_1D_SIZE 2\n0 0 0\n1 1 1": ":4: the grade's curve has the empty domain [0 2 0] to [1 1 1]",
}

func TestBadCubesNameTheirLineAndCostLittle(t *testing.T) {
	for text, want := range badCubes {
		path := savedAs(t, ".cube", text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := LoadCube(path)
		runtime.ReadMemStats(&after)
		if bytes := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.HasPrefix(err.Error(), path+want) || bytes > 1<<20 {
			t.Errorf("%.40q: got %v after %d bytes, want %s", text, err, bytes, want)
		}
	}
	for _, path := range []string{"absent.cube", t.TempDir()} {
		if _, err := LoadCube(path); err == nil || !strings.HasPrefix(err.Error(), path+": ") || strings.Count(err.Error(), path) != 1 {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func FuzzLoadCube(f *testing.F) {
	f.Add("TITLE x\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\nDOMAIN_MIN -1 0 0\n0 0 0\n1 1 1\n" + rotatedRows)
	for text := range badCubes {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		lut, line, err := decodeCube(strings.NewReader(text), "")
		if err != nil {
			if line < 1 || strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("line %d: %q", line, err)
			}
			return
		}
		if got := lut.Apply([3]float64{0, 0.4, 90}); !near(got, gray(0), 2*math.MaxFloat32) {
			t.Fatalf("a colour goes to %v", got)
		}
	})
}
