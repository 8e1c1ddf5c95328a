package prefilter

import (
	"cmp"
	"math/bits"

	"github.com/keel/keel/internal/gpu"
)

// Cubes are an environment that is filtered once, outside any frame. Their methods only set commands
// up, and wait for none. The caller must retire those that are not nil, even after an error.
type Cubes struct{ Prefiltered, Irradiance *gpu.Image }

var sampled, stored = gpu.Sampled.Layout(), gpu.StorageWrite.Layout()

// Uniform returns cubes that have one value everywhere.
func Uniform(device *gpu.Device, value float32) (c Cubes, err error) {
	// With mips, like any other: lavapipe would compile shaders again for a cube without them.
	return newCubes(device, gpu.ImageDesc{}, value, 2, 2, 1)
}

// New returns black cubes whose first level has a size.
func New(device *gpu.Device, size int) (Cubes, error) {
	desc := gpu.ImageDesc{Usage: gpu.StorageRead | gpu.StorageWrite | gpu.CopySource}
	return newCubes(device, desc, 0, size, levelsOf(size), irradianceSize)
}

func newCubes(device *gpu.Device, desc gpu.ImageDesc, value float32, size, levels, irradianceSize int) (c Cubes, err error) {
	desc.Format, desc.Cube, desc.Shared = gpu.RGBA16F, true, true
	desc.Name, desc.Width, desc.Height, desc.Levels = "an environment's reflections", size, size, levels
	if c.Prefiltered, err = device.NewFilledTexture(desc, value); err != nil {
		return c, err
	}
	desc.Name, desc.Width, desc.Height, desc.Levels = "an environment's irradiance", irradianceSize, irradianceSize, 1
	c.Irradiance, err = device.NewFilledTexture(desc, value)
	return c, err
}

// FromPanorama filters one whose sampler repeats across it.
func FromPanorama(device *gpu.Device, panorama gpu.Binding) (Cubes, error) {
	m := panorama.Image
	size := min(max(1<<bits.Len(uint(m.Width-1))/4, SmallestSize), largestSize)
	c, err := New(device, size)
	if err != nil {
		return c, err
	}
	return c, c.filter(device, panoramaTree, func(commands *gpu.Commands) {
		commands.Bind(panoramaBinding, panorama)
		commands.Push(gpu.BytesOf(new(samplingOf(m.Width, m.Height, size))))
	})
}

// SetFace copies a picture into the first level. It is taken along the face's axis, with +Y up, or
// toward +Y with -Z up, or toward -Y with +Z up.
func (c Cubes) SetFace(device *gpu.Device, face int, picture gpu.Source) error {
	to := gpu.Source{Image: c.Prefiltered.Part(gpu.Part{Levels: 1, Layer: face, Layers: 1}), Layout: sampled}
	return device.Setup(func(commands *gpu.Commands) { commands.CopyMirrored(to, picture) })
}

// Filter makes the rest from the first level.
func (c Cubes) Filter(device *gpu.Device) error {
	return c.filter(device, cubeTree, func(*gpu.Commands) {})
}

// Close frees them, and does nothing to those that are nil.
func (c Cubes) Close() {
	c.Prefiltered.Close()
	c.Irradiance.Close()
}

// filter builds the tree with a pipeline, to which bind gives what is its own.
func (c Cubes) filter(device *gpu.Device, builder gpu.PipelineDesc, bind func(*gpu.Commands)) error {
	size, builds, convolves := c.Prefiltered.Width, device.StartPipeline(builder), device.StartPipeline(convolution)
	err := cmp.Or(builds.Wait(), convolves.Wait())
	var levels []*gpu.Image
	for i := range c.Prefiltered.Levels {
		levels = append(levels, c.Prefiltered.Part(gpu.Part{Level: i, Levels: 1}))
		err = cmp.Or(err, device.CreateViews(levels[i]))
	}
	if err != nil {
		return err
	}
	tree, err := device.NewBuffer(gpu.BufferDesc{Name: "an environment's tree", Bytes: treeBytes(size), Usage: gpu.StorageRead | gpu.StorageWrite}, gpu.Memory{})
	if err != nil {
		return err
	}
	defer device.Retire(tree)
	return device.Setup(func(commands *gpu.Commands) {
		c.relayOut(commands, sampled, stored)
		commands.Use(builds)
		commands.Bind(targetBinding, gpu.Binding{Image: levels[0]}, gpu.Binding{Buffer: tree})
		bind(commands)
		commands.Dispatch(roots*threadsOfRoot, 1)
		commands.Iterate()
		commands.Use(convolves)
		lobes := lobesOf(size, fine)
		for i, target := range append(levels[1:], c.Irradiance) {
			convolve(commands, target, &lobes[i])
		}
		c.relayOut(commands, stored, sampled)
	})
}

func (c Cubes) relayOut(commands *gpu.Commands, from, to gpu.Layout) {
	for _, m := range [...]*gpu.Image{c.Prefiltered, c.Irradiance} {
		commands.Barriers(gpu.Barrier{Before: gpu.Everything, After: gpu.Everything, Image: m, From: from, To: to})
	}
}
