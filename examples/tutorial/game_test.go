package main

import (
	"image/color"
	"os"
	"testing"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/test/slow"
)

func TestTheCameraFollowsTheBall(t *testing.T) {
	slow.Test(t)
	r, err := engine.New(engine.Config{Width: 64, Height: 36, View: "base-color", Validate: true, CacheDir: os.DevNull})
	if err != nil {
		t.Fatal(err)
	}
	g := newGame()
	if err := g.frame(r, 3, time.Second); err != nil {
		t.Fatal(err)
	}
	picture, err := r.SDR()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := picture.At(34, 20), (color.RGBA{231, 89, 63, 255}); got != want || g.world.Position(g.ball).X() != 3 {
		t.Errorf("the ball is at %v and shows %v, want 3 m along and %v", g.world.Position(g.ball), got, want)
	}
	if err := r.Close(); err != nil {
		t.Error(err)
	}
}
