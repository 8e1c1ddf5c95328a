// Package picture decodes PNG, JPEG and WebP files, which need not be trusted, to 8-bit
// straight alpha. Its errors are worded to follow a file's name.
package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/webp"

	"github.com/keel/keel/internal/inputfile"
)

const maxSide = 16384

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

// Size reads only the header. Call it before [Decode], which allocates whatever that claims.
func Size(data []byte) (image.Point, error) {
	c, err := codecFor(data)
	if err != nil {
		return image.Point{}, err
	}
	size, err := c.config(bytes.NewReader(data))
	if err != nil {
		return image.Point{}, fmt.Errorf("broken %s: %w", c.name, err)
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > maxSide {
		return image.Point{}, fmt.Errorf("it is %d×%d; resize it to between 1 and %d on each side", size.Width, size.Height, maxSide)
	}
	return image.Pt(size.Width, size.Height), nil
}

// Decode fills result, to which maps may already point.
func Decode(ctx context.Context, result *image.NRGBA, data []byte) (err error) {
	c, err := codecFor(data)
	if err != nil {
		return err
	}
	// This may run on a goroutine of a loader's, where the host could not recover for itself.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("broken %s: %v", c.name, cause)
		}
	}()
	decoded, err := c.decode(inputfile.Interruptible(ctx, bytes.NewReader(data)))
	if err != nil {
		return fmt.Errorf("broken %s: %w", c.name, err)
	}
	*result = *toNRGBA(decoded, c.levels)
	return nil
}
