package engine

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// BenchmarkStreaming flies low over 1,024 balls at 60 fps. They have 32 PNGs of 4096², which take 2.7 GiB
// whole. A frame is the call of Render and the GPU's time, and its excess is over its neighbours' median.
func BenchmarkStreaming(b *testing.B) {
	var file bytes.Buffer
	check(b, png.Encode(&file, painted(4096, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(y), uint8(x ^ y), 254} })))
	decode := func() (*image.NRGBA, error) {
		m, err := png.Decode(bytes.NewReader(file.Bytes()))
		return m.(*image.NRGBA), err
	}
	world := uniform(0.3)
	world.Add(scene.Sun(vec3{-1, -1.5, -0.5}, 2))
	var meshes []*scene.Mesh
	for range 32 {
		m, bare := matte(grey(1)), &image.NRGBA{Rect: image.Rect(0, 0, 4096, 4096)}
		m.BaseColorMap = scene.Map{Image: bare, Source: &scene.ImageSource{Image: bare, Decode: decode}}
		meshes = append(meshes, meshgen.Mesh(m, meshgen.Sphere(0.42, 12)))
	}
	for i := range 1024 {
		world.Add(scene.Node{Mesh: meshes[(i+i/32*5)%32], Transform: mgl32.Translate3D(float32(i%32), 0.42, -float32(i/32))})
	}
	for name, mib := range map[string]float32{"whole": 0, "512MiB": 512} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				flyOver(b, world, mib)
			}
		})
	}
}

func flyOver(b *testing.B, world *scene.Scene, mib float32) {
	const warm, frames, neighbours = 120, 480, 8
	with := settings.Multiplayer()
	with.Scale, with.GI, with.WorldTextureSize, with.TextureMemoryMiB = 1, false, 4096, mib
	r := must(New(Config{Width: 1920, Height: 1080, Settings: with}))
	defer func() { check(b, r.Close()) }()
	var cpu, gpu, both []float64
	var most, last, arrived uint64
	tick := time.NewTicker(step)
	defer tick.Stop()
	for frame := range warm + frames {
		<-tick.C
		eye := vec3{16.5, 1, -float32(frame) / 60}
		start := time.Now()
		s := must(r.Render(world, scene.Camera{Eye: eye, Target: eye.Add(vec3{0, -0.4, -1}), FieldOfView: 45}, step))
		if took := time.Since(start).Seconds() * 1000; frame >= warm {
			cpu, gpu, both = append(cpu, took), append(gpu, s.GPUMS), append(both, took+s.GPUMS)
			most, arrived = max(most, s.TextureBytes), arrived+s.TextureBytes-min(last, s.TextureBytes)
		}
		last = s.TextureBytes
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	for name, times := range map[string][]float64{"cpu": cpu, "gpu": gpu, "frame": both} {
		var excess float64
		for i, t := range times {
			excess = math.Max(excess, t-median(times[max(i-neighbours, 0):min(i+neighbours+1, len(times))]))
		}
		b.ReportMetric(median(times), name+"-ms")
		b.ReportMetric(excess, name+"-excess-ms")
	}
	b.ReportMetric(float64(most>>20), "most-MiB")
	b.ReportMetric(float64(arrived>>20), "arrived-MiB")
}
