package hdr

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/keel/keel/hdr/internal/exr"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// LoadOptions adjusts how an image is read. The zero value reads the operating system's files.
type LoadOptions struct {
	// FS holds the file, if it is not nil.
	FS fs.FS
	// Workers is the most goroutines that decode at once. Zero means one for each core, less two
	// if there are more than four.
	Workers int
	// Progress is told the share that is done, rising to 1, on the goroutine that loads.
	Progress func(done float64)
}

// Load reads a Radiance (.hdr) or OpenEXR (.exr) file, whatever its name ends in. The values are
// finite, not negative, converted to BT.709, and divided by a Radiance file's exposure.
// docs/reference/formats.md lists the kinds of OpenEXR that are read. An error starts with path.
func Load(path string) (*Image, error) {
	return LoadOptions{}.LoadContext(context.Background(), path)
}

// LoadContext is [Load] with options. Once ctx is done, it returns an error that wraps ctx's.
func (o LoadOptions) LoadContext(ctx context.Context, path string) (*Image, error) {
	m, err := o.load(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, inputfile.Cause(err))
	}
	o.report(1)
	return m, nil
}

func (o LoadOptions) report(done float64) {
	if o.Progress != nil {
		o.Progress(done)
	}
}

func (o LoadOptions) load(ctx context.Context, path string) (*Image, error) {
	file, err := inputfile.Open(o.FS, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return o.decode(ctx, file, limits.PanoramaPixels)
}

func (o LoadOptions) decode(ctx context.Context, file fs.File, pixelLimit int) (*Image, error) {
	const byteOrderMark = "\ufeff"
	r := bufio.NewReader(inputfile.Interruptible(ctx, file))
	start, err := r.Peek(8)
	isEXR := bytes.HasPrefix(start, []byte(exr.Magic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case !isEXR && !bytes.HasPrefix(bytes.TrimPrefix(start, []byte(byteOrderMark)), []byte("#?")):
		return nil, errors.New("not a Radiance .hdr or OpenEXR image: it starts with neither #?RADIANCE, #?RGBE nor OpenEXR's magic number")
	}
	data, err := inputfile.Slurp(file, r, limits.FileBytes)
	if err != nil {
		return nil, err
	}
	proceed := func(done float64) error {
		if ctx.Err() == nil {
			o.report(done)
		}
		return ctx.Err()
	}
	if !isEXR {
		return decodeRadiance(data, pixelLimit, proceed)
	}
	size, pix, err := exr.Decode(data, pixelLimit, inputfile.Workers(o.Workers), proceed)
	if err != nil {
		return nil, err
	}
	return &Image{Width: size.X, Height: size.Y, Pix: pix}, nil
}
