package benchmarks

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// traceDialects all hold the frames {4, 10.5} and {0, 12}.
var traceDialects = map[string]string{
	"plain":            "fixed_ms,scaled_ms\n4,10.5\n0,12\n",
	"no last newline":  "fixed_ms,scaled_ms\n4,10.5\n0,1.2e1",
	"other columns":    "frame,scaled_ms,note,fixed_ms,cut\n0,10.5,\"a, b\",4,1\n1,12,,0\n",
	"Excel":            "\ufeff\"Fixed_MS\",\"SCALED_MS\"\r\n4,10.5\r\n0,12\r\n,\r\n",
	"title":            "sep=;\nRun of Monday, \"late\", fixed_ms and all\n\nfixed_ms;scaled_ms\n4;10,5\n0;12\n",
	"PowerShell":       "\xff\xfe" + strings.Join(strings.Split("fixed_ms,scaled_ms\r\n4,10.5\r\n0,12", ""), "\x00") + "\x00",
	"old Mac":          "fixed_ms,scaled_ms\r4,10.5\r0,12\r",
	"blank lines":      "\n \nfixed_ms, \"scaled_ms\"\n\n 4 , 10.5 \n\t\n0,12,\n\n",
	"semicolons":       "fixed_ms;scaled_ms\n4;10.5\n0;12\n",
	"decimal commas":   "fixed_ms;scaled_ms\n4,0;10,5\n0;12\n",
	"tabs, empty cell": "\tfixed_ms\tscaled_ms\n\t4\t10.5\n1\t0\t12\n",
}

func TestParseTraceDialects(t *testing.T) {
	for name, text := range traceDialects {
		path := filepath.Join(t.TempDir(), "Été 1.CSV")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := loadTrace(path)
		if want := []traceFrame{{4, 10.5}, {0, 12}}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestParseTraceErrors(t *testing.T) {
	const header = "fixed_ms,scaled_ms\n"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"", 1, "no frames"},
		{header, 1, "no frames"},
		{"Title\n\n" + header + "4,x\n", 4, `scaled_ms is "x"`},
		{"4,10\n", 1, "no column fixed_ms"},
		{"\nfixed_ms,gpu_ms\n4,10\n", 2, "no column scaled_ms"},
		{"fixed_ms,scaled_ms,Fixed_ms\n4,10,4\n", 1, "two columns fixed_ms"},
		{header + "4,10\n\n4\n", 4, "no scaled_ms"},
		{header + ",10\n", 2, "no fixed_ms"},
		{header + "4,2,10,5\n", 2, "4 cells, but the header has 2"},
		{header + "4,NaN\n", 2, `scaled_ms is "NaN"`},
		{header + "inf,1\n", 2, `fixed_ms is "inf"`},
		{header + "-1,1\n", 2, `fixed_ms is "-1"`},
		{header + "4,10\n4,\"10\n4,10\n", 3, "quote"},
	} {
		if _, line, err := parseTrace(c.text); err == nil || line != c.line || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: line %d: %v; want line %d: %s", c.text, line, err, c.line, c.want)
		}
	}
}

// FuzzTrace checks that any file is refused in one line, or replays to sound figures.
func FuzzTrace(f *testing.F) {
	for _, text := range traceDialects {
		f.Add(text)
	}
	f.Add("fixed_ms,scaled_ms\n0,0\n0,0\n1e12,1e12\n1e-300,0\n4,10\n4,10\n0,99\n4,10\n")
	f.Fuzz(func(t *testing.T, text string) {
		trace, line, err := parseTrace(text)
		if err != nil {
			if line < 1 || strings.Contains(err.Error(), "\n") {
				t.Fatalf("line %d: %q", line, err)
			}
			return
		}
		for _, name := range []string{"keel", "filament", "unreal"} {
			c, err := ReplayOptions{BudgetMS: replayBudgetMS, Controller: name}.newController()
			if err != nil {
				t.Fatal(err)
			}
			scales := replayTrace(trace, c)
			s := scoreReplay(trace, scales, replayBudgetMS)
			if slices.Min(scales) < replayMinScale || slices.Max(scales) > 1 || math.IsNaN(s.ofIdeal) {
				t.Fatalf("%s: scales %v, scores %+v", name, scales, s)
			}
		}
	})
}
