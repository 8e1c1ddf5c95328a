package dialog

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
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
	reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file, []byte("\ufeff"))))
	reader.TrimLeadingSpace = true
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 || len(rows[0]) < 2 || !strings.EqualFold(rows[0][0], "time") {
		return nil, errors.New(`it needs a header such as "time,jawOpen,smile", and a row of numbers for each key`)
	}
	f := &face{Targets: rows[0][1:]}
	for i, row := range rows[1:] {
		for column, cell := range row {
			value, err := strconv.ParseFloat(strings.TrimSpace(cell), 32)
			switch {
			case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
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
