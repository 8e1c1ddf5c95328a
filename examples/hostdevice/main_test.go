package main

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

var (
	// cheap has few shaders to compile, which takes seconds on a CPU.
	cheap = engine.Config{Width: 64, Height: 36, View: "base-color", CacheDir: os.DevNull}
	red   = color.RGBA{231, 89, 63, 255} // The cone's base colour, in sRGB.
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// validatedHost fails the test if validation has said anything by the time that the host has
// destroyed all that it made. It would, if Keel had destroyed any of that, or left anything behind.
func validatedHost(t *testing.T, format uint32) (*host, engine.Config) {
	h, err := newHost(true)
	check(t, err)
	t.Cleanup(func() { check(t, h.destroy()) })
	config := cheap
	config.Host, err = createDevice(h)
	check(t, err)
	check(t, h.createTarget(config.Width, config.Height, format))
	return h, config
}

func TestKeelDrawsIntoTheHostsImageAndLeavesItsDeviceWhole(t *testing.T) {
	slow.Test(t)
	h, config := validatedHost(t, formatRGBA8)
	drawn, err := draw(h, config)
	check(t, err)
	if got := drawn.At(32, 20); got != red {
		t.Errorf("the middle is %v, want %v", got, red)
	}
	check(t, h.readImage(16, 17)) // Keel is closed by now.
	again, err := h.pixels(17)
	if check(t, err); !bytes.Equal(again.Pix, drawn.Pix) {
		t.Error("the image changed when Keel was closed")
	}
}

// watchedLock calls a function whenever it is about to be taken.
type watchedLock struct {
	sync.Locker
	watch func()
}

func (l *watchedLock) Lock() {
	l.watch()
	l.Locker.Lock()
}

func TestSharingAQueue(t *testing.T) {
	slow.Test(t)
	const formatBGRA8sRGB = 50
	h, config := validatedHost(t, formatBGRA8sRGB)
	lock := &watchedLock{&h.queueLock, func() {}}
	config.Host.Graphics.Lock = lock
	r, err := engine.New(config)
	check(t, err)
	defer func() { check(t, r.Close()) }()
	world, camera := cone(), scene.Camera{Eye: mgl32.Vec3{0, 0.5, 4}, Target: mgl32.Vec3{0, 0.5, 0}}
	render := func() error { _, err := r.Render(world, camera, 0); return err }
	target := engine.HostImage{Handle: h.image(), Format: formatBGRA8sRGB, LayoutAfter: layoutTransferSource}

	t.Run("each call takes the lock", func(t *testing.T) {
		for i, call := range []func() error{
			render,
			func() error { _, err := r.SDR(); return err },
			func() error { _, err := r.Capture(); return err },
			func() error { return r.CopyTo(engine.SDR, target) },
		} {
			taken := 0
			lock.watch = func() { taken++ }
			if check(t, call()); taken == 0 || !h.queueLock.TryLock() {
				t.Fatalf("call %d took the lock %d times, or kept it", i, taken)
			}
			h.queueLock.Unlock()
		}
	})

	t.Run("an area of an sRGB image", func(t *testing.T) {
		target.Area, target.LayoutBefore = image.Rect(0, 0, 16, 9), layoutTransferSource
		target.Signal = engine.Semaphore{Handle: h.timeline(), Value: 1}
		check(t, errors.Join(r.CopyTo(engine.SDR, target), h.readImage(1, 2)))
		m, err := h.pixels(2)
		check(t, err)
		if want := (color.RGBA{red.B, red.G, red.R, 255}); m.At(8, 4) != want || m.At(32, 18) != want {
			t.Errorf("the inset has %v and the rest has %v; want %v", m.At(8, 4), m.At(32, 18), want)
		}
		target.Format = 126 // VK_FORMAT_D32_SFLOAT
		if err := r.CopyTo(engine.SDR, target); !errors.Is(err, engine.ErrUnsupported) {
			t.Errorf("a depth format: %v", err)
		}
	})

	// The host's work gets onto the queue just ahead of Keel's, and occupies it for a known time.
	// However slow the machine, Keel's own work must fit in what is left.
	t.Run("the host's time is not Keel's", func(t *testing.T) {
		const hostsTime = 300 * time.Millisecond
		_, err := r.Finish()
		check(t, err)
		released := make(chan error, 1)
		lock.watch = sync.OnceFunc(func() {
			check(t, h.readImage(3, 4))
			time.AfterFunc(hostsTime, func() { released <- h.signal(3) })
		})
		start := time.Now()
		check(t, render())
		stats, err := r.Finish()
		left := time.Since(start) - hostsTime
		check(t, errors.Join(err, <-released))
		if got := time.Duration(stats[0].GPUMS * 1e6); got <= 0 || got > left {
			t.Errorf("the frame is said to take %v, and the host left it %v", got, left)
		}
	})
}
