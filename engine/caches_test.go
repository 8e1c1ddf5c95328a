package engine

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// thrown is a box that tumbles into the view of fromFront in a second, and a card that swells there.
func thrown(m *scene.Material) *scene.Scene {
	world, sheet, times := uniform(0), card(1, 1), []float32{0, 1}
	sheet.Targets = []scene.MorphTarget{{Positions: slices.Clone(sheet.Positions), Normals: slices.Repeat([]vec3{{0.5, 0, 0}}, len(sheet.Positions))}}
	world.Animations = []scene.Animation{{Tracks: []scene.Track{
		{
			Node: place(world, m, meshgen.Box(1, 0.6, 0.4), 0, 0, 0), Translation: scene.Curve{Seconds: times, Values: []float32{-9, 1, 0, 1, 1, 0}},
			Rotation: scene.Curve{Seconds: times, Values: []float32{0, 0, 0, 1, 0.5, 0.5, 0.5, 0.5}},
		},
		{
			Node: place(world, m, sheet, 0, 0, 0), Translation: scene.Curve{Seconds: times, Values: []float32{-9, 0, 0, -1, 0.5, 0}},
			Weights: scene.Curve{Seconds: times, Values: []float32{0, 1}},
		},
	}}}
	return world
}

func bake(model *scene.Scene) *scene.Mesh {
	return must(geocache.Options{}.Bake(context.Background(), model))
}

// staging adds a wall, and a sun that casts shadows on it.
func staging(world *scene.Scene) *scene.Scene {
	place(world, matte(grey(1)), card(9, 9), 0, 0, -1.5)
	world.Add(scene.Sun(vec3{0.3, -1, -1}, 3))
	return world
}

func TestACacheIsDrawnAsItsSourceIs(t *testing.T) {
	slow.Test(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		source, cached := thrown(matte(vec3{1, 0.3, 0.1})), uniform(0)
		cached.Add(scene.Node{Mesh: bake(source), CacheTiming: scene.CacheTiming{StartSeconds: 5, Speed: 0.5}})
		staging(source)
		staging(cached)
		for _, trial := range [][2]string{{"", ""}, {"", "scale=0.6"}, {"normal", ""}, {"velocity", "scale=0.6"}} {
			// It starts out of view, so its first shadow maps and bounds would not do for the last frame.
			s := shot{world: source, camera: fromFront, view: trial[0], frames: 3, settings: plain(geometry, trial[1])}
			times := []float64{0, 0.8, 0.87}
			s.before = func(frame int, _ *shot) {
				source.SetTime(times[frame])
				cached.SetTime(5 + 2*times[frame])
			}
			want := s.draw(t)
			s.world = cached
			got := s.draw(t)
			s.settings.GeometryCaches = false
			if alike, unlike := psnr(got, want), psnr(s.draw(t), want); alike < 45 || unlike > 30 {
				t.Errorf("%q: the cache matches its source by %.1f dB, and when it is off by %.1f", trial, alike, unlike)
			}
		}
	})
}

func TestACacheAtRestCostsNoShadowMapsAndHasNoVelocity(t *testing.T) {
	world := staging(uniform(0))
	id := world.Add(scene.Node{Mesh: bake(thrown(matte(grey(1))))})
	s := shot{world: world, camera: fromFront, frames: 3}
	from := func(seconds float64) {
		s.before = func(frame int, _ *shot) { world.SetTime(seconds + 0.1*float64(frame)) }
	}
	if from(0.75); s.play(t).ShadowMaps == 0 {
		t.Error("while it plays, no shadow map is drawn")
	}
	if from(0.95); s.play(t).ShadowMaps != 0 {
		t.Error("after its end, shadow maps are still drawn")
	}
	s.view = "velocity"
	ended := s.draw(t)
	check(t, world.Remove(id))
	if _, largest := difference(ended, s.draw(t)); largest > 0.001 {
		t.Errorf("after its end, its velocity differs from a wall's by %g", largest)
	}
}

// BenchmarkCache reports a frame's CPU time with pieces that are played from a cache, and as nodes.
func BenchmarkCache(b *testing.B) {
	for _, pieces := range []int{50, 500, 5000} {
		nodes := must(gltf.Options{FS: fstest.MapFS{"r.glb": {Data: assettest.Rubble(pieces, 4)}}}.Load("r.glb"))
		cached := new(scene.Scene)
		cached.Add(scene.Node{Mesh: bake(nodes), CacheTiming: scene.CacheTiming{Loop: true}})
		for i, world := range []*scene.Scene{cached, nodes} {
			b.Run(fmt.Sprintf("pieces=%d/%s", pieces, []string{"cache", "nodes"}[i]), func(b *testing.B) {
				world.Add(scene.Sun(vec3{-1, -2, -1}, 3))
				r := must(New(Config{Width: effort(128, 1920), Height: effort(72, 1080), Settings: with(settings.Neutral())}))
				var cpu, gpu []float64
				for b.Loop() {
					start := time.Now()
					world.Advance(step)
					posing := time.Since(start).Seconds() * 1000
					cpu = append(cpu, posing+must(r.Render(world, scene.Camera{Eye: vec3{0, 9, 40}}, step)).CPUMS)
					gpu = append(gpu, must(r.Finish())[0].GPUMS)
				}
				check(b, r.Close())
				b.ReportMetric(slices.Sorted(slices.Values(cpu))[len(cpu)/2], "cpu-ms")
				b.ReportMetric(slices.Sorted(slices.Values(gpu))[len(gpu)/2], "gpu-ms")
			})
		}
	}
}
