package tomlfile

import (
	"strings"

	"github.com/keel/keel/internal/base/limits"
)

// tooDeep returns the offset at which a text nests past the limit, or -1. The decoder recurses,
// and a stack that overflows cannot be recovered from.
func tooDeep(text string) int {
	var brackets, dots int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment) - 1
		case '"', '\'':
			i += stringLength(text[i:]) - 1
		case '[', '{':
			brackets++
		case ']', '}':
			brackets = max(brackets-1, 0)
		case '.':
			dots++
		case ',', '=', '\n':
			dots = 0
		}
		if max(brackets, dots) > limits.TOMLDepth {
			return i
		}
	}
	return -1
}

// stringLength measures the string that text starts with, quotes and all.
func stringLength(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		if text[i] == '\\' && quote[0] == '"' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			// A string of many lines may end in quotes of its own.
			return len(text) - len(strings.TrimLeft(text[i:], quote))
		}
	}
	return len(text)
}
