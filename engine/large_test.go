package engine

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// field is a sunlit square of cubes, 40 m across, in some number of materials.
func field(cubes, materials int) (s shot, move func(frame, count int)) {
	side := int(math.Ceil(math.Sqrt(float64(cubes))))
	cell := 40 / float32(side)
	meshes := make([]*scene.Mesh, materials)
	for i := range meshes {
		m := matte(vec3{float32(i%7) / 7, 0.5, 0.2})
		m.BaseColorMap.Image, m.AlphaMode = holes(), scene.AlphaMode(i%8/7)
		meshes[i] = meshgen.Mesh(m, meshgen.Box(0.6*cell, 0.6*cell, 0.6*cell))
	}
	at := func(i, frame int) mgl32.Mat4 {
		return mgl32.Mat4{0: 1, 5: 1, 10: 1, 12: float32(i%side)*cell - 20, 13: float32((i+frame)%5) * cell / 4, 14: float32(i/side)*cell - 20, 15: 1}
	}
	world, nodes := uniform(0.3), make([]scene.NodeID, cubes)
	world.Add(scene.Sun(vec3{-1, -2, -0.5}, 2))
	for i := range nodes {
		nodes[i] = world.Add(scene.Node{Mesh: meshes[i%materials], Transform: at(i, 0)})
	}
	return shot{world: world, camera: scene.Camera{Eye: vec3{0, 25, 32}}}, func(frame, count int) {
		for n := range count {
			i := n * (cubes / count)
			_ = world.Move(nodes[i], at(i, frame))
		}
	}
}

// tintAll gives each mesh of a field a tint of its own.
func tintAll(world *scene.Scene, frame int) {
	for id := range world.Meshes(scene.NodeID{}) {
		_ = world.SetAppearance(id, scene.Appearance{Tint: mgl32.Vec4{1, float32((id.Index()+frame)%7) / 7, 0.5, 1}})
	}
}

func TestAFrameIsTheSameOnAnyNumberOfCores(t *testing.T) {
	slow.Test(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eachGeometry(t, func(t *testing.T, geometry string) {
		draw := func(cores int) []float32 {
			runtime.GOMAXPROCS(cores)
			s, move := field(9000, 80)
			s.settings, s.frames, s.before = plain(geometry), 3, func(frame int, _ *shot) {
				move(frame, 9000)
				tintAll(s.world, frame)
			}
			return s.draw(t).Pix
		}
		if !slices.Equal(draw(1), draw(8)) {
			t.Error("one core and eight give different pictures")
		}
	})
}

// BenchmarkCPU reports the median of [Stats.CPUMS], which holds neither the host's changes nor the wait for the GPU,
// and that of the host's changes.
func BenchmarkCPU(b *testing.B) {
	for _, c := range []struct {
		cubes, moving, materials int
		gi                       bool
		also                     string
	}{
		{1000, 0, 1, false, ""}, {100_000, 0, 1, false, ""}, {100_000, 10_000, 1, false, ""}, {100_000, 100_000, 1, false, ""},
		{10_000, 0, 1, false, "tints"}, {100_000, 0, 1000, false, ""}, {100_000, 0, 1, false, "origin-steps"}, {100_000, 100_000, 1, true, ""}, {100_000, 0, 1, true, "origin-steps"},
	} {
		var r *Renderer
		var s shot
		var move func(frame, count int)
		frame := 0
		b.Run(strings.TrimSuffix(fmt.Sprintf("cubes=%d/moving=%d/materials=%d/gi=%t/%s", c.cubes, c.moving, c.materials, c.gi, c.also), "/"), func(b *testing.B) {
			if r == nil {
				with := settings.Campaign()
				with.Scale, with.GI = 1, c.gi
				r = must(New(Config{Width: 1920, Height: 1080, Settings: with}))
				s, move = field(c.cubes, c.materials)
			}
			var host, render []float64
			var all []Stats
			counts := func(i int) bool { return c.also != "origin-steps" || i%10 == 0 }
			for i := range b.N { // With b.Loop, the first number after -cpu would not count.
				start := time.Now()
				frame++
				if move(frame, c.moving); c.also == "origin-steps" && counts(i) {
					s.camera.Origin[0] = 5000 - s.camera.Origin[0]
				}
				if c.also == "tints" {
					tintAll(s.world, frame)
				}
				host = append(host, time.Since(start).Seconds()*1000)
				all = append(all, must(r.Render(s.world, s.camera, step)))
			}
			all = append(all, must(r.Finish())...)
			for i, stats := range all[len(all)-b.N:] {
				if counts(i) {
					render = append(render, stats.CPUMS)
				}
			}
			slices.Sort(host)
			slices.Sort(render)
			b.ReportMetric(render[len(render)/2], "cpu-ms")
			b.ReportMetric(host[len(host)/2], "host-ms")
		})
		if r != nil {
			check(b, r.Close())
		}
	}
}

// BenchmarkFirstFrame reports the time and the memory that it takes to draw many instances.
func BenchmarkFirstFrame(b *testing.B) {
	for _, cubes := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(cubes), func(b *testing.B) {
			for b.Loop() {
				r := must(New(Config{Width: 1920, Height: 1080}))
				s, _ := field(cubes, 1)
				use := func(world *scene.Scene) (ms, heap, device, gpuMS float64) {
					start := time.Now()
					must(r.Render(world, s.camera, step))
					must(r.Finish())
					ms = time.Since(start).Seconds() * 1000
					for range 4 {
						must(r.Render(world, s.camera, step))
					}
					var memory runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&memory)
					last := must(r.Finish())[1]
					return ms, float64(memory.HeapAlloc), float64(last.DeviceBytes), last.GPUMS
				}
				_, emptyHeap, emptyDevice, _ := use(&scene.Scene{})
				ms, heap, device, gpuMS := use(s.world)
				check(b, r.Close())
				b.ReportMetric(ms, "first-frame-ms")
				b.ReportMetric(gpuMS, "gpu-ms")
				b.ReportMetric((heap-emptyHeap)/float64(cubes), "heap-B/instance")
				b.ReportMetric((device-emptyDevice)/float64(cubes), "device-B/instance")
			}
		})
	}
}
