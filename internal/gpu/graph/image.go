package graph

import "github.com/keel/keel/internal/gpu"

// Size is the size of an image, or of a dispatch.
type Size struct {
	Width, Height int
	// DynamicWidth says that the width in use follows the frame's scale.
	DynamicWidth bool
}

// Divided returns the size in tiles of n × n pixels.
func (s Size) Divided(n int) Size {
	return Size{(s.Width + n - 1) / n, (s.Height + n - 1) / n, s.DynamicWidth}
}

// ImageDesc describes an image of the frame.
type ImageDesc struct {
	Format gpu.Format
	Size   Size
	// Depth, if not zero, makes it a 3D image, which has no layers.
	Depth int
	// Levels is the number of mips, each half the size of the last, rounded down. Zero means 1.
	Levels int
	// Layers, if not zero, makes it an array of that many images or cubes.
	Layers int
	Cube   bool
}

func (d *ImageDesc) sizeAt(level int) Size {
	return Size{max(d.Size.Width>>level, 1), max(d.Size.Height>>level, 1), d.Size.DynamicWidth}
}

// Image is one version of an image, or of a part of it. Writing to any part gives the next version
// of the whole. An older version still serves for the parts that have not been written since.
type Image struct{ handle }

// Level selects one mip of the image, which a shader sees as level 0.
func (m Image) Level(level int) Image { return m.Levels(level, 1) }

// Levels selects a range of mips. A count of zero means all from the first on.
func (m Image) Levels(first, count int) Image {
	m.part.Level, m.part.Levels = first, count
	return m
}

// Layer selects one layer of an array, which a shader sees as a 2D image. Each face of a cube is a layer.
func (m Image) Layer(layer int) Image {
	m.part.Layer, m.part.Layers = layer, 1
	return m
}

// Whole selects all of the image again.
func (m Image) Whole() Image {
	m.part = gpu.Part{}
	return m
}

// Unless has the shaders that sample m read a texture in its place, in the frames in which there is one.
func (m Image) Unless(texture *gpu.Binding) Image {
	m.fixed = texture
	return m
}

// Image declares a 2D image with one level.
func (g *Graph) Image(name string, format gpu.Format, size Size, lifetime Lifetime) Image {
	return g.NewImage(name, ImageDesc{Format: format, Size: size}, lifetime)
}

// NewImage declares an image of any kind.
func (g *Graph) NewImage(name string, desc ImageDesc, lifetime Lifetime) Image {
	return Image{g.add(resource{name: name, ImageDesc: desc, lifetime: lifetime})}
}

// ImageHistory declares an image that each frame writes as current, and the next reads as
// previous. The first frame reads zeros.
func (g *Graph) ImageHistory(name string, format gpu.Format, size Size) (previous, current Image) {
	return g.NewImageHistory(name, ImageDesc{Format: format, Size: size})
}

// NewImageHistory is [Graph.ImageHistory] for an image of any kind.
func (g *Graph) NewImageHistory(name string, desc ImageDesc) (previous, current Image) {
	p, c := g.addPair(resource{name: name, ImageDesc: desc})
	return Image{p}, Image{c}
}

// SizeOf returns the size of the first level that a handle selects.
func (g *Graph) SizeOf(m Image) Size { return g.resources[m.index()].sizeAt(max(m.part.Level, 0)) }
