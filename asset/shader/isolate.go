package shader

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// hostPrefix goes before the host's global names, so that none can clash with a name in Keel's
// own shaders, in this version or a later one.
const hostPrefix = "keelHost"

var (
	tokenPattern = regexp.MustCompile(`#.*|\d[\w.]*|\w+|\S`)
	lineMark     = regexp.MustCompile(`^#line (\d+)(?: "(.*)")?`)
	qualifiers   = []string{"const", "precise", "highp", "mediump", "lowp"}
	// interfaces would declare something that the pass does not supply.
	interfaces = []string{"layout", "uniform", "buffer", "shared", "in", "out"}
)

type token struct {
	text  string
	start int
}

func (t token) isName() bool {
	c := t.text[0]
	return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func (t token) isOneOf(marks string) bool { return strings.Contains(marks, t.text) }

// declares reports whether a token is the name that a declaration introduces, given that it is
// in no expression.
func declares(before, t, after token) bool {
	if !t.isName() || !after.isOneOf("(=;,[{") {
		return false
	}
	return before.isName() && !slices.Contains(qualifiers, before.text) || before.text == "]" || before.text == "," ||
		before.text == "}" && after.text != "["
}

// isolate renames what valid, preprocessed GLSL declares at its top level, but for the contract's own names.
func isolate(source string) (string, error) {
	tokens := []token{{text: ";"}}
	for _, at := range tokenPattern.FindAllStringIndex(source, -1) {
		switch t := (token{source[at[0]:at[1]], at[0]}); {
		case strings.HasPrefix(t.text, "#extension") && !strings.Contains(t.text, " GL_GOOGLE_"):
			return "", fmt.Errorf("%s: a surface function may use no extension, since every device must run it", placeOf(source, t))
		case t.text[0] != '#':
			tokens = append(tokens, t)
		}
	}
	tokens = append(tokens, token{text: ";"})

	globals, members := map[string]bool{}, map[int]bool{}
	var depth, structDepth int
	var initializer bool
	for i := 1; i < len(tokens)-1; i++ {
		switch t := tokens[i]; {
		case t.text == "struct":
			structDepth = depth + 1
		case t.isOneOf("([{"):
			depth++
		case t.isOneOf(")]}"):
			if depth--; depth < structDepth {
				structDepth = 0
			}
		case depth > 0:
			members[i] = depth == structDepth && declares(tokens[i-1], t, tokens[i+1])
		case t.isOneOf("=,;"):
			initializer = t.text == "="
		case slices.Contains(interfaces, t.text):
			return "", fmt.Errorf("%s: a surface function may declare nothing with %q; use the material's parameters and maps", placeOf(source, t), t.text)
		case !initializer && declares(tokens[i-1], t, tokens[i+1]) && !strings.HasPrefix(strings.ToLower(t.text), "keel"):
			globals[t.text] = true
		}
	}

	var renamed strings.Builder
	done := 0
	for i, t := range tokens {
		if globals[t.text] && !members[i] && tokens[i-1].text != "." {
			renamed.WriteString(source[done:t.start] + hostPrefix)
			done = t.start
		}
	}
	return renamed.String() + source[done:], nil
}

// placeOf returns the file and the line of a token.
func placeOf(source string, t token) string {
	var file string
	var number int
	for line := range strings.Lines(source[:t.start]) {
		if mark := lineMark.FindStringSubmatch(line); mark != nil {
			if number, _ = strconv.Atoi(mark[1]); mark[2] != "" {
				file = mark[2]
			}
		} else if strings.HasSuffix(line, "\n") {
			number++
		}
	}
	return fmt.Sprint(file, ":", number)
}
