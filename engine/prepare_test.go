package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

func addHair(world *scene.Scene) {
	m := matte(vec3{0.4, 0.2, 0.1})
	m.Hair = scene.NewHair()
	place(world, m, meshgen.Sphere(0.5, 12), 0, 1, 1)
}

func addDecal(world *scene.Scene) {
	world.Add(scene.Node{Decal: matte(vec3{0, 1, 0}), Transform: onFloor(0, 0.8)})
}

// A frame that asks for no pipeline at all compiles none, however cold the cache.
func TestRenderAsksForNoPipeline(t *testing.T) {
	s := yard()
	r := beside(t, Config{Width: 128, Height: 72, Settings: plain(), Outputs: Linear})
	requests := r.device.Requests()
	must(r.Render(s.world, s.camera, step))
	addHair(s.world)
	addDecal(s.world)
	glass := material(grey(1), 0, 0.1)
	glass.Transmission = 1
	place(s.world, glass, card(1, 1), 1, 1, 2)
	must(r.Render(s.world, s.camera, step))
	if n := r.device.Requests() - requests; n != 0 || requests == 0 {
		t.Errorf("New asked for %d pipelines, and Render for %d", requests, n)
	}
}

func TestPreparedSettingsWaitForNothing(t *testing.T) {
	var traced bytes.Buffer
	s, next, trace := yard(), plain("bloom=on"), NewTrace(&traced)
	r := beside(t, Config{Width: 128, Height: 72, Settings: plain(), Outputs: Linear, Trace: trace})
	reported, drawn := 0, 0
	draw := func(frames int) {
		for range frames {
			drawn++
			if stats := must(r.Render(s.world, s.camera, step)); stats.Frame != 0 {
				if reported++; stats.Frame != reported || stats.GPUMS <= 0 {
					t.Errorf("report %d is of frame %d, which took %v ms", reported, stats.Frame, stats.GPUMS)
				}
			}
		}
	}
	prepared := make(chan error, 1)
	go func() { prepared <- r.Prepare(t.Context(), next) }()
	draw(4)
	check(t, <-prepared)

	d := r.device
	requests, stalls, allocations := d.Requests(), d.Stalls(), d.Allocations()
	check(t, r.SetSettings(next))
	draw(4)
	if p, s, a := d.Requests()-requests, d.Stalls()-stalls, d.Allocations()-allocations; p+s+a != 0 {
		t.Errorf("the change took %d pipelines, %d stalls and %d Vulkan allocations", p, s, a)
	}
	last := must(r.Finish())
	if reported+len(last) != drawn || !slices.ContainsFunc(last[0].Passes, func(p PassStats) bool { return strings.HasPrefix(p.Name, "bloom") }) {
		t.Errorf("%d of %d frames were reported, and the last has passes %v", reported+len(last), drawn, last[0].Passes)
	}
	trace.Span("physics", time.Now())
	check(t, trace.Close())
	checkTrace(t, traced.Bytes(), drawn)
}

func TestOnlyAGivenLoggerAndTraceHearOfCompiling(t *testing.T) {
	var log, traced, global bytes.Buffer
	defer slog.SetDefault(slog.Default())
	verbose := &slog.HandlerOptions{Level: slog.LevelDebug}
	slog.SetDefault(slog.New(slog.NewTextHandler(&global, verbose)))
	beside(t, Config{Width: 1, Height: 1, Settings: plain()})

	trace := NewTrace(&traced)
	r := must(New(Config{Width: 1, Height: 1, Settings: plain(), CacheDir: os.DevNull, Logger: slog.New(slog.NewTextHandler(&log, verbose)), Trace: trace}))
	check(t, cmp.Or(r.Close(), trace.Close()))
	if !strings.Contains(log.String(), "device opened") || strings.Count(log.String(), "pipeline compiled") != r.device.Compilations() {
		t.Errorf("after %d pipelines, the log is:\n%s", r.device.Compilations(), &log)
	}
	if !strings.Contains(traced.String(), `"Compiling"`) || global.Len() > 0 {
		t.Errorf("the default logger heard %q, and the trace is:\n%s", &global, &traced)
	}
}

