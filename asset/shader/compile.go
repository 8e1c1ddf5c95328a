package shader

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/shaders"
)

const contract = "include/keel/surface.glsl"

// variantSource puts the host's code before one of Keel's shaders, where it sees nothing of that.
func variantSource(v *materialshader.Variant, host string) string {
	text, _ := fs.ReadFile(shaders.Sources(), v.File) // A test compiles each.
	first, rest, _ := strings.Cut(string(text), "\n")
	return fmt.Sprintf("%s\n%s\n#define CUSTOM_SURFACE\n#define FOR_SHADOWS %t\n#define FOR_TRANSLUCENCY %t\n#line 2 %q\n%s",
		first, host, v.Shadows, v.Translucency, v.File, rest)
}

// fingerprint changes with any of Keel's GLSL that a host's code is compiled with, and with no other.
var fingerprint = sync.OnceValue(func() string {
	hash, seen := sha256.New(), map[string]bool{}
	var add func(folder, text string)
	add = func(folder, text string) {
		for line := range strings.Lines(text) {
			hash.Write([]byte(strings.TrimSpace(line) + "\n")) // A checkout may change the ends of lines.
			if match := includeLine.FindStringSubmatch(line); match != nil && !seen[path.Join(folder, match[1])] {
				name := path.Join(folder, match[1])
				seen[name] = true
				included, _ := fs.ReadFile(shaders.Sources(), name)
				add(path.Dir(name), string(included))
			}
		}
	}
	for i := range materialshader.Variants {
		add(".", variantSource(&materialshader.Variants[i], fmt.Sprintf("#include %q", contract)))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
})

// compile turns what gather returned into every variant that it has a function for.
func compile(ctx context.Context, source string) (modules materialshader.Modules, err error) {
	c := compiler{ctx: ctx}
	if c.program, err = exec.LookPath("glslc"); err != nil {
		return modules, ErrNoCompiler
	}
	if c.folder, err = os.MkdirTemp("", "keel-shader"); err != nil {
		return modules, err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(c.folder)) }()
	if err := os.CopyFS(c.folder, shaders.Sources()); err != nil {
		return modules, err
	}
	host, defined, err := c.prepare(source)
	if err != nil {
		return modules, err
	}
	var group errgroup.Group
	group.SetLimit(inputfile.Workers(0))
	var failures [len(modules)]error // So that the one which is reported does not depend on timing.
	for i := range materialshader.Variants {
		group.Go(func() error {
			v, stage := &materialshader.Variants[i], "comp"
			if v.MovesVertices() && !defined.vertex || !v.MovesVertices() && !defined.surface {
				return nil
			} else if path.Ext(v.File) == ".frag" {
				stage = "frag"
			}
			modules[i], failures[i] = c.run(variantSource(v, host), stage, "-O")
			if failures[i] == nil && !v.Fits(modules[i]) {
				failures[i] = errors.New("it needs a feature that not every device has, such as double precision")
			}
			return nil
		})
	}
	_ = group.Wait()
	return modules, cmp.Or(failures[:]...)
}

// compiler runs glslc in a folder of Keel's shaders.
type compiler struct {
	ctx             context.Context
	program, folder string
}

// functions says which of the contract's the host has written.
type functions struct{ surface, vertex bool }

// stubs make a whole shader of the host's code.
const stubs = `vec4 keelReadMap(int map, KeelPoint p) { return vec4(1); }
vec4 keelReadMap(int map, vec2 uv, vec2 dx, vec2 dy) { return vec4(1); }
void main() { KeelPoint p; KeelSurface s; KeelVertex v; %s }
`

// prepare checks the host's code alone, so that every fault is found on a line of its own, and
// returns it with no macro or name that could reach Keel's.
func (c *compiler) prepare(source string) (host string, defined functions, err error) {
	const start, include = "#version 460\n", "#include \"" + contract + "\"\n"
	expanded, err := c.run(start+include+source, "comp", "-E")
	if err != nil {
		return "", defined, err
	}
	named := map[string]int{} // The contract declares each once.
	for _, name := range namesEntry.FindAllString(expanded, -1) {
		named[name]++
	}
	defined.vertex = named["keelVertex"] > 1
	defined.surface = named["keelSurface"] > 1 || !defined.vertex
	var main string
	if defined.surface {
		main += "keelSurface(p, s);"
	}
	if defined.vertex {
		main += "keelVertex(p, v);"
	}
	if _, err := c.run(start+include+fmt.Sprintf(stubs, main)+strings.TrimSuffix(source, "\n"), "comp"); err != nil {
		return "", defined, err
	}
	host, err = isolate(strings.TrimPrefix(expanded, start))
	return host, defined, err
}

var errorLine = regexp.MustCompile(`(?m)^.*error: .*`)

// run targets Vulkan 1.2, as Keel's own shaders do.
func (c *compiler) run(source, stage string, flags ...string) (string, error) {
	command := exec.CommandContext(c.ctx, c.program, append(flags, "--target-env=vulkan1.2", "-fshader-stage="+stage, "-I", ".", "-I", "include", "-o", "-", "-")...)
	var complaints bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = c.folder, strings.NewReader(source), &complaints
	out, err := command.Output()
	switch text := strings.ReplaceAll(complaints.String(), hostPrefix, ""); {
	case err == nil || c.ctx.Err() != nil:
		return string(out), c.ctx.Err()
	case strings.Contains(text, "No function definition") && namesEntry.FindString(text) == "keelVertex":
		return "", errors.New("it does not define void keelVertex(KeelPoint p, inout KeelVertex v)")
	case strings.Contains(text, "No function definition") && namesEntry.MatchString(text):
		return "", errors.New("it does not define void keelSurface(KeelPoint p, inout KeelSurface s)")
	case errorLine.MatchString(text): // The first is the cause of most of the rest.
		return "", errors.New(strings.Join(strings.Fields(strings.NewReplacer("error: ", "", "'' :", "", "'#error' :", "").Replace(errorLine.FindString(text))), " "))
	default:
		return "", fmt.Errorf("glslc: %w: %s", err, strings.Join(strings.Fields(text), " "))
	}
}
