// These tests run the add-on in a Blender that has no window. Their program also stands in for demo.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/keel/keel/asset/stage"
)

var (
	blender = flag.String("blender", "blender", "the Blender to test")
	demo    = flag.String("demo", "", "the absolute path of a real demo for the add-on to start")
)

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "studio" && os.Args[2] == "--no-browser" {
		fmt.Fprintln(os.Stderr, serveAsStudio(os.Args[3]))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func serveAsStudio(path string) error {
	if _, err := stage.Load(path); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	time.AfterFunc(5*time.Minute, func() { os.Exit(1) }) // A test that fails does not close it.
	http.HandleFunc("GET /token/{$}", func(http.ResponseWriter, *http.Request) {})
	fmt.Printf("http://%s/token/\n", listener.Addr())
	return http.Serve(listener, nil)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns what a script of testdata prints.
func run(t *testing.T, script string, args ...string) string {
	t.Helper()
	for _, source := range []string{"keel.py", "testdata/rooms.py", "testdata/" + script} {
		_, err := os.Stat(source) // So that Go's test cache sees a change.
		check(t, err)
	}
	self, err := os.Executable()
	check(t, err)
	c := exec.CommandContext(t.Context(), *blender, append([]string{
		"--background", "--factory-startup", "--python-exit-code", "1", "--python", filepath.Join("testdata", script), "--",
	}, args...)...)
	c.Env = append(os.Environ(), "KEEL_DEMO="+cmp.Or(*demo, self), "BLENDER_USER_CONFIG="+t.TempDir())
	out, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%v; keel.sh test installs Blender\n%s", err, out[max(len(out)-4000, 0):])
	}
	return string(out)
}

// open returns the artist's stage for a .blend.
func open(t *testing.T, blend string) stage.Stage {
	t.Helper()
	s, err := stage.Options{}.Open(t.Context(), filepath.Join(blend[:len(blend)-len(".blend")]+".keel", "stage.toml"))
	check(t, err)
	if len(s.World.Warnings) > 0 {
		t.Errorf("it warns: %q", s.World.Warnings)
	}
	return s
}
