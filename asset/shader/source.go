package shader

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

var errTooLong = fmt.Errorf("with all that it includes, it is over %s", limits.Bytes(limits.ShaderBytes))

var (
	includeLine = regexp.MustCompile(`^\s*#\s*include\s*"([^"]+)"`)
	versionLine = regexp.MustCompile(`^\s*#\s*version\b`)
	comments    = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/`)
	namesEntry  = regexp.MustCompile(`\bkeel(?:Surface|Vertex)\b`)
	quotable    = strings.NewReplacer(`"`, "'", `\`, "/", "\n", " ")
)

// gather returns a file with those that it includes in their places, and without comments. Each
// line keeps its file's name and its number. Names are from the folder of the first file.
func gather(name string, read func(name string) ([]byte, error)) (string, error) {
	g := gatherer{read: read}
	if err := g.add([]string{name}); err != nil {
		return "", err
	}
	if g.Len() > limits.ShaderBytes {
		return "", errTooLong
	}
	return g.String(), nil
}

type gatherer struct {
	strings.Builder
	read func(name string) ([]byte, error)
}

// add takes the last of a chain of files that include one another.
func (g *gatherer) add(chain []string) error {
	name := chain[len(chain)-1]
	data, err := g.read(name)
	if err != nil {
		return err
	}
	text, err := inputfile.Text(data)
	if err != nil {
		return err
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = comments.ReplaceAllStringFunc(text, func(c string) string { return " " + strings.Repeat("\n", strings.Count(c, "\n")) })
	mark := func(line int) { fmt.Fprintf(g, "#line %d \"%s\"\n", line, quotable.Replace(name)) }
	mark(1)
	for i, line := range strings.Split(strings.TrimRight(text, " \t\n"), "\n") {
		match := includeLine.FindStringSubmatch(line)
		switch {
		case g.Len() > limits.ShaderBytes:
			return nil
		case versionLine.MatchString(line):
			g.WriteString("\n")
		case match == nil || strings.HasPrefix(match[1], "keel/"):
			g.WriteString(line + "\n")
		default:
			// The fault is left to the compiler, which knows whether an #if hides the line.
			if other := path.Join(path.Dir(name), match[1]); !slices.Contains(chain, other) {
				if err := g.add(append(chain, other)); err != nil {
					fmt.Fprintf(g, "#error \"cannot include %s: %s\"\n", quotable.Replace(match[1]), quotable.Replace(err.Error()))
				}
			}
			mark(i + 2)
		}
	}
	return nil
}
