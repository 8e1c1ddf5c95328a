package inputfile

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// CSV reads a table as spreadsheets and scripts write it.
type CSV struct {
	// Line is that of the latest row, or of Err.
	Line int
	// Err is why Rows ended early.
	Err error

	reader  *csv.Reader
	skipped int
}

// NewCSV starts at the first line that has a cell called column, which must be in lower case, so
// a title may stand above the header. Cells are parted by whichever of comma, semicolon and tab
// the header has most of.
func NewCSV(text, column string) *CSV {
	c := &CSV{Line: 1}
	header, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	at := 0
	for line := range strings.Lines(text) {
		cells := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(",;\t\"", r) })
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) == column }) {
			header, text, c.skipped = line, text[at:], strings.Count(text[:at], "\n")
			break
		}
		at += len(line)
	}
	c.reader = csv.NewReader(strings.NewReader(text))
	c.reader.Comma = slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
		return strings.Count(header, string(a)) - strings.Count(header, string(b))
	})
	c.reader.FieldsPerRecord = -1
	c.reader.TrimLeadingSpace = c.reader.Comma != '\t' // It would swallow empty cells.
	return c
}

// Rows yields those that are not empty, without the space around each cell or the empty cells at the end.
func (c *CSV) Rows() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for {
			cells, err := c.reader.Read()
			if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
				c.Line, c.Err = c.skipped+syntax.StartLine, syntax.Err
				return
			} else if errors.Is(err, io.EOF) {
				return
			}
			line, _ := c.reader.FieldPos(0)
			c.Line = c.skipped + line
			used := 0
			for i := range cells {
				if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
					used = i + 1
				}
			}
			if used > 0 && !yield(cells[:used]) {
				return
			}
		}
	}
}

// Number reads a cell. Semicolons are the mark of a spreadsheet that writes decimal commas.
func (c *CSV) Number(cell string) (float64, error) {
	if c.reader.Comma == ';' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return strconv.ParseFloat(cell, 64)
}
