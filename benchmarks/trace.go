package benchmarks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// A traceFrame is one frame's GPU load, apart from the scale that it was drawn at.
type traceFrame struct {
	fixedMS  float64
	scaledMS float64 // At scale 1.
}

func (f traceFrame) gpuMS(scale float64) float64 { return f.fixedMS + scale*f.scaledMS }

var traceColumns = [2]string{"fixed_ms", "scaled_ms"}

// traceMostMS keeps every sum of times finite.
const traceMostMS = 1e12

func loadTrace(path string) ([]traceFrame, error) {
	text, err := inputfile.ReadText(nil, path, limits.TableBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read: %w", path, err)
	}
	trace, line, err := parseTrace(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return trace, nil
}

// parseTrace reads CSV as spreadsheets and scripts write it. It returns the line at fault with any error.
func parseTrace(text string) (trace []traceFrame, line int, err error) {
	table := inputfile.NewCSV(text, traceColumns[0])
	var header *traceHeader
	for cells := range table.Rows() {
		if header == nil {
			header, err = newTraceHeader(cells)
		} else {
			var frame traceFrame
			frame, err = header.frame(cells, table)
			trace = append(trace, frame)
		}
		if err != nil {
			return nil, table.Line, err
		}
	}
	if table.Err != nil {
		return nil, table.Line, table.Err
	}
	if len(trace) == 0 {
		return nil, table.Line, errors.New("no frames; a trace has the header fixed_ms,scaled_ms and then a row for each frame")
	}
	return trace, 0, nil
}

type traceHeader struct {
	index [len(traceColumns)]int
	width int
}

func newTraceHeader(cells []string) (*traceHeader, error) {
	h := &traceHeader{width: len(cells)}
	for i, name := range traceColumns {
		named := func(cell string) bool { return strings.EqualFold(cell, name) }
		if h.index[i] = slices.IndexFunc(cells, named); h.index[i] < 0 {
			return nil, fmt.Errorf("the header has no column %s; a trace needs fixed_ms and scaled_ms", name)
		}
		if slices.ContainsFunc(cells[h.index[i]+1:], named) {
			return nil, fmt.Errorf("the header has two columns %s", name)
		}
	}
	return h, nil
}

func (h *traceHeader) frame(cells []string, table *inputfile.CSV) (traceFrame, error) {
	// Decimal commas between commas would otherwise be read as other columns.
	if len(cells) > h.width {
		return traceFrame{}, fmt.Errorf("the row has %d cells, but the header has %d", len(cells), h.width)
	}
	var times [len(traceColumns)]float64
	for i, name := range traceColumns {
		if h.index[i] >= len(cells) || cells[h.index[i]] == "" {
			return traceFrame{}, fmt.Errorf("the row has no %s", name)
		}
		cell := cells[h.index[i]]
		ms, err := table.Number(cell)
		if isTime := ms >= 0 && ms <= traceMostMS; err != nil || !isTime {
			return traceFrame{}, fmt.Errorf("%s is %.40q, but must be a number of milliseconds, 0 or more", name, cell)
		}
		times[i] = ms
	}
	return traceFrame{fixedMS: times[0], scaledMS: times[1]}, nil
}
