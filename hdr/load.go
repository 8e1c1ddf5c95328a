package hdr

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/keel/keel/internal/exr"
)

// maxPixels is twice a 16k panorama. Run-length coding lets a small file ask for far more.
const maxPixels = 1 << 28

// Load reads a Radiance (.hdr) or OpenEXR (.exr) file, whatever its name ends in. The values are
// finite, not negative, converted to BT.709, and divided by a Radiance file's exposure.
// docs/stage.md lists the kinds of OpenEXR that are read. An error starts with path.
func Load(path string) (*Image, error) {
	m, err := load(path)
	if err == nil {
		return m, nil
	}
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

func load(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return decode(file, maxPixels)
}

func decode(file io.Reader, pixelLimit int) (*Image, error) {
	const byteOrderMark = "\ufeff"
	r := bufio.NewReader(file)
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
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if !isEXR {
		return decodeRadiance(data, pixelLimit)
	}
	size, pix, err := exr.Decode(data, pixelLimit)
	if err != nil {
		return nil, err
	}
	return &Image{Width: size.X, Height: size.Y, Pix: pix}, nil
}
