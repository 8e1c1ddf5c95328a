// Package imagefile decodes PNG, JPEG and WebP files, which need not be trusted, to 8-bit
// straight alpha. Its errors are worded to follow a file's name.
package imagefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/webp"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// codec reads one kind of image. Going through image.Decode would let the formats that
// the host program happens to import decide what a model may hold.
type codec struct {
	name   string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	// density is the most texels that a byte of a file can hold, given that its header is whole.
	density func(file []byte) int
	levels  levels
}

var (
	pngCodec = codec{"PNG", png.DecodeConfig, png.Decode, pngDensity, fullRange}
	// A JPEG spends at least a bit on each block of 8×8. A flat WebP of any size takes a few bytes.
	jpegCodec = codec{"JPEG", jpeg.DecodeConfig, jpeg.Decode, func([]byte) int { return 8 * 8 * 8 }, fullRange}
	webpCodec = codec{"WebP", webp.DecodeConfig, webp.Decode, func([]byte) int { return math.MaxInt }, videoRange}
)

// open picks a codec by content, since file names and MIME types are often wrong.
func open(data []byte) (codec, io.Reader, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		r, err := pngChunks(data)
		return pngCodec, r, err
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		return jpegCodec, bytes.NewReader(data), nil
	case len(data) >= 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP":
		return webpCodec, bytes.NewReader(data), nil
	}
	return codec{}, nil, errors.New("it is not a PNG, JPEG or WebP image; save it as one of those")
}

// Size decodes only the header. Call it before [Decode], which allocates whatever that claims.
func Size(data []byte) (image.Point, error) {
	c, r, err := open(data)
	if err != nil {
		return image.Point{}, err
	}
	size, err := c.config(r)
	if err != nil {
		return image.Point{}, fmt.Errorf("broken %s: %w", c.name, err)
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > limits.ImageSide {
		return image.Point{}, fmt.Errorf("it is %d×%d; resize it to between 1 and %d on each side", size.Width, size.Height, limits.ImageSide)
	}
	if size.Width*size.Height/c.density(data) > len(data) {
		return image.Point{}, fmt.Errorf("it claims %d×%d texels in only %d bytes", size.Width, size.Height, len(data))
	}
	return image.Pt(size.Width, size.Height), nil
}

// Decode fills result, to which maps may already point.
func Decode(ctx context.Context, result *image.NRGBA, data []byte) (err error) {
	c, r, err := open(data)
	if err != nil {
		return err
	}
	// This may run on a goroutine of a loader's, where the host could not recover for itself.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("broken %s: %v", c.name, cause)
		}
	}()
	decoded, err := c.decode(inputfile.Interruptible(ctx, r))
	if err != nil {
		return fmt.Errorf("broken %s: %w", c.name, err)
	}
	*result = *toNRGBA(decoded, c.levels)
	return nil
}
