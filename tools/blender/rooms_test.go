package main

import (
	"cmp"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/settings"
)

var (
	allRooms = flag.Bool("all-rooms", false, "try every room of testdata/rooms.py, larger and with less noise")
	pictures = flag.String("pictures", "", "a folder in which to keep the rooms, their exports and both pictures")
)

func TestARoomLooksAsInCyclesAfterOneClick(t *testing.T) {
	slow.Test(t)
	rooms, width, samples, frames := []string{"day"}, 64, 64, 8
	if *allRooms {
		rooms, width, samples, frames = []string{"day", "night", "sky", "panorama"}, 128, 256, 64
	}
	folder, err := filepath.Abs(cmp.Or(*pictures, t.TempDir()))
	check(t, cmp.Or(err, os.MkdirAll(folder, 0o755)))
	run(t, "rooms.py", append([]string{folder, strconv.Itoa(width), strconv.Itoa(samples)}, rooms...)...)
	for _, room := range rooms {
		path := filepath.Join(folder, room)
		cycles, err := hdr.Load(path + ".exr")
		check(t, err)
		keel := draw(t, open(t, path+".blend"), cycles.Width, cycles.Height, frames)
		file, err := os.Create(path + "-keel.exr")
		check(t, err)
		check(t, cmp.Or(hdr.EncodeEXR(file, keel), file.Close()))
		mean, most := stopsApart(keel, cycles)
		if t.Logf("%s: %.3f stops on average, and 95%% within %.3f", room, mean, most); !(mean <= 0.25) {
			t.Errorf("%s is %.3f stops from Cycles, want at most 0.25", room, mean)
		}
	}
}

func draw(t *testing.T, s stage.Stage, width, height, frames int) *hdr.Image {
	with := settings.Campaign() // As the studio draws it.
	with.BudgetMS = 0
	if s.Look.Apply(&with); !*allRooms {
		with.ShadowSize = 256
	}
	r, err := engine.New(engine.Config{Width: width, Height: height, Settings: with, Outputs: engine.Linear, Validate: true, CacheDir: os.DevNull})
	check(t, err)
	defer func() { check(t, r.Close()) }()
	for range frames {
		_, err := r.Render(s.World, s.World.Cameras()[0], time.Second/60)
		check(t, err)
	}
	picture, err := r.Linear()
	check(t, err)
	return picture
}

// stopsApart is the error of docs/performance.md: its mean, and its 95th percentile.
func stopsApart(got, want *hdr.Image) (mean, most float64) {
	const columns, rows = 32, 18
	var blocks [2][columns * rows * 3]float64
	var veil float64
	for i, m := range [...]*hdr.Image{got, want} {
		for pixel := range m.Width * m.Height {
			x, y := pixel%m.Width, pixel/m.Width
			for channel, light := range m.At(x, y) {
				blocks[i][3*(y*rows/m.Height*columns+x*columns/m.Width)+channel] += float64(light)
				veil += float64(i) * 0.02 * float64(light) / float64(len(blocks[i]))
			}
		}
	}
	errors := make([]float64, len(blocks[0]))
	for i := range errors {
		errors[i] = math.Abs(math.Log2((blocks[0][i] + veil) / (blocks[1][i] + veil)))
		mean += errors[i] / float64(len(errors))
	}
	slices.Sort(errors)
	return mean, errors[len(errors)*95/100]
}
