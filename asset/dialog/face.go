package dialog

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/keel/keel/internal/base/inputfile"
)

// face is a line's facial animation.
type face struct {
	Targets []string  `json:"targets"`
	Times   []float32 `json:"times"`   // In seconds, rising.
	Weights []float32 `json:"weights"` // A row for each time.
}

func (f *face) valid() bool { return len(f.Times) > 0 && len(f.Weights) == len(f.Times)*len(f.Targets) }

// timeColumns are the names that a column of seconds goes by, best first.
var timeColumns = []string{"time", "seconds", "time (s)", "time(s)", "time_s", "timestamp", "sec", "t"}

// counterColumns number the rows, and are no morph targets. A data frame's index has no name.
var counterColumns = []string{"", "frame", "index"}

// parseFace reads a table with a column for the time, and others that are named for morph targets.
func parseFace(file []byte) (*face, error) {
	text, err := inputfile.Text(file)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not UTF-8, so its names would be misread; save it as CSV UTF-8")
	}
	for _, name := range timeColumns {
		reader := inputfile.NewCSV(text, name)
		rows := slices.Collect(reader.Rows())
		if len(rows) == 0 {
			continue
		}
		time := slices.IndexFunc(rows[0], func(cell string) bool { return strings.EqualFold(cell, name) })
		if time >= 0 && reader.Err != nil {
			return nil, fmt.Errorf("line %d: %w", reader.Line, reader.Err)
		} else if time >= 0 && len(rows) > 1 {
			return readFace(reader, rows, time)
		}
	}
	return nil, errNoHeader
}

var errNoHeader = errors.New(`it needs a header such as "time,jawOpen,smile", with time in seconds, and a row of numbers for each key`)

// readFace takes the header as the first row, and the number of the time's column.
func readFace(reader *inputfile.CSV, rows [][]string, time int) (*face, error) {
	f, isTarget, seen := new(face), make([]bool, len(rows[0])), map[string]bool{}
	for column, name := range rows[0] {
		if seen[name] && name != "" {
			return nil, fmt.Errorf("two columns are named %.40q; rename one", name)
		}
		seen[name] = true
		if isTarget[column] = column != time && !slices.Contains(counterColumns, strings.ToLower(name)); isTarget[column] {
			f.Targets = append(f.Targets, name)
		}
	}
	if len(f.Targets) == 0 {
		return nil, errNoHeader
	}
	for i, row := range rows[1:] {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("row %d: it has %d cells, but the header has %d", i+2, len(row), len(rows[0]))
		}
		for column, cell := range row {
			value, err := reader.Number(cell)
			switch {
			case column != time && !isTarget[column]:
			case err != nil || !(math.Abs(value) <= math.MaxFloat32):
				return nil, fmt.Errorf("row %d: %.40q is not a number", i+2, cell)
			case column != time:
				f.Weights = append(f.Weights, float32(value))
			case i > 0 && float32(value) <= f.Times[i-1]:
				return nil, fmt.Errorf("row %d: its time is no later than the one before", i+2)
			default:
				f.Times = append(f.Times, float32(value))
			}
		}
	}
	return f, nil
}

func (f *face) weight(target string, seconds float32) float32 {
	column := slices.Index(f.Targets, target)
	if column < 0 {
		return 0
	}
	at := func(key int) float32 { return f.Weights[key*len(f.Targets)+column] }
	after, _ := slices.BinarySearch(f.Times, seconds)
	if after == 0 || after == len(f.Times) {
		return at(max(after-1, 0))
	}
	share := (seconds - f.Times[after-1]) / (f.Times[after] - f.Times[after-1])
	return at(after-1) + share*(at(after)-at(after-1))
}
