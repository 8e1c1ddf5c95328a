package hdr

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLoadFromAnFSWithProgressAndCancelling(t *testing.T) {
	ones := &Image{Width: 1, Height: 64, Pix: slices.Repeat([]float32{1}, 3*64)}
	var exr bytes.Buffer
	if err := EncodeEXR(&exr, ones); err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{
		"sky.exr": {Data: exr.Bytes()},
		"sky.hdr": {Data: []byte("#?RADIANCE\n\n-Y 64 +X 1\n" + strings.Repeat("\x80\x80\x80\x81", 64))},
	}
	for name := range files {
		var shares []float64
		m, err := LoadOptions{FS: files, Workers: 1, Progress: func(done float64) { shares = append(shares, done) }}.LoadContext(t.Context(), name)
		if err != nil || m.Height != 64 || slices.Min(m.Pix) < 1 || slices.Max(m.Pix) > 1.01 {
			t.Fatalf("%s: %v, %v", name, m, err)
		}
		if !slices.IsSorted(shares) || !slices.Contains(shares, 0.5) || slices.Index(shares, 1) != len(shares)-1 {
			t.Errorf("%s: progress is %v", name, shares)
		}

		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		m, err = LoadOptions{FS: files, Workers: 1, Progress: func(float64) { calls++; cancel() }}.LoadContext(ctx, name)
		if cancel(); m != nil || !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("%s, cancelled: %d reports, and %v", name, calls, err)
		}
	}
	if _, err := (LoadOptions{FS: files}).LoadContext(t.Context(), "load.go"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that is only on the disk: %v", err)
	}
}

func TestLoadCubeFromAnFS(t *testing.T) {
	files := fstest.MapFS{"looks/short.cube": {Data: []byte("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")}}
	if lut, err := LoadCubeFS(files, "looks/short.cube"); lut == nil || err != nil {
		t.Errorf("got %v, %v", lut, err)
	}
	if _, err := LoadCubeFS(files, "cube.go"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that is only on the disk: %v", err)
	}
}
