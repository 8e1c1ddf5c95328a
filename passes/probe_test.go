package passes

import (
	"testing"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// runProbe runs a shader that reads one buffer and writes images, and returns their texels.
func runProbe(t *testing.T, shader string, data []byte, outputs ...graph.Target) (stored [][]byte) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	device, err := gpu.Open(gpu.Options{Validate: true})
	check(err)
	defer func() { check(device.Close()) }()
	input, err := device.NewBufferWith("input", gpu.StorageRead, data)
	check(err)
	defer input.Close()

	var g graph.Graph
	var images []graph.Image
	p := g.Compute("probe", shader, graph.Main)
	bindFixed(p, &gpu.Binding{Buffer: input})
	for i, output := range outputs {
		images = append(images, p.Write(g.Image("output", output.Format, output.Size, graph.Persistent)))
		g.Output(images[i])
	}
	plan, err := g.Compile(device, false)
	check(err)
	runner, err := graph.NewRunner(device, plan)
	check(err)
	defer runner.Close()
	check(runner.Run(1, false))
	for _, m := range images {
		texels, err := runner.Read(m)
		check(err)
		stored = append(stored, texels)
	}
	return stored
}
