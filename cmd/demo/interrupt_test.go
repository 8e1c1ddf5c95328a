//go:build linux && !nowindow && !wayland

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
)

func TestCtrlCDuringABenchmarkStillWritesItsReport(t *testing.T) {
	slow.Test(t)
	enterFolder(t)
	const bench = "bench triangle.gltf --size 48x32 --set shadow-size=128 --frames 8 --repeat 1000 --env 1,1,1 --camera 0,0,3,0,0,0,50 --out a"
	demo := launch(t, exec.Command("demo", strings.Fields(bench)...))
	demo.says("Measuring the cost")
	check(t, demo.Process.Signal(os.Interrupt))
	demo.says("frames so far")
	if eventually(t, "the end", demo.ended); demo.ProcessState.ExitCode() != 1 {
		t.Errorf("it ended with %v", demo.ProcessState)
	}
	text, err := os.ReadFile("a/report.json")
	check(t, err)
	var report struct{ Frames int }
	if check(t, json.Unmarshal(text, &report)); report.Frames != 8 {
		t.Errorf("the report has %d frames", report.Frames)
	}
}
