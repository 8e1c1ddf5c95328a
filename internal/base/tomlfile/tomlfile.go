// Package tomlfile decodes the TOML that people write, words their slips, and edits it without disturbing their lines.
package tomlfile

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// Read returns the top level of a file. An error starts with path, and the line if there is one.
func Read(fsys fs.FS, path string) (map[string]any, error) {
	text, err := inputfile.ReadText(fsys, path, limits.TOMLBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	values, line, err := Decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return values, nil
}

// Decode returns the top level of a text, or the line at fault.
func Decode(text string) (values map[string]any, line int, err error) {
	if at := tooDeep(text); at >= 0 {
		return nil, 1 + strings.Count(text[:at], "\n"), fmt.Errorf("lists, tables or keys nest over %d deep", limits.TOMLDepth)
	}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		lines := strings.Split(text, "\n")
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = decodeErr.Position()
		}
		line = min(max(line, 1), len(lines))
		return nil, line, explain(err, strings.TrimSuffix(lines[line-1], "\r"))
	}
	return values, 0, nil
}

var (
	bareWord     = regexp.MustCompile(`^\s*([\w-]+)\s*=\s*([\pL./][^#"'=]*?)\s*(#.*)?$`)
	decimalComma = regexp.MustCompile(`^\s*([\w-]+)\s*=\s*([-+]?\d+),(\d+)\s*(#.*)?$`)
	bareDecimal  = regexp.MustCompile(`[=\[,]\s*[-+]?(\.\d|\d+\.(\D|$))`)
)

// explain words a syntax error. Of the usual slips, the TOML parser can only say that it met
// an unexpected character.
func explain(syntax error, line string) error {
	message := strings.Join(strings.Fields(strings.TrimPrefix(syntax.Error(), "toml: ")), " ")
	word, comma := bareWord.FindStringSubmatch(line), decimalComma.FindStringSubmatch(line)
	switch {
	case !utf8.ValidString(line):
		message = "the file is not UTF-8; save it as that"
	case strings.Contains(strings.TrimSpace(line), "\r"):
		message = "lines end in a bare carriage return; save the file with LF or CRLF"
	case toml.Unmarshal([]byte(line), new(any)) == nil: // The fault lies in how it meets other lines.
	case strings.ContainsAny(line, "“”‘’"):
		message = "TOML needs straight quotes, not curly ones"
	case strings.ContainsAny(line, "\u00a0\u200b\u202f\u3000"):
		message = "this line has a no-break or other unusual space; type a plain one"
	case comma != nil:
		message = fmt.Sprintf("decimals need a point: write %s = %s.%s", comma[1], comma[2], comma[3])
	case bareDecimal.MatchString(line):
		message = "a decimal point needs a digit on each side, as in 0.5"
	case word != nil && (strings.EqualFold(word[2], "true") || strings.EqualFold(word[2], "false")):
		message = fmt.Sprintf("write %s = %s, in lower case", word[1], strings.ToLower(word[2]))
	case word != nil:
		message = fmt.Sprintf("this value needs quotes in TOML: write %s = %q", word[1], word[2])
	case strings.Contains(line, `\`):
		message += "; " + BackslashAdvice
	}
	return errors.New(message)
}

// BackslashAdvice is for a Windows path that was written as it stands.
const BackslashAdvice = `between double quotes a backslash is an escape, so write paths with /`

// Number returns a decoded value that is one, whole or not.
func Number(value any) (float64, bool) {
	if n, ok := value.(int64); ok {
		return float64(n), true
	}
	n, ok := value.(float64)
	return n, ok
}

// List returns the items of a decoded list. Any other value is a list of one, and nil is of none.
func List(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}
