package engine

import (
	"image"
	"os"
	"slices"
	"testing"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
)

// BenchmarkViewports walks four cameras through Sponza at 1080p, with the default settings. It draws each
// alone over the whole output, and then all at once in its quarters.
func BenchmarkViewports(b *testing.B) {
	world := must(gltf.Load(assettest.Path(b, "scene", "Sponza.gltf")))
	world.Environment.Color = vec3{0.5, 0.6, 0.8}
	world.Add(scene.Sun(vec3{-0.3, -1, -0.1}, 10))
	cameras := []scene.Camera{
		{Eye: vec3{9, 1.7, -0.3}, Target: vec3{-9, 3, -0.3}}, {Eye: vec3{-9, 1.7, -3.9}, Target: vec3{9, 2, -3.5}},
		{Eye: vec3{-8, 1.7, 0.6}, Target: vec3{3, 1.5, -2}}, {Eye: vec3{8, 5.8, 3.3}, Target: vec3{-4, 5, 0}},
	}
	var quarters []Viewport
	for i, camera := range cameras {
		quarters = append(quarters, Viewport{Camera: camera, Area: image.Rect(0, 0, 960, 540).Add(image.Pt(i%2*960, i/2*540))})
	}
	r := must(New(Config{Width: 1920, Height: 1080, CacheDir: os.DevNull}))
	defer func() { check(b, r.Close()) }()
	for b.Loop() {
		var alone float64
		for _, camera := range cameras {
			gpu, _ := walk(r, world, []Viewport{{Camera: camera}})
			b.Logf("from %v alone: %.2f ms", camera.Eye, gpu)
			alone += gpu / float64(len(cameras))
		}
		together, cpu := walk(r, world, slices.Clone(quarters))
		b.ReportMetric(alone, "one-gpu-ms")
		b.ReportMetric(together, "four-gpu-ms")
		b.ReportMetric(cpu, "four-cpu-ms")
		b.ReportMetric(together/alone, "four/one")
	}
}

// walk moves the cameras forward at 1.5 m/s, and returns the median times of a frame.
func walk(r *Renderer, world *scene.Scene, viewports []Viewport) (gpuMS, cpuMS float64) {
	const warm, frames = 60, 120
	var gpu, cpu []float64
	for frame := range warm + frames {
		for i := range viewports {
			c := &viewports[i].Camera
			c.Eye, c.Cut = c.Eye.Add(c.Target.Sub(c.Eye).Normalize().Mul(1.5/60)), frame == 0
		}
		if stats := must(r.RenderViews(world, step, viewports...)); frame >= warm {
			gpu, cpu = append(gpu, stats.GPUMS), append(cpu, stats.CPUMS)
		}
	}
	slices.Sort(gpu)
	slices.Sort(cpu)
	return gpu[frames/2], cpu[frames/2]
}
