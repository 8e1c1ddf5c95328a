package engine

import (
	"cmp"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// BenchmarkHitch makes a change as a host should, at 60 fps with no pipeline cache, and reports the
// most that any frame from then on took over the usual. A frame is the calls of SetSettings and
// Render, and the GPU's time. NVIDIA's own cache is turned off by __GL_SHADER_DISK_CACHE=0.
func BenchmarkHitch(b *testing.B) {
	with := func(add func(*scene.Scene)) func() *scene.Scene {
		return func() *scene.Scene { model := &scene.Scene{}; add(model); return model }
	}
	nothing := with(func(*scene.Scene) {})
	b.Run("nothing", func(b *testing.B) { hitch(b, nothing, true, settings.Settings{}) })
	b.Run("first-hair", func(b *testing.B) { hitch(b, with(addHair), true, settings.Settings{}) })
	b.Run("first-decal", func(b *testing.B) { hitch(b, with(addDecal), true, settings.Settings{}) })
	b.Run("preset", func(b *testing.B) { hitch(b, nothing, true, settings.Campaign()) })
	b.Run("loading", func(b *testing.B) {
		path := assettest.Path(b, "scene", "Sponza.gltf")
		hitch(b, func() *scene.Scene { return must(gltf.Load(path)) }, false, settings.Settings{})
	})
}

func hitch(b *testing.B, load func() *scene.Scene, shows bool, next settings.Settings) {
	const warm, calm = 120, 20 // The driver has hitches of its own in a process's first hundred frames.
	var added []float64
	for b.Loop() {
		s, from := yard(), settings.Multiplayer()
		r := must(New(Config{Width: 1920, Height: 1080, Settings: from, CacheDir: os.DevNull}))
		var ready chan *scene.Scene
		var times []float64
		tick := time.NewTicker(step)
		for frame, end := 0, warm+2*calm; frame < end; frame++ {
			if <-tick.C; frame == warm+calm {
				ready = make(chan *scene.Scene, 1)
				go func(ready chan<- *scene.Scene) {
					model := load()
					must(r.Preload(b.Context(), model, PreloadOptions{}))
					ready <- must(model, r.Prepare(b.Context(), cmp.Or(next, from)))
				}(ready)
			}
			start := time.Now()
			select {
			case model := <-ready:
				if ready = nil; shows {
					s.world.Insert(model, scene.Node{})
				}
				check(b, r.SetSettings(cmp.Or(next, from)))
			default:
			}
			stats := must(r.Render(s.world, s.camera, step))
			if times = append(times, time.Since(start).Seconds()*1000); stats.Frame != 0 {
				times[stats.Frame-1] += stats.GPUMS
			}
			if ready != nil {
				end = frame + calm
			}
		}
		tick.Stop()
		check(b, r.Close())
		median := func(first int) float64 { return slices.Sorted(slices.Values(times[first : first+calm]))[calm/2] }
		usual := max(median(warm), median(len(times)-calm)) // The new preset may cost more in every frame.
		added = append(added, slices.Max(times[warm+calm:])-usual)
	}
	slices.Sort(added)
	b.ReportMetric(added[len(added)/2], "median-added-ms")
	b.ReportMetric(added[len(added)-1], "worst-added-ms")
	b.ReportMetric(0, "ns/op")
}
