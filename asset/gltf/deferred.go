package gltf

import (
	"bytes"
	"context"
	"fmt"
	"image"

	"github.com/keel/keel/asset/internal/imagefile"
	"github.com/keel/keel/asset/internal/ktx2"
	"github.com/keel/keel/asset/internal/texture"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

// eagerBytes of images are decoded even with DeferImages, so that a small model is checked whole as it loads.
var eagerBytes int64 = 64 << 20

// The functions that are made here outlive the load, so they must not hold on to its loader or its buffers.

func (l *loader) defers(size image.Point) bool {
	return l.options.DeferImages && 4*(l.texels+int64(size.X*size.Y)) > eagerBytes
}

// deferImage gives an image its size, and a source in place of its texels.
func (l *loader) deferImage(m *image.NRGBA, size image.Point, data []byte, name string) {
	data = bytes.Clone(data)
	m.Rect, m.Stride = image.Rectangle{Max: size}, 4*size.X
	l.sources[m] = &scene.ImageSource{Image: m, Decode: func() (*image.NRGBA, error) {
		if ktx2.Is(data) {
			t, err := decodeKTX2(data)
			if err != nil {
				return nil, located(name, err)
			}
			return t.Image, nil
		}
		texels := new(image.NRGBA)
		return texels, located(name, imagefile.Decode(context.Background(), texels, data))
	}}
	if b := l.basis[m]; b != nil {
		b.deferred = func(options mip.Options) ([][]byte, error) {
			t, err := decodeKTX2(data)
			if err != nil {
				return nil, located(name, err)
			}
			return t.BC7(context.Background(), options)
		}
	}
}

func decodeKTX2(data []byte) (*ktx2.Texture, error) {
	file, err := ktx2.Open(data)
	if err != nil {
		return nil, err
	}
	return file.Decode(context.Background())
}

// deferCooked has a cooked texture, which was the last file to be read, read again whenever it is needed.
func (l *loader) deferCooked(c *scene.Compressed, uri string, checksum uint32, size image.Point) {
	read, name, was := l.folder.readLater(uri), oneLine(uri), *c
	was.Levels = nil
	c.Levels, c.Read = nil, func() ([][]byte, error) {
		file, err := read()
		if err != nil {
			return nil, located(name, err)
		}
		now, err := texture.Decode(name, file, checksum, size)
		if err != nil {
			return nil, err
		}
		if now == nil || now.SRGB != was.SRGB || now.Normals != was.Normals {
			return nil, fmt.Errorf("%s has been cooked anew since the model was loaded; load that again", name)
		}
		return now.Levels, nil
	}
}
