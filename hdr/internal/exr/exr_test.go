package exr

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
)

var rewrite = flag.Bool("rewrite", false, "write testdata anew, with OpenImageIO's oiiotool")

// The pattern is odd on both sides, and taller than a chunk of PIZ.
const width, height = 21, 55

// pattern has ramps, a flat area and a few suns, all exact as halves. Its range is narrow, or PIZ's
// bitmap would outweigh so few pixels, and they would be stored as they are.
func pattern(x, y int) [3]float32 {
	if (x*7+y*13)%97 == 0 {
		return [3]float32{63, 1 + 1.0/1024, 0}
	}
	return [3]float32{1 + float32(x)/8, float32(y) + 1.25, float32(x / 16 * (y % 3))}
}

// fixtures are what oiiotool is told to do to the pattern, and what must then come back.
var fixtures = map[string]struct {
	flags string
	want  func(x, y int) [3]float32
}{
	"none":       {"-d half --compression none", pattern},
	"rle":        {"-d half --compression rle", pattern},
	"zips":       {"-d float --compression zips", pattern},
	"zip":        {"-d half --compression zip", pattern},
	"piz":        {"-d half --compression piz", pattern},
	"piz-mixed":  {"--ch R,G,B,A=0.5,Z=9 -d half -d G=float -d Z=float --compression piz", pattern},
	"tiled":      {"-d half --tile 16 32 --compression piz", pattern},
	"decreasing": {"-d half --attrib openexr:lineOrder decreasingY --compression zip", pattern},
	"grey": {"--ch Y=G -d half --compression zip", func(x, y int) [3]float32 {
		return [3]float32(slices.Repeat([]float32{pattern(x, y)[1]}, 3))
	}},
	"windows": {"-d half --origin -3+5 --compression zip", func(x, y int) (rgb [3]float32) {
		if x+3 < width && y >= 5 {
			rgb = pattern(x+3, y-5)
		}
		return rgb
	}},
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	path := filepath.Join("testdata", name+".exr")
	if *rewrite {
		pfm := fmt.Appendf(nil, "PF\n%d %d\n-1\n", width, height)
		for i := range width * height {
			pfm, _ = binary.Append(pfm, binary.LittleEndian, pattern(i%width, i/width))
		}
		source := filepath.Join(t.TempDir(), "pattern.pfm")
		if err := os.WriteFile(source, pfm, 0o666); err != nil {
			t.Fatal(err)
		}
		args := slices.Concat([]string{"--nosoftwareattrib", source, "--flip"}, strings.Fields(fixtures[name].flags), []string{"-o", path})
		if said, err := exec.Command("oiiotool", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFilesOfOpenEXR(t *testing.T) {
	for name, c := range fixtures {
		size, pix, err := decode(fixture(t, name), width*height)
		if err != nil || size != image.Pt(width, height) {
			t.Errorf("%s: %v pixels, %v", name, size, err)
			continue
		}
		for i := range width * height {
			if got, want := [3]float32(pix[3*i:]), c.want(i%width, i/width); got != want {
				t.Errorf("%s at (%d, %d) is %v, want %v", name, i%width, i/width, got, want)
				break
			}
		}
	}
}

// A file needs over 16384 different words in one chunk to get here, which is too large to keep.
func TestWrappedPairs(t *testing.T) {
	for pair, want := range map[[2]uint16][2]uint16{{32775, 32772}: {16393, 16389}, {32767, 32767}: {16383, 16384}, {65535, 65535}: {65535, 32768}} {
		if a, b := unpairWrapped(pair[0], pair[1]); [2]uint16{a, b} != want {
			t.Errorf("%v became %d, %d; want %v", pair, a, b, want)
		}
	}
}

func le(values ...any) (data []byte) {
	for _, v := range values {
		data, _ = binary.Append(data, binary.LittleEndian, v)
	}
	return data
}

// built returns a file of one row of halves. Later attributes take the place of earlier ones.
func built(halves []uint16, attributes map[string][]byte) []byte {
	file := []byte(Magic + "\x02\x00\x00\x00")
	window := le([]int32{0, 0, int32(len(halves)/3 - 1), 0})
	var channels []byte
	for _, name := range []byte("BGR") {
		channels = append(channels, le(name, byte(0), []int32{kindHalf, 0, 1, 1})...)
	}
	for _, set := range []map[string][]byte{
		{"channels": append(channels, 0), "compression": {0}, "dataWindow": window, "displayWindow": window}, attributes,
	} {
		for name, value := range set {
			file = append(file, le([]byte(name+"\x00type\x00"), int32(len(value)), value)...)
		}
	}
	return append(file, le(byte(0), int64(len(file)+9), int32(0), int32(2*len(halves)), halves)...)
}

func TestValuesAreFiniteAndNotNegative(t *testing.T) {
	const infinity, notANumber, minusOne = 0x7c00, 0x7e00, 0xbc00
	_, pix, err := decode(built([]uint16{infinity, notANumber, minusOne}, nil), 1)
	if err != nil || !slices.Equal(pix, []float32{0, 0, 65504}) {
		t.Errorf("got %v, %v", pix, err)
	}
}

// The first column of the matrix from ACEScg to BT.709 is 1.705, -0.130, -0.024.
func TestOtherPrimariesAreConverted(t *testing.T) {
	const one, two = 0x3c00, 0x4000
	acescg := le([]float32{0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767})
	_, pix, err := decode(built([]uint16{one, one, two}, map[string][]byte{"chromaticities": acescg}), 1)
	if err != nil || !slices.EqualFunc(pix, []float32{2.705, 0.870, 0.976}, func(a, b float32) bool { return max(a-b, b-a) < 1e-3 }) {
		t.Errorf("got %v, %v", pix, err)
	}
}

func TestRefusalsAllocateLittle(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wide := le([]int32{0, 0, 1<<27 - 1, 0})
	for want, attributes := range map[string]map[string][]byte{
		"DWAA compression, which Keel does not read; save it with ZIP": {"compression": {8}},

		"type 77 compression":               {"compression": {77}},
		"it has no pixels":                  {"dataWindow": le([]int32{5, 0, 4, 0})},
		"4294967296×1 pixels is too large":  {"dataWindow": le([]int32{math.MinInt32, 0, math.MaxInt32, 0})},
		"scanline 0: 6 bytes cannot unpack": {"dataWindow": wide, "displayWindow": wide},
		"only 1×1 of its 134217728×1":       {"displayWindow": wide},
		"the file is cut off":               {"dataWindow": le([]int32{0, 0, 0, 1 << 27})},
		"the dataWindow in its header is":   {"dataWindow": {1, 2}},
		`only "Z"; save one layer as RGB`:   {"channels": le([]byte("Z\x00"), []int32{kindFloat, 0, 1, 1}, byte(0))},
		`"BY" is chroma or subsampled`:      {"channels": le([]byte("BY\x00"), []int32{kindHalf, 0, 2, 2}, byte(0))},
		"span no colour space":              {"chromaticities": make([]byte, 32)},
	} {
		if _, _, err := decode(built([]uint16{0, 0, 0}, attributes), 1<<28); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("refusing these files took %d bytes", used)
	}
}

func wantSoundOrRefused(t *testing.T, file []byte) {
	size, pix, err := decode(file, 1<<16)
	switch {
	case err != nil:
		if strings.ContainsAny(err.Error(), "\r\n") {
			t.Errorf("the error is not one line: %q", err)
		}
	case len(pix) == 0 || len(pix) != 3*size.X*size.Y:
		t.Errorf("%d values for %v pixels", len(pix), size)
	case !(slices.Min(pix) >= 0 && slices.Max(pix) <= math.MaxFloat32):
		t.Errorf("values run from %g to %g", slices.Min(pix), slices.Max(pix))
	}
}

func TestDamagedFiles(t *testing.T) {
	slow.Test(t)
	for _, name := range []string{"rle", "zip", "tiled"} {
		file := fixture(t, name)
		for at := range file {
			if _, _, err := decode(file[:at], 1<<16); err == nil {
				t.Errorf("%s: %d of %d bytes were enough", name, at, len(file))
			}
			damaged := bytes.Clone(file)
			damaged[at] ^= 1 << (at % 8)
			wantSoundOrRefused(t, damaged)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for name := range fixtures {
		f.Add(fixture(f, name))
	}
	f.Fuzz(wantSoundOrRefused)
}

func decode(file []byte, pixelLimit int) (image.Point, []float32, error) {
	return Decode(file, pixelLimit, 3, func(float64) error { return nil })
}

// Each pixel is 1, 0.5, 0.5: half of white plus half of red, whose BT.709 values are published.
func TestColorInteropIDIsConverted(t *testing.T) {
	const half, one = 0x3800, 0x3c00
	acescg := le([]float32{0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767})
	for _, c := range []struct {
		id             string
		chromaticities []byte
		want           []float32
	}{
		{"lin_ap1_scene", nil, []float32{1.3525, 0.4349, 0.4880}},
		{"lin_ap0_scene", nil, []float32{1.7608, 0.3618, 0.4923}},
		{"lin_rec2020_scene", nil, []float32{1.3302, 0.4377, 0.4909}},
		{"lin_p3d65_display", nil, []float32{1.1125, 0.4790, 0.4902}},
		{"lin_adobergb_scene", nil, []float32{1.1992, 0.5, 0.5}},
		{"lin_ciexyzd65_scene", nil, []float32{2.2230, 0, 0.4821}},
		{"srgb_rec709_scene", nil, []float32{1, 0.2140, 0.2140}},
		{"g22_rec709_scene", nil, []float32{1, 0.2176, 0.2176}},
		{"g22_ap1_scene", nil, []float32{1.5516, 0.1157, 0.1989}},
		{"studio:lin_ap1_scene", nil, []float32{1.3525, 0.4349, 0.4880}},
		{"lin_rec709_scene", acescg, []float32{1, 0.5, 0.5}},
		{"data", acescg, []float32{1, 0.5, 0.5}},
		{"unknown", nil, []float32{1, 0.5, 0.5}},
		{"unknown", acescg, []float32{1.3525, 0.4349, 0.4880}},
		{"studio:lin_own_scene", acescg, []float32{1.3525, 0.4349, 0.4880}},
	} {
		attributes := map[string][]byte{"colorInteropID": []byte(c.id)}
		if c.chromaticities != nil {
			attributes["chromaticities"] = c.chromaticities
		}
		_, pix, err := decode(built([]uint16{half, half, one}, attributes), 1)
		if err != nil || !slices.EqualFunc(pix, c.want, func(a, b float32) bool { return max(a-b, b-a) < 1e-3 }) {
			t.Errorf("%s: got %v, %v; want %v", c.id, pix, err, c.want)
		}
	}
}

func TestAnUnknownColorInteropIDIsNamed(t *testing.T) {
	for _, id := range []string{"ocio:acescct_ap1_scene", "pq_rec2020_display", "lin_own_scene", "lin_ap1"} {
		_, _, err := decode(built([]uint16{0, 0, 0}, map[string][]byte{"colorInteropID": []byte(id)}), 1)
		if !strings.Contains(fmt.Sprint(err), `colorInteropID is "`+id+`"`) {
			t.Errorf("%s: got %v", id, err)
		}
	}
}
