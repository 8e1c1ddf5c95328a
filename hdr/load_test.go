package hdr

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/keel/keel/hdr/internal/exr"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/test/assettest"
)

const header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

// flat stores grey pixels whose values are their mantissas plus a half.
func flat(mantissas ...byte) string {
	var b []byte
	for _, m := range mantissas {
		b = append(b, m, m, m, 136)
	}
	return string(b)
}

// planar is a scanline of eight pixels, whose red has both a run and literals.
const planar = "\x02\x02\x00\x08" + "\x85\x0a\x03\x0b\x0c\x0d" + "\x88\x14" + "\x88\x1e" + "\x88\x88"

var six = flat(11, 12, 13, 14, 15, 16)

var goodFiles = map[string]struct {
	file  string
	width int
	red   []float32 // Less the half.
}{
	"flat":         {header + "-Y 2 +X 3\n" + six, 3, []float32{11, 12, 13, 14, 15, 16}},
	"bottom first": {header + "+Y 2 +X 3\n" + six, 3, []float32{14, 15, 16, 11, 12, 13}},
	"mirrored":     {header + "-Y 2 -X 3\n" + six, 3, []float32{13, 12, 11, 16, 15, 14}},
	"columns":      {header + "+X 3 -Y 2\n" + six, 3, []float32{11, 13, 15, 12, 14, 16}},
	"turned":       {header + "-X 3 +Y 2\n" + six, 3, []float32{16, 14, 12, 15, 13, 11}},
	"RGBE":         {"#?RGBE\n\n-Y 1 +X 1\n" + flat(9), 1, []float32{9}},
	"BOM and CRLF": {"\ufeff#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 1\r\n" + flat('\n'), 1, []float32{10}},
	"extra lines":  {"#?RADIANCE\n# An editor\nGAMMA=1\npfilt -x 1\n\n-Y 1 +X 1\n" + flat(9) + "trailer", 1, []float32{9}},
	"no exposure":  {"#?RADIANCE\nEXPOSURE=0\nEXPOSURE=nan\nEXPOSURE=-1\n\n-Y 1 +X 1\n" + flat(9), 1, []float32{9}},
	"exposures":    {"#?RADIANCE\nEXPOSURE=  10\nEXPOSURE=5e-1\n\n-Y 1 +X 1\n" + flat(12), 1, []float32{2}},
	"black":        {header + "-Y 1 +X 1\n\x80\x80\x80\x00", 1, []float32{-0.5}},
	"long run":     {header + "-Y 1 +X 260\n" + flat(9) + "\x01\x01\x01\x03\x01\x01\x01\x01", 260, slices.Repeat([]float32{9}, 260)},
	"mixed rows": {
		header + "-Y 2 +X 8\n" + planar + "\x02\x02\xc8\x88\x01\x01\x01\x06" + flat(7), 8,
		[]float32{10, 10, 10, 10, 10, 11, 12, 13, 2, 2, 2, 2, 2, 2, 2, 7},
	},
}

var badFiles = map[string]string{
	"":                             "empty",
	exr.Magic + "\x02\x00\x00\x00": "cut off in its header",
	"\x89PNG\r\n\x1a\n":            "not a Radiance",
	"#?RGBE\nFORMAT=other\n\n":     `FORMAT is "other"`,

	header + "-Y 0 +X 4\n":                         "resolution",
	header + "-Y -2 +X 4\n":                        "resolution",
	header + "-Y 2 +Y 4\n":                         "resolution",
	header + "wide\n":                              "resolution",
	header + "-Y 2000000000 +X 2000000000\n":       "too large",
	header + "-Y 8192 +X 16384\n" + six:            "scanline 1 of 8192: the file is cut off",
	header + "-Y 1 +X 9\n" + planar:                "it has 8 pixels, but the header says 9",
	header + "-Y 1 +X 8\n\x02\x02\x00\x08\x89\x00": "a run goes past the end",
	header + "-Y 1 +X 2\n\x01\x01\x01\x02":         "no pixel to repeat",
	header + "-Y 1 +X 2\n" + flat(9) + strings.Repeat("\x01\x01\x01\x00", 9) + "\x01\x01\x01\x01": "a run goes past the end",
}

func saved(t *testing.T, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "picture")
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func widen(rgb [3]float32) [3]float64 {
	return [3]float64{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])}
}

