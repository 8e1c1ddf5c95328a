package stage

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// parse returns the top level of a file.
func parse(text string) (*table, error) {
	// Without a byte order mark, UTF-16 shows by the zero beside its first letter.
	if start := text[:min(2, len(text))]; start == "\xff\xfe" || start == "\xfe\xff" || strings.Count(start, "\x00") == 1 {
		return nil, &fault{1, errors.New("the file is UTF-16; save it as UTF-8")}
	}
	text = strings.TrimPrefix(text, "\ufeff")
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		lines, line := strings.Split(text, "\n"), 1
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = decodeErr.Position()
		}
		line = min(max(line, 1), len(lines))
		return nil, &fault{line, explain(err, strings.TrimSuffix(lines[line-1], "\r"))}
	}
	return &table{values: values, place: locate([]byte(text))}, nil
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
		message += "; " + backslashAdvice
	}
	return errors.New(message)
}

const backslashAdvice = `between double quotes a backslash is an escape, so write paths with /`
