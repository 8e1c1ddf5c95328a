package gpu

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// NewTexture returns a sampled image that holds levels, largest first, after the next Send.
// With no levels it has desc.Levels of them, for [Device.WriteTexels] to fill.
func (d *Device) NewTexture(desc ImageDesc, levels [][]byte) (*Image, error) {
	desc.Levels = cmp.Or(len(levels), desc.Levels)
	for level, data := range levels {
		if want := desc.levelBytes(level); len(data) != want {
			return nil, fmt.Errorf("%s: level %d has %d bytes, and needs %d", desc.Name, level, len(data), want)
		}
	}
	return d.newTexture(desc, func(m *Image) error {
		err := d.Setup(func(c *Commands) { c.Barriers(Barrier{After: Everything, Image: m, To: sampled}) })
		for level, data := range levels {
			err = cmp.Or(err, m.EachStrip(level, data, func(at Texels, strip []byte) error { return d.WriteTexels(m, at, strip) }))
		}
		return err
	})
}

// NewFilledTexture returns a sampled image that has one value in every channel, after the next Send.
func (d *Device) NewFilledTexture(desc ImageDesc, value float32) (*Image, error) {
	return d.newTexture(desc, func(m *Image) error { return d.Setup(func(c *Commands) { c.ClearFor(m, value, sampled) }) })
}

// newTexture makes an image to copy to and sample, and retires it again if its first commands cannot be set up.
func (d *Device) newTexture(desc ImageDesc, setUp func(*Image) error) (*Image, error) {
	desc.Usage |= Sampled | CopyTarget
	m, err := d.NewImage(desc, Memory{})
	if err != nil {
		return nil, err
	}
	if err := setUp(m); err != nil {
		d.Retire(m)
		return nil, err
	}
	return m, nil
}

// Texels is a rectangle in one level and layer of an image. In a 3D image, Layer is the slice.
type Texels struct {
	image.Rectangle
	Level, Layer int
}

// EachStrip cuts a whole level, one layer after another, into pieces that are quick to send.
func (m *Image) EachStrip(level int, data []byte, visit func(Texels, []byte) error) error {
	width, height := max(m.Width>>level, 1), max(m.Height>>level, 1)
	blocks := m.Format.blocks
	row := blocks(width) * m.Format.Bytes()
	rows := max(sendBytes/row, 1) * m.Format.blockSide()
	for layer := range int(m.layers() * m.extent(level).Depth) {
		for y := 0; y < height; y += rows {
			at := Texels{image.Rect(0, y, width, min(y+rows, height)), level, layer}
			if err := visit(at, data[(layer*blocks(height)+blocks(y))*row:][:blocks(at.Dy())*row]); err != nil {
				return err
			}
		}
	}
	return nil
}

// WriteTexels sets up a copy of tightly packed rows into a texture.
func (d *Device) WriteTexels(m *Image, at Texels, data []byte) error {
	return d.Setup(func(c *Commands) {
		source, offset, err := c.recorder.stage(data)
		if c.err = cmp.Or(c.err, err); err != nil {
			return
		}
		writing := CopyTarget.Scope(false)
		c.Barriers(Barrier{Everything, writing, m, Sampled.Layout(), CopyTarget.Layout()})
		c.vk.CmdCopyBufferToImage(c.handle, source, m.handle, CopyTarget.Layout(), 1, vk.Plain(c.scratch(), m.region(at, offset)))
		c.Barriers(Barrier{writing, Everything, m, CopyTarget.Layout(), Sampled.Layout()})
	})
}

func (m *Image) corners(level int) [2]vk.Offset3D {
	e := m.extent(level)
	return [2]vk.Offset3D{1: {X: int32(e.Width), Y: int32(e.Height), Z: int32(e.Depth)}}
}

func (m *Image) region(at Texels, offset uint64) vk.BufferImageCopy {
	z := 0
	if m.Depth > 0 {
		z, at.Layer = at.Layer, 0
	}
	return vk.BufferImageCopy{
		BufferOffset: offset, ImageSubresource: m.layer(at.Level, at.Layer),
		ImageOffset: vk.Offset3D{X: int32(at.Min.X), Y: int32(at.Min.Y), Z: int32(z)},
		ImageExtent: vk.Extent3D{Width: uint32(at.Dx()), Height: uint32(at.Dy()), Depth: 1},
	}
}

// Read waits for the device, and returns the first level of an image that is in the given layout.
func (d *Device) Read(m *Image, layout Layout) ([]byte, error) {
	b, err := d.NewBuffer(BufferDesc{Name: "readback", Bytes: m.levelBytes(0), Usage: CopyTarget, Location: Readback}, Memory{})
	if err != nil {
		return nil, err
	}
	defer b.Close()
	err = d.Setup(func(c *Commands) { c.download(Source{m, layout}, b) })
	if err := cmp.Or(err, d.Flush()); err != nil {
		return nil, err
	}
	return slices.Clone(b.Mapped), nil
}

// TexelsOf returns a part of an image with no gaps between its rows, and copies it only if it has some.
func TexelsOf(m *image.NRGBA, part image.Rectangle) []byte {
	row, start := 4*part.Dx(), m.PixOffset(part.Min.X, part.Min.Y)
	if m.Stride == row {
		return m.Pix[start:][:row*part.Dy()]
	}
	texels := make([]byte, 0, row*part.Dy())
	for y := range part.Dy() {
		texels = append(texels, m.Pix[start+y*m.Stride:][:row]...)
	}
	return texels
}

// HasPixels reports whether an image has any texels, and all that its bounds promise.
func HasPixels(m *image.NRGBA) bool {
	size := m.Rect.Size()
	return size.X > 0 && size.Y > 0 && m.Stride >= 4*size.X && len(m.Pix) >= (size.Y-1)*m.Stride+4*size.X
}
