package mp4

import (
	"cmp"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// On a full disk, ffmpeg by itself ends well if only its last writes fail.
func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	program, err := exec.LookPath("ffmpeg")
	tools, folder := t.TempDir(), t.TempDir()
	path := filepath.Join(folder, "film.mp4")
	cramped := fmt.Sprintf("#!/bin/sh\ntrap '' XFSZ\nulimit -f 1\nexec '%s' \"$@\"\n", program)
	if err := cmp.Or(err, os.WriteFile(filepath.Join(tools, "ffmpeg"), []byte(cramped), 0o777), os.WriteFile(path, []byte("whole"), 0o666)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools)
	w, err := Create(t.Context(), path, Format{Width: side, Height: side, Rate: 30})
	if err != nil {
		t.Fatal(err)
	}
	err = cmp.Or(w.Add(halves(color.White, color.Black)), w.Finish(t.Context(), nil))
	w.Close()
	kept, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(folder); err == nil || string(kept) != "whole" || len(left) != 1 {
		t.Errorf("got %v, and a file of %d bytes among %v", err, len(kept), left)
	}
}
