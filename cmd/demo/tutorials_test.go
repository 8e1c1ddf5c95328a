//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
)

// step matches a fenced block, and the name of the file that the sentence before it says to put it in.
var step = regexp.MustCompile("(?ms)(?:(?:Save this as|Replace) `([^`]+)`[^\n]*:\n\n(?:<!-- [^\n]* -->\n)?)?^```(\\w*)\n(.*?)^```")

// followTutorial runs a page's commands in an empty folder, in which the checkout stands for a clone and
// nothing is installed. Prelude defines shell functions that make them cheap. It returns the folder.
func followTutorial(t *testing.T, page, prelude string) string {
	slow.Test(t)
	text, err := os.ReadFile("../../docs/guide/" + page)
	if err != nil {
		t.Fatal(err)
	}
	script := "ln -s \"$KEEL\" keel\n" + prelude + "\n"
	for _, m := range step.FindAllStringSubmatch(string(text), -1) {
		switch file, language, code := m[1], m[2], m[3]; {
		case file != "":
			script += "cat >" + file + " <<'END'\n" + code + "END\n"
		case language == "sh" && !strings.HasPrefix(code, "git clone") && !strings.HasPrefix(code, "sudo"):
			script += code
		}
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	shell := exec.CommandContext(t.Context(), "bash", "-ec", script)
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "KEEL="+checkout, "BLENDER_USER_CONFIG="+t.TempDir())
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return shell.Dir
}

func wantInFiles(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	for name, part := range want {
		if data, err := os.ReadFile(filepath.Join(folder, name)); err != nil || !strings.Contains(string(data), part) {
			t.Errorf("%s lacks %q: %v", name, part, err)
		}
	}
}

// The page quotes examples/tutorial, which is compiled and drawn there. Here it must make a module whose imports resolve.
func TestTheGameTutorial(t *testing.T) {
	folder := followTutorial(t, "tutorial-game.md", `export GOPROXY="file://$(go env GOMODCACHE)/cache/download" GOSUMDB=off GOWORK=off
go() {
	case $* in
	"mod init "*) command go "$@"; command go mod edit -replace "github.com/keel/keel=$KEEL" ;;
	"mod tidy") command go mod tidy -e ;; # The cache may lack what only the tests of dependencies need.
	"run .") command go list -deps . >>imports ;;
	*) false ;;
	esac
}`)
	wantInFiles(t, folder, map[string]string{"ball/game.go": "func newGame", "ball/main.go": "window.Open", "ball/imports": "keel/window\n"})
}

// small makes demo draw a few tiny frames with no lighting, and so with few shaders.
const small = "--size 48x32 --preset classic --frames 4"

func TestTheBlenderTutorial(t *testing.T) {
	folder := followTutorial(t, "tutorial-blender.md", `demo() { [ $1 = studio ] || command demo "$@" `+small+` 2>>said; }`)
	wantInFiles(t, folder, map[string]string{
		"day.png": "sRGB", "evening.png": "sRGB", "evening.pq.png": "cICP", "evening.jpg": "hdrgm", "evening/index.html": "Stopped down",
	})
	if said, _ := os.ReadFile(filepath.Join(folder, "said")); strings.Contains(string(said), "warning") {
		t.Errorf("the stage does not fit the room:\n%s", said)
	}
}

// What the gate decides depends on the machine's load, so only a wrong call or a missing report fails this.
func TestTheFrameRateTutorial(t *testing.T) {
	folder := followTutorial(t, "tutorial-frame-rate.md", `demo() { command demo "$@" `+small+` --repeat 1 --budget-ms 0.01 || [ $? != 2 ]; }
export -f demo
sh() { bash "$@"; }`)
	wantInFiles(t, folder, map[string]string{
		"fixed/report.json": `"comparison"`, "baseline/report.json": `"cost_at_scale_1"`, "tonight/report.json": `"gate"`, "tonight/report.md": "supersample",
	})
}
