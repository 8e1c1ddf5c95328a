package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/keel/keel/asset/cook"
)

func TestMain(m *testing.M) {
	kinds = append(kinds, kind{name: "echo", takes: "[[echo]] table", helper: echo})
	testscript.Main(m, map[string]func(){"cook": main})
}

// echo writes an object's text. With interrupt, it then does as a user who presses Ctrl-C.
func echo() cook.Helper {
	return cook.Helper{Cook: func(o *cook.Object) *cook.Recipe {
		if o.Kind != "echo" {
			return nil
		}
		return &cook.Recipe{Run: func(ctx context.Context, job *cook.Job) error {
			err := job.Write(o.Name+".txt", fmt.Appendln(nil, o.Fields["text"]))
			if self, _ := os.FindProcess(os.Getpid()); o.Fields["interrupt"] == true && self.Signal(os.Interrupt) == nil {
				<-ctx.Done()
			}
			return err
		}}
	}}
}

// TestScripts runs testdata/*.txtar. In them, $KEEL is the root of the module.
func TestScripts(t *testing.T) {
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"fails": fails, "copytree": copyTree},
		Setup: func(env *testscript.Env) error { env.Setenv("KEEL", here+"/../.."); return nil },
	})
}

// fails STATUS PATTERN ARGS... runs cook, which must exit with that status, print nothing to
// stdout, and print one line that matches to stderr, after its progress.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec("cook", args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if !regexp.MustCompile(`\A(cooking\n)?cook: .*`+args[1]+`.*\n\z`).MatchString(ts.ReadFile("stderr")) || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want only one line on stderr, matching %s", args[1])
	}
}

// copytree FROM TO copies a folder.
func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
