package ies

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/data/photometry"
)

const header = "IESNA:LM-63-2002\n[MANUFAC] Lumi\xe8re, TILT=5\xb0\nTILT=NONE\n"

// downlight has a multiplier of 2 and a ballast factor of 0.75.
const downlight = header + "1 1000 2 3 1 1 2 0.1 0.1 0\n0.75 1 20\n0 45 90\n0\n100 50 0\n"

func file(text string) fstest.MapFS { return fstest.MapFS{"a.ies": {Data: []byte(text)}} }

func TestItReadsFilesAsPeopleSaveThem(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ToValidUTF8(downlight, "?"))
	numbers := strings.TrimPrefix(downlight, header)
	for name, text := range map[string]string{
		"plain":              downlight,
		"CRLF and DOS's end": strings.ReplaceAll(strings.TrimSpace(downlight), "\n", "\r\n") + "\x1a",
		"CR":                 strings.ReplaceAll(downlight, "\n", "\r"),
		"UTF-16":             wide,
		"1986":               "A lamp\n tilt = none \n" + numbers,
		"commas":             header + strings.ReplaceAll(numbers, " ", ", "),
		"one to a line":      header + strings.ReplaceAll(numbers, " ", "\n\n\t"),
		"a tilt's table":     "TILT=INCLUDE\n1\n2\n0 90\n1 0.9\n" + numbers,
		"a tilt's file":      "TILT=lamp 2.tlt\n" + numbers,
		"a trailer":          downlight + "END\n",
		"absolute, noisy":    header + "1 -1 1. 3.0 1 1 2 0 0 0\n0 1 20\n0 45 90\n0\n1.5E+02 +75 -0.01",
	} {
		profile, err := Load(file(text), "a.ies")
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		table := (*photometry.Table)(profile)
		if profile.Peak() != 150 || table.Share(0, 1, -1) != 0.5 || table.Share(1, 0, 0.1) != 0 || table.Spread() != 90 {
			t.Errorf("%s: the peak is %g, the share at 45° %g, and the spread %g", name, profile.Peak(), table.Share(0, 1, -1), table.Spread())
		}
	}
}

func TestSymmetriesAndTypes(t *testing.T) {
	for name, c := range map[string]struct {
		counts, rest string
		want         [][3]float32 // From the axis, around it, and candela.
	}{
		"a quadrant":   {"2 2 1", "0 90  0 90  8 8 4 4", [][3]float32{{10, 45, 6}, {10, 180, 8}, {10, 270, 4}, {10, 337.5, 7}, {91, 0, 0}}},
		"a half":       {"2 2 1", "0 90  0 180  8 8 4 4", [][3]float32{{10, 90, 6}, {10, 315, 7}}},
		"the old half": {"2 2 1", "0 90  90 270  8 8 4 4", [][3]float32{{10, 0, 6}, {10, 45, 7}, {10, 315, 5}}},
		"a circle":     {"2 3 1", "0 90  0 180 360  8 8 4 4 8 8", [][3]float32{{10, 270, 6}}},
		"an open one":  {"2 3 1", "0 90  0 120 240  8 8 1 1 4 4", [][3]float32{{10, 300, 6}, {10, 120, 1}}},
		"an uplight":   {"2 1 1", "90 180  0  2 4", [][3]float32{{89, 0, 0}, {135, 77, 3}}},
		// At 45° from the axis and around it, x and y are a half. Their arcsines are 30°, and their arctangents 35.26°.
		"type B": {"2 2 2", "-90 90  0 90  0 180 90 270", [][3]float32{{30, 90, 120}, {30, 180, 120}, {45, 45, 155.26}, {120, 90, 0}}},
		"type A": {"2 2 3", "-90 90  -90 90  0 180 360 540", [][3]float32{{30, 180, 210}, {45, 45, 120 + 2*125.264}}},
	} {
		w, err := parse(header + "1 -1 1 " + c.counts + " 2 0 0 0 1 1 0 " + c.rest)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, want := range c.want {
			if got := w.toward(want[0], want[1]); math.Abs(float64(got-want[2])) > 0.01 {
				t.Errorf("%s gives %g at %g°, %g°; want %g", name, got, want[0], want[1], want[2])
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][3]string{
		{"TILT=NONE", "", "it has no TILT= line"},
		{" 0\n0.75", " 0\nlots", `line 5: the ballast factor is "lots", which is not a number`},
		{"100 50 0", "100 NaN 0", `line 8: a candela value is "NaN"`},
		{"100 50 0", "100 50", "line 8: the file ends before a candela value"},
		{"100 50 0", "0 0 0", "it gives no light"},
		{"100 50 0", "1e300 0 0", "over the limit"},
		{"2 3 1 1", "2 3e9 1 1", "line 4: it has 3e+09 vertical angles; it may have 1 to 4096"},
		{"2 3 1 1", "2 3 0 1", "it has 0 horizontal angles"},
		{"2 3 1 1", "2 3 1 4", "the photometric type is 4"},
		{"0 45 90", "0 90 45", "line 6: its vertical angles are not in rising order"},
		{"0 45 90", "0 45 190", "a vertical angle is 190, which is past 180"},
		{"IESNA", "\x00", "it is binary"},
		{"IESNA", strings.Repeat(" ", limits.ProfileBytes), "16 MiB"},
	} {
		_, err := Load(file(strings.Replace(downlight, c[0], c[1], 1)), "a.ies")
		if err == nil || !strings.HasPrefix(err.Error(), "a.ies: ") || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %.20q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(downlight, float32(10), float32(20))
	f.Add("TILT=INCLUDE\n1 1 0 1 1 -1 1 2 2 2 2 0 0 0 1 1 0 -90 90 0 90 1 2 3 4", float32(80), float32(350))
	f.Add("TILT=NONE\n1 -1 1 1 3 1 2 0 0 0 1 1 0 0 -10 100 200 1 2 3", float32(0), float32(300))
	f.Fuzz(func(t *testing.T, text string, vertical, horizontal float32) {
		w, err := parse(text)
		if err != nil || !(vertical >= 0 && vertical <= 180 && horizontal >= 0 && horizontal < 360) {
			return
		}
		if got := w.toward(vertical, horizontal); !(math.Abs(float64(got)) <= 1.001*brightest) {
			t.Errorf("it gives %g candela", got)
		}
	})
}
