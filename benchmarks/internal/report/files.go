package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// Write writes report.json, frames.csv, report.html and report.md into a folder: all, or none.
func (r *Report) Write(dir string) error {
	return atomicfile.WriteAll(append(view{Report: r}.files(dir),
		atomicfile.File{Path: filepath.Join(dir, "report.json"), Fill: r.writeJSON},
		atomicfile.File{Path: filepath.Join(dir, "frames.csv"), Fill: r.writeCSV})...)
}

// WriteDiff writes a report.html and a report.md that lead with the comparison, which the report must have.
func (r *Report) WriteDiff(dir string) error {
	return atomicfile.WriteAll(view{Report: r, Diff: true}.files(dir)...)
}

// HasWhole reports whether a folder holds the report, in any format, of a run that was not cut short.
func HasWhole(dir string) bool {
	var r struct {
		CutShort bool `json:"cut_short"`
	}
	text, err := inputfile.ReadText(nil, filepath.Join(dir, "report.json"), limits.TableBytes)
	return err == nil && json.Unmarshal([]byte(text), &r) == nil && !r.CutShort
}

// numbers matches an indented array of them. It cannot match within a string, which has no line breaks.
var numbers = regexp.MustCompile(`\[\n[-+.,e\d\s]+\]`)

// writeJSON gives an array of numbers one line, where a curve would take a thousand.
func (r *Report) writeJSON(w io.Writer) error {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n", numbers.ReplaceAllFunc(text, func(array []byte) []byte { return bytes.Join(bytes.Fields(array), nil) }))
	return err
}

// Load reads a report.json whose workload can be repeated, and whose page can be drawn.
func Load(path string) (*Report, error) {
	r, err := load(path)
	if err == nil && r.Pacing == nil {
		r.Pacing = r.pacingFromCSV(filepath.Join(filepath.Dir(path), "frames.csv"))
	}
	return r, inputfile.Named(path, err)
}

func load(path string) (*Report, error) {
	text, err := inputfile.ReadText(nil, path, limits.TableBytes)
	if err != nil {
		return nil, err
	}
	r := &Report{}
	// A field of the wrong type leaves the others read, so another format is still told apart.
	err = json.Unmarshal([]byte(text), r)
	w := &r.Workload
	switch {
	case r.Format != 0 && r.Format != Format:
		return nil, fmt.Errorf("it has format %d, and this version reads %d; record a new baseline", r.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("it is not a benchmark's report.json: %w", err)
	case r.Format == 0:
		return nil, errors.New("it is not a benchmark's report.json: it has no format")
	case w.Frames < 1 || w.Frames > MostFrames:
		return nil, fmt.Errorf("its workload has %d frames, and must have 1 to %d", w.Frames, MostFrames)
	case r.Cost != nil && (r.Cost.SampledFrom < 0 || r.Cost.SampledFrom > MostFrames):
		return nil, fmt.Errorf("its cost is from a run of %d frames, and that must have 1 to %d", r.Cost.SampledFrom, MostFrames)
	case min(w.Size[0], w.Size[1]) < 1:
		return nil, fmt.Errorf("its workload's size is %dx%d, and must be at least 1x1", w.Size[0], w.Size[1])
	case len(w.Shots) == 0 || slices.ContainsFunc(w.Shots, func(s Shot) bool { return !s.Valid() }):
		return nil, fmt.Errorf("its workload needs shots with 0 ≤ calm ≤ peak ≤ %d lights, and a reach above 0", workload.MostLights)
	case len(r.Passes) > mostPasses || r.Cost != nil && max(len(r.Cost.Passes), len(cmp.Or(r.Cost.OneQueue, &Timings{}).Passes)) > mostPasses:
		return nil, fmt.Errorf("it has over %d passes", mostPasses)
	case hasHugeNumber(text):
		return nil, fmt.Errorf("it has a number beyond ±%g", float64(largestNumber))
	}
	return r, nil
}

const (
	largestNumber = 1e15 // Keeps every sum and square finite.
	mostPasses    = 10_000
)

func hasHugeNumber(text string) bool {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if number, _ := token.(float64); err != nil || math.Abs(number) > largestNumber {
			return err == nil
		}
	}
}
