package rendertest

import (
	"testing"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// RunShader runs a shader that reads one buffer and writes images, and returns their texels.
func RunShader(t *testing.T, shader string, data []byte, outputs ...graph.Target) [][]byte {
	return Probe{Shader: shader}.Run(t, data, outputs...)
}

// Probe is such a shader with a texture, whose binding comes last.
type Probe struct {
	Shader  string
	Texture gpu.ImageDesc
	Levels  [][]byte
}

// Run is [RunShader].
func (probe Probe) Run(t *testing.T, data []byte, outputs ...graph.Target) (stored [][]byte) {
	device, err := gpu.Open(gpu.Options{Validate: true})
	Check(t, err)
	defer func() { Check(t, device.Close()) }()
	input, err := device.NewBufferWith("input", gpu.StorageRead, data)
	Check(t, err)
	defer input.Close()

	var g graph.Graph
	var images []graph.Image
	p := g.Compute("test", probe.Shader, graph.Main)
	p.Read(graph.Table(&gpu.Binding{Buffer: input}))
	for i, output := range outputs {
		images = append(images, p.Write(g.Image("output", output.Format, output.Size, graph.Persistent)))
		g.Output(images[i])
	}
	if probe.Levels != nil {
		texture, err := device.NewTexture(probe.Texture, probe.Levels)
		Check(t, err)
		defer texture.Close()
		Check(t, device.Flush())
		p.Sample(graph.Texture(&gpu.Binding{Image: texture}))
	}
	plan, err := g.Compile(device, false)
	Check(t, err)
	runner, err := graph.NewRunner(device, plan)
	Check(t, err)
	defer runner.Close()
	Check(t, runner.Run(1, false))
	for _, m := range images {
		texels, err := device.Read(runner.Result(m))
		Check(t, err)
		stored = append(stored, texels)
	}
	return stored
}
