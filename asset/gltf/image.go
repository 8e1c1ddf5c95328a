package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/webp"
)

const (
	maxImageSide   = 16384
	maxModelTexels = 1 << 31 // 8 GiB.
	// maxTexelsPerByte is as dense as a PNG can be: one bit a texel, at deflate's best of 1032 to 1.
	maxTexelsPerByte = 8 * 1032
)

// imageSource is where an image's bytes are. Images with the same source are one image.
type imageSource struct {
	uri  string
	view ref
}

// codec reads one kind of image. Going through image.Decode would let the formats that
// the host program happens to import decide what a model may hold.
type codec struct {
	name   string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	levels levels
}

// codecFor goes by content, since file names and MIME types are often wrong.
func codecFor(data []byte) (codec, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return codec{"PNG", png.DecodeConfig, png.Decode, fullRange}, nil
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		return codec{"JPEG", jpeg.DecodeConfig, jpeg.Decode, fullRange}, nil
	case len(data) >= 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP":
		return codec{"WebP", webp.DecodeConfig, webp.Decode, videoRange}, nil
	}
	return codec{}, errors.New("it is not a PNG, JPEG or WebP image; save it as one of those")
}

// image returns an image that a job will fill. All headers are checked before any job runs.
func (l *loader) image(r ref) (*image.NRGBA, error) {
	entry, err := find(l.doc.Images, r, "image")
	if err != nil {
		return nil, err
	}
	source := imageSource{entry.URI, entry.BufferView}
	if known, ok := l.images[source]; ok {
		return known, nil
	}
	name := label("image", r.index, cmp.Or(fileName(entry.URI), entry.Name))
	data, err := l.imageBytes(source)
	if err != nil {
		return nil, located(name, err)
	}
	format, err := l.checkImage(data)
	if err != nil {
		return nil, located(name, err)
	}
	result := new(image.NRGBA)
	l.images[source] = result
	l.jobs = append(l.jobs, func() error { return located(name, format.decodeTo(result, data)) })
	return result, nil
}

func (l *loader) imageBytes(source imageSource) ([]byte, error) {
	switch {
	case source.view.set:
		data, _, err := l.view(source.view)
		return data, err
	case source.uri != "":
		return l.folder.read(source.uri)
	}
	return nil, errors.New("it has neither a URI nor a buffer view")
}

// checkImage reads only the header, because a decoder allocates whatever that claims.
func (l *loader) checkImage(data []byte) (codec, error) {
	c, err := codecFor(data)
	if err != nil {
		return c, err
	}
	size, err := c.config(bytes.NewReader(data))
	if err != nil {
		return c, fmt.Errorf("broken %s: %w", c.name, err)
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > maxImageSide {
		return c, fmt.Errorf("it is %d×%d; resize it to between 1 and %d on each side", size.Width, size.Height, maxImageSide)
	}
	texels := size.Width * size.Height
	if l.texels += int64(texels); l.texels > maxModelTexels {
		return c, errors.New("with it, the model's images pass 8 GiB; make them smaller")
	}
	// A flat WebP can honestly be denser than any PNG, so the budget has the last word.
	if texels/maxTexelsPerByte > len(data) && l.budget.spend(texels, 4) != nil {
		return c, fmt.Errorf("it claims %d×%d texels in only %d bytes", size.Width, size.Height, len(data))
	}
	return c, nil
}

func (c codec) decodeTo(result *image.NRGBA, data []byte) (err error) {
	// This runs on a goroutine of the loader's, where the host could not recover for itself.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("broken %s: %v", c.name, cause)
		}
	}()
	decoded, err := c.decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("broken %s: %w", c.name, err)
	}
	*result = *toNRGBA(decoded, c.levels)
	return nil
}
