package hdr

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// maxPixels is twice a 16k panorama. Run-length coding lets a small file ask for far more.
const maxPixels = 1 << 28

// Load reads a Radiance (.hdr) file, whatever its name ends in. The values are divided by
// the file's exposure, and an XYZ file is converted to BT.709. An error starts with path.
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
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(start, []byte(exrMagic)):
		return nil, errors.New("OpenEXR is not read as input; convert it to Radiance .hdr")
	case !bytes.HasPrefix(bytes.TrimPrefix(start, []byte(byteOrderMark)), []byte("#?")):
		return nil, errors.New("not a Radiance .hdr image: it does not start with #?RADIANCE or #?RGBE")
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return decodeRadiance(data, pixelLimit)
}
