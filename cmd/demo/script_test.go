package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/keel/keel/internal/test/slow"
)

func TestMain(m *testing.M) {
	// Tests move XDG_CACHE_HOME, and lavapipe would compile every shader again for each.
	if cache, err := os.UserCacheDir(); err == nil && os.Getenv("MESA_SHADER_CACHE_DIR") == "" {
		_ = os.Setenv("MESA_SHADER_CACHE_DIR", cache) // It only saves time.
	}
	// Scripts have no home, and the Vulkan loader must still find the user's own drivers.
	if home, err := os.UserHomeDir(); err == nil && os.Getenv("XDG_DATA_HOME") == "" {
		_ = os.Setenv("XDG_DATA_HOME", filepath.Join(home, ".local", "share")) // The name is valid.
	}
	testscript.Main(m, map[string]func(){"demo": main})
}

// forTheDriver matches the variables that choose and configure one.
var forTheDriver = regexp.MustCompile(`^(VK_|MESA_|GALLIVM_|LD_LIBRARY_PATH=|XDG_DATA_HOME=)`)

// TestScripts runs testdata/*.txtar. Each starts beside a copy of testdata/files.
func TestScripts(t *testing.T) {
	slow.Test(t)
	cache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"fails": fails, "fields": fields, "chunks": chunks, "files": files},
		Setup: func(env *testscript.Env) error {
			for _, variable := range os.Environ() {
				if forTheDriver.MatchString(variable) {
					env.Vars = append(env.Vars, variable)
				}
			}
			env.Setenv("XDG_CACHE_HOME", cache)
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/files"))
		},
	})
}

// fails STATUS PATTERN ARGS... runs demo, which must exit with that status, print nothing to
// stdout, and print one line that matches to stderr.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec("demo", args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if !regexp.MustCompile(`\Ademo: .*`+args[1]+`.*\n\z`).MatchString(ts.ReadFile("stderr")) || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want only one line on stderr, matching %s", args[1])
	}
}

// fields FILE prints each value of a JSON file on a line, as in "passes.0.name upload".
func fields(ts *testscript.TestScript, _ bool, args []string) {
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &root))
	out := ts.Stdout()
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(path+"."+key, value[key])
			}
		case []any:
			for i, item := range value {
				walk(fmt.Sprint(path, ".", i), item)
			}
		case float64:
			fmt.Fprintln(out, path[1:], strconv.FormatFloat(value, 'f', -1, 64))
		default:
			fmt.Fprintln(out, path[1:], value)
		}
	}
	walk("", root)
}

// chunks FILE prints each chunk of a PNG on a line: its name, and its first bytes in hex.
func chunks(ts *testscript.TestScript, _ bool, args []string) {
	for rest := []byte(ts.ReadFile(args[0]))[8:]; len(rest) > 0; {
		length := binary.BigEndian.Uint32(rest)
		fmt.Fprintf(ts.Stdout(), "%s %.32x\n", rest[4:8], rest[8:8+length])
		rest = rest[12+length:]
	}
}

// files FOLDER NAMES... confirms that a folder holds those names and no others, hidden or not.
func files(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, args[1:]) {
		ts.Fatalf("%s holds %q", args[0], names)
	}
}
