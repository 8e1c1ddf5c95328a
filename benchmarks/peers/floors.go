package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/settings"
)

// A stage is the passes whose names begin in some ways, and the bytes that they must move, if each
// target is read or written once. Textures and geometry are left out, so no floor is too high.
type stage struct {
	name               string
	prefixes           []string
	perPixel, perTexel float64 // The second is for each texel of the cascades.
}

// A pass belongs to the first of these that fits it.
var stages = []stage{
	{"shadow maps", []string{"shadows", "cull-shadows", "draws-shadows", "depth-pyramid-shadows"}, 0, 4},
	{"upload and culling", []string{"upload", "move", "deform", "cull", "draws", "depth-pyramid", "pick", "tally"}, 4, 0},
	{"visibility", []string{"visibility"}, 8 + 8, 0},
	{"G-buffer", []string{"sort-tiles", "gbuffer"}, 8 + 4*5, 0},
	{"tiles and light bins", []string{"classify", "binning"}, 4 * 3, 0},
	{"SSAO and ambient", []string{"ssao", "reflections"}, 4*2 + 1 + 1 + 4*3 + 8, 0},
	{"GI", []string{"gi-"}, 4*3 + 8 + 8, 0},
	{"other rays", []string{"ssr", "reflected", "sun-", "lamp-"}, 4*3 + 8, 0},
	{"lighting", []string{"lighting"}, 4*5 + 8 + 4, 0},
	{"TAA", []string{"taa"}, 4*3 + 8 + 8, 0},
	{"bloom", []string{"bloom"}, 8 + 3*4.0/3, 0},
	{"output", []string{"present"}, 8 + 1 + 4, 0},
	{"other", []string{""}, 0, 0},
}

func stageOf(pass string) int {
	return slices.IndexFunc(stages, func(s stage) bool {
		return slices.ContainsFunc(s.prefixes, func(prefix string) bool { return strings.HasPrefix(pass, prefix) })
	})
}

func printPasses(out io.Writer, t *timing, with *settings.Settings, bandwidth float64) {
	times, parts := make([]float64, len(stages)), make([][]string, len(stages))
	first := &t.frames[0]
	for i, p := range first.Passes {
		ms, s := t.median(func(s *engine.Stats) float64 { return s.Passes[i].MS }), stageOf(p.Name)
		if times[s] += ms; ms > 0 {
			parts[s] = append(parts[s], fmt.Sprintf("%s %.3f", p.Name, ms))
		}
	}
	pixels, texels := float64(first.SceneSize[0]*first.SceneSize[1]), float64(first.ShadowMaps*with.ShadowSize*with.ShadowSize)
	for i, s := range stages {
		if len(parts[i]) > 0 {
			floor := 1000 * (s.perPixel*pixels + s.perTexel*texels) / bandwidth
			fmt.Fprintf(out, "  %-21s%7.3f, floor %.3f: %s\n", s.name, times[i], floor, strings.Join(parts[i], ", "))
		}
	}
}

// measureBandwidth returns the bytes that a device writes in a second, when it fills
// more than its caches hold.
func measureBandwidth(name string) (_ float64, err error) {
	device, err := gpu.Open(gpu.Options{Name: name})
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(err, device.Close()) }()
	bytes := min(512<<20, int(device.MemoryBytes/16)&^3)
	buffer, err := device.NewBuffer(gpu.BufferDesc{Name: "a buffer to fill", Bytes: bytes, Usage: gpu.CopyTarget}, gpu.Memory{})
	if err != nil {
		return 0, err
	}
	defer buffer.Close()
	recorder, err := device.NewRecorder(2)
	if err != nil {
		return 0, err
	}
	defer recorder.Close()
	fastest := math.Inf(1)
	for range 8 {
		times, err := recorder.Time(func(c *gpu.Commands) {
			c.Timestamp()
			c.Fill(buffer, 0x12345678)
			c.Timestamp()
		})
		if err != nil {
			return 0, err
		}
		fastest = min(fastest, times[1])
	}
	return float64(bytes) / (fastest / 1000), nil
}
