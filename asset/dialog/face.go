package dialog

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/keel/keel/internal/inputfile"
)

// face is a line's facial animation.
type face struct {
	Targets []string  `json:"targets"`
	Times   []float32 `json:"times"`   // In seconds, rising.
	Weights []float32 `json:"weights"` // A row for each time.
}

func (f *face) valid() bool { return len(f.Times) > 0 && len(f.Weights) == len(f.Times)*len(f.Targets) }

// parseFace reads a table whose first column is the time, and whose others are named for morph targets.
func parseFace(file []byte) (*face, error) {
	text, err := inputfile.Text(file)
	if err != nil {
		return nil, err
	}
	reader := inputfile.NewCSV(text, "time")
	var rows [][]string
	for row := range reader.Rows() {
		rows = append(rows, row)
	}
	if reader.Err != nil {
		return nil, fmt.Errorf("line %d: %w", reader.Line, reader.Err)
	}
	if len(rows) < 2 || len(rows[0]) < 2 || !strings.EqualFold(rows[0][0], "time") {
		return nil, errors.New(`it needs a header such as "time,jawOpen,smile", and a row of numbers for each key`)
	}
	f := &face{Targets: rows[0][1:]}
	for i, row := range rows[1:] {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("row %d: it has %d cells, but the header has %d", i+2, len(row), len(rows[0]))
		}
		for column, cell := range row {
			value, err := reader.Number(cell)
			switch {
			case err != nil || !(math.Abs(value) <= math.MaxFloat32):
				return nil, fmt.Errorf("row %d: %.40q is not a number", i+2, cell)
			case column > 0:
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
