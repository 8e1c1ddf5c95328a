package hdr

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/vecmath"
)

// LoadCube reads a .cube file in Adobe's or Resolve's dialect, whatever its name ends in: a 1D
// table, a 3D table, or a 1D shaper and then a 3D table. An error starts with path, and with the
// line at fault if there is one.
//
// The format does not say what a LUT takes. Its Input is the encoding that a comment such as
// "# Input: S-Log3" names, or else the log encoding that its title or its file's name starts from.
//
// A camera's encoding or Cineon counts in a title or a name only if the table has a display's contrast. DOMAIN_MIN
// and DOMAIN_MAX belong to the first table. LUT_1D_INPUT_RANGE, LUT_3D_INPUT_RANGE, LUT_IN_VIDEO_RANGE and
// LUT_OUT_VIDEO_RANGE are read too, and any other keyword is an error.
func LoadCube(path string) (*LUT, error) { return LoadCubeFS(nil, path) }

// LoadCubeFS is [LoadCube] for a file in fsys. Nil means the operating system's files.
func LoadCubeFS(fsys fs.FS, path string) (*LUT, error) {
	if _, err := inputfile.CheckFS(fsys, path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	text, err := inputfile.ReadText(fsys, path, limits.TableBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	lut, line, err := decodeCube(strings.NewReader(text), filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return lut, nil
}

// cubeFile is what the lines so far have said.
type cubeFile struct {
	curve, cube       Table
	domain            Table // DOMAIN_MIN and DOMAIN_MAX, which belong to whichever table is first.
	hasDomain         bool
	videoIn, videoOut bool
	title             string
	input             Encoding
	rows              [][3]float32 // Grows with the file, never with the sizes that it claims.
}

var inputComment = regexp.MustCompile(`(?i)^[\s#]*input[a-z ]*:`)

// decodeCube returns the line at fault with any error.
func decodeCube(r io.Reader, name string) (lut *LUT, line int, err error) {
	unit := Table{Max: [3]float32{1, 1, 1}}
	f := cubeFile{curve: unit, cube: unit, domain: unit}
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		line++
		text, comment, _ := strings.Cut(lines.Text(), "#")
		if len(f.rows) == 0 && f.input == UnknownEncoding && inputComment.MatchString(comment) {
			f.input = encodingNamed(comment)
		}
		if words := strings.Fields(text); len(words) > 0 {
			if err := f.take(words); err != nil {
				return nil, line, err
			}
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, line + 1, errors.New("the line is too long for a .cube file")
	} else if err != nil {
		return nil, line + 1, inputfile.Cause(err)
	}
	lut, err = f.finish(name)
	return lut, max(line, 1), err
}

func (f *cubeFile) take(words []string) error {
	keyword, arguments := strings.ToUpper(words[0]), words[1:]
	switch keyword {
	case "TITLE":
		f.title = strings.Join(arguments, " ")
	case "LUT_1D_SIZE":
		return f.takeSize(&f.curve, keyword, arguments, limits.CurveSize)
	case "LUT_3D_SIZE":
		return f.takeSize(&f.cube, keyword, arguments, limits.CubeSize)
	case "LUT_1D_INPUT_RANGE":
		return takeRange(&f.curve, arguments)
	case "LUT_3D_INPUT_RANGE":
		return takeRange(&f.cube, arguments)
	case "DOMAIN_MIN":
		f.hasDomain = true
		return parseNumbers(f.domain.Min[:], arguments)
	case "DOMAIN_MAX":
		f.hasDomain = true
		return parseNumbers(f.domain.Max[:], arguments)
	case "LUT_IN_VIDEO_RANGE":
		f.videoIn = true
	case "LUT_OUT_VIDEO_RANGE":
		f.videoOut = true
	default:
		return f.takeRow(words)
	}
	return nil
}

func (f *cubeFile) takeSize(t *Table, keyword string, arguments []string, largest int) error {
	text := strings.Join(arguments, " ")
	size, err := strconv.Atoi(text)
	switch {
	case err != nil || size < 2 || size > largest:
		return fmt.Errorf("%s is %.20q, and takes a whole number from 2 to %d", keyword, text, largest)
	case t.Size != 0:
		return fmt.Errorf("%s is given twice", keyword)
	case len(f.rows) > 0:
		return fmt.Errorf("%s must come before the table", keyword)
	}
	t.Size = size
	return nil
}

func takeRange(t *Table, arguments []string) error {
	var ends [2]float32
	if err := parseNumbers(ends[:], arguments); err != nil {
		return err
	}
	t.Min, t.Max = [3]float32{ends[0], ends[0], ends[0]}, [3]float32{ends[1], ends[1], ends[1]}
	if !t.hasDomain() {
		return fmt.Errorf("the range from %v to %v is empty", ends[0], ends[1])
	}
	return nil
}

func (f *cubeFile) takeRow(words []string) error {
	switch {
	case len(f.rows) == 0 && !strings.ContainsAny(words[0][:1], "0123456789+-.,"):
		return fmt.Errorf("%.20q is neither a number nor a keyword of .cube files", words[0])
	case f.wantedRows() == 0:
		return errors.New("the table starts before LUT_3D_SIZE or LUT_1D_SIZE")
	}
	var row [3]float32
	if err := parseNumbers(row[:], words); err != nil {
		return err
	}
	if f.rows = append(f.rows, row); len(f.rows) > f.wantedRows() {
		return fmt.Errorf("the table goes on past the %d rows that its size calls for", f.wantedRows())
	}
	return nil
}

func (f *cubeFile) wantedRows() int { return f.curve.Size + f.cube.Size*f.cube.Size*f.cube.Size }

func parseNumbers(numbers []float32, words []string) error {
	for i, word := range words {
		x, err := strconv.ParseFloat(word, 32)
		switch {
		case strings.Contains(word, ","):
			return fmt.Errorf("%.20q has a comma; decimals take a point, and spaces part the numbers", word)
		case err != nil || !vecmath.Finite(float32(x)):
			return fmt.Errorf("%.20q is not a finite number", word)
		case i < len(numbers):
			numbers[i] = float32(x)
		}
	}
	if len(words) != len(numbers) {
		return fmt.Errorf("want %d numbers, and the line has %d", len(numbers), len(words))
	}
	return nil
}

func (f *cubeFile) finish(name string) (*LUT, error) {
	if f.wantedRows() == 0 {
		return nil, errors.New("not a .cube file: it has no LUT_3D_SIZE or LUT_1D_SIZE")
	}
	if len(f.rows) < f.wantedRows() {
		return nil, fmt.Errorf("the table ends after %d of its %d rows", len(f.rows), f.wantedRows())
	}
	f.curve.Values, f.cube.Values = f.rows[:f.curve.Size:f.curve.Size], f.rows[f.curve.Size:]
	lut := &LUT{Curve: f.curve, Cube: f.cube}
	first, last := &lut.Curve, &lut.Cube
	if lut.Curve.Size == 0 {
		lut.Curve, first = Table{}, last
	} else if lut.Cube.Size == 0 {
		lut.Cube, last = Table{}, first
	}
	if f.hasDomain {
		first.Min, first.Max = f.domain.Min, f.domain.Max
	}
	if f.videoIn {
		first.Min, first.Max = fromVideoRange(first.Min), fromVideoRange(first.Max)
	}
	if f.videoOut {
		for i, v := range last.Values {
			last.Values[i] = fromVideoRange(v)
		}
	}
	if err := lut.Validate(); err != nil {
		return nil, err
	}
	lut.Input = cmp.Or(f.input, lut.guessInput(f.title, name))
	return lut, nil
}

// fromVideoRange takes the 10-bit codes 64 and 940 to 0 and 1.
func fromVideoRange(rgb [3]float32) [3]float32 {
	for i, v := range rgb {
		rgb[i] = (1023*v - 64) / (940 - 64)
	}
	return rgb
}
