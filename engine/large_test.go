package engine

import (
	"fmt"
	"image/color"
	"math"
	"runtime"
	"slices"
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
	slow.Frames(t)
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

// BenchmarkCPU reports the medians of [Stats.CPUMS], which holds neither the host's changes nor the wait for the GPU,
// of the time that those changes take, and of the GPU's.
func BenchmarkCPU(b *testing.B) {
	overrides := [...]*scene.Material{matte(grey(0.1)), matte(grey(0.9)), matte(grey(0.5))}
	overrides[2].AlphaMode = scene.AlphaMask
	setAll := func(to func(turn int) scene.Appearance) func(*shot, int) {
		return func(s *shot, frame int) {
			for id := range s.world.Meshes(scene.NodeID{}) {
				_ = s.world.SetAppearance(id, to(id.Index()+frame))
			}
		}
	}
	changes := map[string]func(s *shot, frame int){
		"moves":     func(*shot, int) {},
		"tints":     func(s *shot, frame int) { tintAll(s.world, frame) },
		"shadows":   setAll(func(turn int) scene.Appearance { return scene.Appearance{NoShadow: turn%2 == 0} }),
		"layers":    setAll(func(turn int) scene.Appearance { return scene.Appearance{Layers: 1 << (turn % 2)} }),
		"overrides": setAll(func(turn int) scene.Appearance { return scene.Appearance{Material: overrides[turn%2]} }),
		"classes":   setAll(func(turn int) scene.Appearance { return scene.Appearance{Material: overrides[1+turn%2]} }),
		"outlines": setAll(func(turn int) scene.Appearance {
			return scene.Appearance{Outline: color.NRGBA{A: uint8(turn % 2 * 255)}}
		}),
		"origin": func(s *shot, _ int) { s.camera.Origin[0] = 5000 - s.camera.Origin[0] },
	}
	for _, c := range []struct {
		cubes, moving, materials int
		gi                       bool
		change                   string
		every                    int // It comes in one of so many frames, and only those count.
	}{
		{1000, 0, 1, false, "moves", 1}, {100_000, 0, 1, false, "moves", 1}, {100_000, 0, 1000, false, "moves", 1},
		{100_000, 10_000, 1, false, "moves", 1}, {100_000, 100_000, 1, false, "moves", 1}, {100_000, 100_000, 1, true, "moves", 1},
		{100_000, 0, 1, false, "origin", 10}, {100_000, 0, 1, true, "origin", 10}, {10_000, 10_000, 1, false, "moves", 1},
		{10_000, 0, 1, false, "tints", 1}, {10_000, 0, 1, false, "shadows", 1}, {10_000, 0, 1, false, "overrides", 1},
		{10_000, 0, 1, false, "classes", 1}, {10_000, 0, 1, false, "layers", 1}, {10_000, 0, 1, false, "outlines", 1},
	} {
		var r *Renderer
		var s shot
		var move func(frame, count int)
		frame := 0
		b.Run(fmt.Sprintf("cubes=%d/moving=%d/materials=%d/gi=%t/%s", c.cubes, c.moving, c.materials, c.gi, c.change), func(b *testing.B) {
			if r == nil {
				with := settings.Campaign()
				with.Scale, with.GI = 1, c.gi
				r = must(New(Config{Width: 1920, Height: 1080, Settings: with}))
				s, move = field(c.cubes, c.materials)
			}
			var all []Stats
			times := map[string][]float64{}
			for i := range b.N { // With b.Loop, the first number after -cpu would not count.
				if start := time.Now(); i%c.every == 0 {
					frame++
					move(frame, c.moving)
					changes[c.change](&s, frame)
					times["host-ms"] = append(times["host-ms"], time.Since(start).Seconds()*1000)
				}
				all = append(all, must(r.Render(s.world, s.camera, step)))
			}
			all = append(all, must(r.Finish())...)
			for stats := range slices.Chunk(all[len(all)-b.N:], c.every) {
				times["cpu-ms"], times["gpu-ms"] = append(times["cpu-ms"], stats[0].CPUMS), append(times["gpu-ms"], stats[0].GPUMS)
			}
			for unit, ms := range times {
				slices.Sort(ms)
				b.ReportMetric(ms[len(ms)/2], unit)
			}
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
