package main

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"testing"

	"github.com/keel/keel/engine"

	"github.com/keel/keel/internal/test/slow"
)

func TestItWritesAPictureOfTheCone(t *testing.T) {
	slow.Test(t)
	t.Chdir(t.TempDir())
	if err := run(engine.Config{Width: 64, Height: 36, View: "base-color", Validate: true, CacheDir: os.DevNull}); err != nil {
		t.Fatal(err)
	}
	file, _ := os.ReadFile("headless.png")
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := picture.At(32, 20), (color.RGBA{231, 89, 63, 255}); got != want { // Its base colour, in sRGB.
		t.Errorf("the middle is %v, want %v", got, want)
	}
}