// checkTrace wants each frame's GPU work between the start of its recording and the end of the wait for it.
func checkTrace(t *testing.T, data []byte, frames int) {
	var events []struct {
		Ph, Name string
		Tid      int
		Ts, Dur  float64
		Args     struct {
			Name  string
			Frame int
		}
	}
	check(t, json.Unmarshal(data, &events))
	tracks, seen := map[int]string{}, map[string]int{}
	recorded, over := map[int]float64{}, map[int]float64{}
	for _, e := range events {
		switch seen[e.Name]++; {
		case e.Ph == "M":
			tracks[e.Tid] = e.Args.Name
			seen[e.Args.Name]++
		case e.Name == "record":
			recorded[e.Args.Frame] = e.Ts
		case e.Name == "wait for the GPU":
			over[e.Args.Frame] = e.Ts + e.Dur
		case strings.HasSuffix(tracks[e.Tid], "queue"):
			if frame := e.Args.Frame; e.Ts < recorded[frame] || e.Ts+e.Dur > over[frame]+0.01 {
				t.Errorf("%s of frame %d runs for %v from %v, outside %v to %v", e.Name, frame, e.Dur, e.Ts, recorded[frame], over[frame])
			}
		}
	}
	if seen["Render"] != frames || seen["upload"] != frames || min(seen["Prepare"], seen["physics"], seen["Renderer 1: scale"]) == 0 {
		t.Errorf("after %d frames, the trace has %v", frames, seen)
	}
}

func TestPreparedSettingsDrawWhatOthersDo(t *testing.T) {
	s, next := yard(), plain("taa=on")
	config := Config{Width: 64, Height: 36, Settings: next, Outputs: Linear}
	direct := beside(t, config)
	config.Settings = plain()
	r := beside(t, config)
	must(r.Render(s.world, s.camera, step))

	cancelled, cancel := context.WithCancel(t.Context())
	if cancel(); !errors.Is(r.Prepare(cancelled, next), context.Canceled) {
		t.Error("a cancelled Prepare went on")
	}
	bad := next
	if bad.Supersample = -1; r.Prepare(t.Context(), bad) == nil {
		t.Error("invalid settings were prepared")
	}
	check(t, r.Prepare(t.Context(), plain("shadows=off"))) // It is never used.
	next.Exposure = 3
	check(t, r.Prepare(t.Context(), next))
	check(t, r.SetSettings(plain("taa=on")))
	for range 3 {
		must(r.Render(s.world, s.camera, step))
		must(direct.Render(s.world, s.camera, step))
	}
	if !slices.Equal(must(r.Linear()).Pix, must(direct.Linear()).Pix) {
		t.Error("the images differ")
	}
	check(t, r.Prepare(t.Context(), plain())) // Close must free it, or validation will say so.
	if check(t, r.Close()); !errors.Is(r.Prepare(t.Context(), next), errClosed) {
		t.Error("a closed renderer was prepared")
	}
}

func TestANewSignalIsPreparedOutsideRender(t *testing.T) {
	world := uniform(1)
	r := beside(t, Config{Width: 8, Height: 8, Settings: plain()})
	r.shownOn = &screen{Swapchain: &gpu.Swapchain{Signal: gpu.HDR10}}
	requests := r.device.Requests()
	must(r.Render(world, scene.Camera{}, step))
	r.preparing.Wait()
	must(r.Render(world, scene.Camera{}, step))
	if _, err := r.HDR10(); err != nil || r.device.Requests() != requests {
		t.Errorf("Render asked for %d pipelines; reading HDR10: %v", r.device.Requests()-requests, err)
	}
}