func TestLoadLayouts(t *testing.T) {
	for name, c := range goodFiles {
		m, err := Load(saved(t, c.file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var red []float32
		for p := range slices.Chunk(m.Pix, 3) {
			red = append(red, p[0]-0.5)
		}
		if m.Width != c.width || m.Width*m.Height != len(c.red) || !slices.Equal(red, c.red) {
			t.Errorf("%s: got %d×%d of %v, want %d wide of %v", name, m.Width, m.Height, red, c.width, c.red)
		}
	}
}

func TestLoadXYZ(t *testing.T) {
	m, err := Load(saved(t, "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n\xbe\xc8\xda\x88"))
	if err != nil {
		t.Fatal(err)
	}
	if got := m.At(0, 0); !near(widen(got), gray(200.5), 0.5) {
		t.Errorf("D65 white at 200.5 is %v", got)
	}
}

func TestLoadReadsWhatEncodeEXRWrites(t *testing.T) {
	want := &Image{Width: 1, Height: 2, Pix: []float32{0, 0.1, 1e-20, 3, 1e30, 5}}
	var file strings.Builder
	if err := EncodeEXR(&file, want); err != nil {
		t.Fatal(err)
	}
	got, err := Load(saved(t, file.String()))
	if err != nil || got.Width != 1 || got.Height != 2 || !slices.Equal(got.Pix, want.Pix) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestLoadErrors(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for file, cause := range badFiles {
		path := saved(t, file)
		_, err := Load(path)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want the path and %q", file, err, cause)
		}
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("refusing these files took %d bytes", used)
	}

	missing := filepath.Join(t.TempDir(), "missing.hdr")
	if _, err := Load(missing); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), missing) != 1 {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := Load(t.TempDir()); err == nil {
		t.Error("a folder loaded")
	}
}

func opened(contents string) fs.File {
	file, _ := fstest.MapFS{"a": {Data: []byte(contents)}}.Open("a")
	return file
}

func TestCutOffFilesAreRefused(t *testing.T) {
	file := goodFiles["mixed rows"].file
	for n := range len(file) {
		if _, err := (LoadOptions{}).decode(t.Context(), opened(file[:n]), limits.PanoramaPixels); err == nil {
			t.Errorf("%d of %d bytes loaded", n, len(file))
		}
	}
}

// The values are FFmpeg 9's for the first, brightest and last pixels. It leaves out the
// half step, which is at most 1/256 of the largest channel.
func TestLoadRealFiles(t *testing.T) {
	for _, c := range []struct {
		name string
		x, y int
		want [3]float64
	}{
		{"spruit_sunrise_1k.hdr", 0, 0, [3]float64{0.0625, 0.121094, 0.244141}},
		{"spruit_sunrise_1k.hdr", 613, 233, [3]float64{222208, 154624, 44032}},
		{"spruit_sunrise_1k.hdr", 1023, 511, [3]float64{0.0712891, 0.0712891, 0.00146484}},
		{"lebombo_1k.hdr", 0, 0, [3]float64{0.789062, 0.65625, 0.53125}},
		{"lebombo_1k.hdr", 534, 204, [3]float64{41.25, 19.75, 5.75}},
		{"lebombo_1k.hdr", 1023, 511, [3]float64{0.492188, 0.279297, 0.128906}},
	} {
		m, err := Load(assettest.Path(t, "env", c.name))
		if err != nil {
			t.Fatal(err)
		}
		if got := widen(m.At(c.x, c.y)); !near(got, c.want, slices.Max(c.want[:])/255) {
			t.Errorf("%s at (%d, %d) is %v, want %v", c.name, c.x, c.y, got, c.want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, c := range goodFiles {
		f.Add(c.file)
	}
	for file := range badFiles {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		m, err := (LoadOptions{}).decode(t.Context(), opened(file), 1<<16)
		switch {
		case err != nil:
			if strings.ContainsAny(err.Error(), "\r\n") {
				t.Errorf("the error is not one line: %q", err)
			}
		case m.Width < 1 || m.Height < 1 || len(m.Pix) != 3*m.Width*m.Height:
			t.Errorf("%d values for %d×%d pixels", len(m.Pix), m.Width, m.Height)
		case !(slices.Min(m.Pix) >= 0 && slices.Max(m.Pix) <= math.MaxFloat32):
			t.Errorf("values run from %g to %g", slices.Min(m.Pix), slices.Max(m.Pix))
		}
	})
}
