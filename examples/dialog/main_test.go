package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/keel/keel/internal/data/wav"
)

func TestItShowsEveryLineOnceAndWritesTheMix(t *testing.T) {
	t.Chdir(t.TempDir())
	var subtitles strings.Builder
	synctest.Test(t, func(t *testing.T) {
		if err := run(t.Context(), &subtitles); err != nil {
			t.Fatal(err)
		}
	})
	for _, want := range []string{"0.0 s  captain: Is the gate", "guard: Shut", "keep watch", "Who goes", "Halt", "Show yourself", "the wind"} {
		if strings.Count(subtitles.String(), want) != 1 {
			t.Errorf("want %q once in:\n%s", want, &subtitles)
		}
	}
	source, _ := sources.ReadFile("lines/gate1.wav")
	first, _ := wav.Decode(source)
	file, _ := os.ReadFile("dialog.wav")
	mix, err := wav.Decode(file)
	if err != nil || mix.Rate != first.Rate || len(mix.Samples) < 7*rate || !slices.Equal(mix.Samples[:len(first.Samples)], first.Samples) {
		t.Errorf("the mix does not start with the first line: %d samples at %d Hz, %v", len(mix.Samples), mix.Rate, err)
	}
}
