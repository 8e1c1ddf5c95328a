package engine

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

// beside returns another renderer on the shared device, which has its pipelines already.
func beside(t *testing.T, config Config) *Renderer {
	t.Helper()
	config.Share = shared
	r, err := New(config)
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

func TestErrorsAreOfAKind(t *testing.T) {
	if _, err := New(Config{Width: 1, Height: 1, Device: "no such card", CacheDir: os.DevNull}); !errors.Is(err, ErrNoDevice) {
		t.Errorf("a device that is not there: %v", err)
	}
	if _, err := New(Config{Width: 1 << 17, Height: 1, Settings: plain(), Share: shared}); !errors.Is(err, ErrUnsupported) {
		t.Errorf("a size past the device's limit: %v", err)
	}
}

func TestConfigsThatContradictThemselvesAreRefused(t *testing.T) {
	closed := beside(t, Config{Width: 1, Height: 1, Settings: plain()})
	check(t, closed.Close())
	for want, config := range map[string]Config{
		"leave Window, Device and Validate zero": {Host: &Host{}, Validate: true},
		"must both be set":                       {Host: &Host{}},
		"leave Window, Host and Device zero":     {Share: shared, Device: "other"},
		"Config.Share: the renderer is closed":   {Share: closed},
	} {
		config.Width, config.Height = 1, 1
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestRenderersOnOneDeviceKeepTheirOwnHistories(t *testing.T) {
	config := Config{Width: 64, Height: 36, Settings: plain("taa=on"), Outputs: Linear}
	film := func(r *Renderer, side float32) *hdr.Image {
		s := yard()
		for frame := range 4 {
			s.camera.Eye[0], s.camera.Cut = side*(1+0.05*float32(frame)), frame == 0
			must(r.Render(s.world, s.camera, step))
		}
		return must(r.Linear())
	}
	var alone, together [2]*hdr.Image
	for i := range alone {
		r := beside(t, config)
		alone[i] = film(r, float32(1-2*i))
		check(t, r.Close())
	}
	var group sync.WaitGroup
	for i, r := range []*Renderer{beside(t, config), beside(t, config)} {
		group.Go(func() { together[i] = film(r, float32(1-2*i)) })
	}
	group.Wait()
	for i := range alone {
		if !slices.Equal(alone[i].Pix, together[i].Pix) || slices.Equal(together[i].Pix, together[1-i].Pix) {
			t.Errorf("view %d is not what it is alone, or is the same as the other", i)
		}
	}
}

func TestACaptureHoldsItsOwnFrameAndNeverStalls(t *testing.T) {
	r := beside(t, Config{Width: 8, Height: 8, Settings: plain(), Outputs: SDR | Linear})
	if _, err := r.Capture(); err == nil || !strings.Contains(err.Error(), "no frame has been drawn") {
		t.Errorf("before the first frame: %v", err)
	}
	world, camera := uniform(0.5), scene.Camera{Eye: vec3{0, 0, 1}, Cut: true}
	must(r.Render(world, camera, step))
	stalls, captures := r.device.Stalls(), []*Capture{}
	for frame := range 5 {
		s := plain()
		s.Exposure = float32(-frame)
		check(t, r.SetSettings(s))
		finished := must(r.Render(world, camera, step))
		captures = append(captures, must(r.Capture()))
		for _, c := range captures {
			if c.Frame < finished.Frame && !c.Ready() {
				t.Errorf("frame %d is over, and the capture of frame %d is not ready", finished.Frame, c.Frame)
			}
		}
	}
	if n := r.device.Stalls() - stalls; n != 0 {
		t.Errorf("capturing drained the queue %d times", n)
	}
	last := must(r.SDR())
	check(t, r.Resize(4, 4))
	for frame, c := range captures {
		near(t, "a captured frame", must(c.Linear()).At(7, 7), grey(0.5/float32(int(1)<<frame)), 0.03)
	}
	if !bytes.Equal(must(captures[4].SDR()).Pix, last.Pix) {
		t.Error("the last capture differs from the last frame")
	}
	if _, err := captures[0].HDR10(); err == nil {
		t.Error("an output that was never made was read")
	}

	must(r.Render(world, camera, step))
	must(r.Capture()).Close()
	before := r.device.Allocations()
	for range 6 {
		must(r.Capture()).Close()
	}
	if n := r.device.Allocations() - before; n != 0 {
		t.Errorf("captures that were closed still cost %d allocations", n)
	}
	check(t, r.Close())
	if _, err := captures[0].SDR(); !errors.Is(err, errCaptureClosed) {
		t.Errorf("after the renderer is closed: %v", err)
	}
}
