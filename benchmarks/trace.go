package benchmarks

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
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
	data, err := os.ReadFile(path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read: %w", path, err)
	}
	trace, line, err := parseTrace(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return trace, nil
}

// parseTrace reads CSV as spreadsheets and scripts write it. It returns the line at fault with any error.
func parseTrace(text string) (trace []traceFrame, line int, err error) {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, 1, errors.New("the file is UTF-16; save it as UTF-8")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = traceSeparator(text)
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = reader.Comma != '\t' // It would swallow empty cells.

	var header *traceHeader
	for line = 1; ; {
		cells, err := reader.Read()
		if syntax := (*csv.ParseError)(nil); errors.As(err, &syntax) {
			return nil, syntax.StartLine, syntax.Err
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, line, err
		}
		line, _ = reader.FieldPos(0)
		cells = trimTraceCells(cells)
		var frame traceFrame
		switch {
		case len(cells) == 0:
		case header == nil:
			header, err = newTraceHeader(cells)
		default:
			frame, err = header.frame(cells, reader.Comma)
			trace = append(trace, frame)
		}
		if err != nil {
			return nil, line, err
		}
	}
	if len(trace) == 0 {
		return nil, line, errors.New("no frames; a trace has the header fixed_ms,scaled_ms and then a row for each frame")
	}
	return trace, 0, nil
}

// traceSeparator is whichever of comma, semicolon and tab the header has most of.
func traceSeparator(text string) rune {
	header, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
		return strings.Count(header, string(a)) - strings.Count(header, string(b))
	})
}

// trimTraceCells drops the space around each cell, and the empty cells at the end of the row.
func trimTraceCells(cells []string) []string {
	used := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			used = i + 1
		}
	}
	return cells[:used]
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

func (h *traceHeader) frame(cells []string, separator rune) (traceFrame, error) {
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
		number := cell
		if separator == ';' { // The mark of a spreadsheet that writes decimal commas.
			number = strings.Replace(cell, ",", ".", 1)
		}
		ms, err := strconv.ParseFloat(number, 64)
		if isTime := ms >= 0 && ms <= traceMostMS; err != nil || !isTime {
			return traceFrame{}, fmt.Errorf("%s is %.40q, but must be a number of milliseconds, 0 or more", name, cell)
		}
		times[i] = ms
	}
	return traceFrame{fixedMS: times[0], scaledMS: times[1]}, nil
}
