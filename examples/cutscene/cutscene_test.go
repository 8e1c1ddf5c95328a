package main

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/video"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prepare makes a square video of three frames, whose red is 0, 100 and 200, and a stage with a green sky.
func prepare(t *testing.T) options {
	t.Chdir(t.TempDir())
	check(t, exec.Command("ffmpeg", strings.Fields("-f lavfi -i nullsrc=s=16x16:r=10:d=0.3,format=gbrp,geq=r=100*N:g=0:b=255 -c:v ffv1 intro.mkv")...).Run())
	check(t, os.WriteFile("sky.toml", []byte("[environment]\ncolor = [0, 0.5, 0]\n"), 0o666))
	s := settings.Classic()
	s.TAA, s.Decals, s.Dither = false, false, false
	return options{config: engine.Config{Width: 64, Height: 32, Settings: s, Validate: true}, videoPath: "intro.mkv", scenePath: "sky.toml", out: "last.png"}
}

func TestEachFrameOfTheVideoReachesTheScreen(t *testing.T) {
	slow.Test(t)
	o := prepare(t)
	film, err := video.Open(t.Context(), o.videoPath, video.Options{Wait: true})
	check(t, err)
	defer film.Close()
	r, err := engine.New(o.config)
	check(t, err)
	defer func() { check(t, r.Close()) }()
	th := theatre{renderer: r}
	for frame := range 3 {
		check(t, th.show(film, true, 0))
		m, err := r.SDR()
		check(t, err)
		if got, want := fmt.Sprint(m.At(32, 16), m.At(8, 16)), fmt.Sprintf("{%d 0 255 255} {0 0 0 255}", 100*frame); got != want {
			t.Errorf("frame %d and its border are %s, want %s", frame, got, want)
		}
		_, err = film.Advance(1e8)
		check(t, err)
	}
}

func TestTheSceneFollowsTheVideo(t *testing.T) {
	slow.Test(t)
	o := prepare(t)
	var report strings.Builder
	check(t, run(t.Context(), o, &report))
	var shown, dropped int
	if _, err := fmt.Sscanf(report.String(), "Video: %d frames shown at 10 a second, %d dropped", &shown, &dropped); err != nil || shown+dropped != 3 {
		t.Errorf("the report is %s", &report)
	}
	file, err := os.ReadFile(o.out)
	check(t, err)
	m, err := png.Decode(bytes.NewReader(file))
	check(t, err)
	if r, g, b, _ := m.At(32, 16).RGBA(); g < 0x8000 || max(r, b) > g/4 {
		t.Errorf("the last frame is %v, and not the sky", m.At(32, 16))
	}

	o.scenePath = "absent.glb"
	if err := run(t.Context(), o, &report); !strings.HasPrefix(fmt.Sprint(err), "absent.glb: ") {
		t.Errorf("got %v", err)
	}
}
