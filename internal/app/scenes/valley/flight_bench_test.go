package valley

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/settings"
)

var (
	frameRate = flag.Int("frame-rate", 30, "the benchmark's frames for each second of the flight")
	deviceMiB = flag.Int("device-memory-mib", 0, "the benchmark's limit on the device's memory")
)

// BenchmarkFlight flies a lap for each iteration, at 1080p with the campaign preset at full width, as fast
// as the device goes. A whole frame is its GPU time, and the CPU's in playback and in Render.
func BenchmarkFlight(b *testing.B) {
	const aspect = 16.0 / 9
	start, with := time.Now(), settings.Campaign()
	with.Scale = 1
	d := must(playback.NewDirector(New(Trees)))
	r := must(engine.New(engine.Config{Width: 1920, Height: 1080, Settings: with, DeviceMemoryMiB: *deviceMiB}))
	defer func() { must(0, r.Close()) }()
	var updates []float64 // By frame.
	draw := func(frame int) engine.Stats {
		start := time.Now()
		f := d.Cue(playback.FrameTime(frame, float64(*frameRate)))
		f.Camera = f.Camera.Fit(aspect)
		must(0, d.Prepare(r, &f, aspect, with))
		updates = append(updates, time.Since(start).Seconds()*1000)
		return must(r.Render(d.World, f.Camera, time.Second/time.Duration(*frameRate)))
	}
	draw(0)
	b.Logf("the first frame is submitted after %.1f s", time.Since(start).Seconds())
	for s := draw(0); s.Frame < 60 || s.BuildingTrees; {
		s = draw(0)
	}

	var gpu, cpu, whole []float64
	for frames := int(flightTime.Seconds()) * *frameRate; b.Loop(); {
		var most engine.Stats
		lap := len(gpu)
		// A frame is reported two later, so each lap's figures start at its cut.
		for frame := lap + min(lap, 2); len(gpu) < lap+frames; frame++ {
			if s := draw(frame); frame >= 2 {
				gpu, cpu, whole = append(gpu, s.GPUMS), append(cpu, s.CPUMS), append(whole, s.GPUMS+s.CPUMS+updates[s.Frame-1])
				most.DeviceBytes, most.TextureBytes = max(most.DeviceBytes, s.DeviceBytes), max(most.TextureBytes, s.TextureBytes)
			}
		}
		var host runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&host)
		b.Logf("at most %d MiB on the device, %d of them textures, and then %d of Go's heap\ngpu: %s\nRender: %s\nframe: %s",
			most.DeviceBytes>>20, most.TextureBytes>>20, host.HeapAlloc>>20, summarize(gpu[lap:]), summarize(cpu[lap:]), summarize(whole[lap:]))
	}
	b.ReportMetric(median(gpu), "gpu-ms")
	b.ReportMetric(median(whole), "frame-ms")
	b.ReportMetric(0, "ns/op")
}

func median(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }

// summarize compares each frame with the median of the eight on either side.
func summarize(times []float64) string {
	const neighbours, limit = 8, 1.3
	var ratios []float64
	over := 0
	for i, t := range times {
		if ratios = append(ratios, t/median(times[max(i-neighbours, 0):min(i+neighbours+1, len(times))])); ratios[i] > limit {
			over++
		}
	}
	worst := slices.Index(ratios, slices.Max(ratios))
	return fmt.Sprintf("median %.1f ms, most %.1f; frame %d takes %.2f times its neighbours, and %d over %v", median(times), slices.Max(times), worst, ratios[worst], over, limit)
}
