package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

// mendChecksums lets a changed PNG chunk reach the code that reads it.
func mendChecksums(file []byte) []byte {
	if !bytes.HasPrefix(file, []byte("\x89PNG")) {
		return file
	}
	file = bytes.Clone(file)
	for at := 8; at+12 <= len(file); {
		end := at + 8 + int(binary.BigEndian.Uint32(file[at:]))
		if end+4 > len(file) {
			break
		}
		binary.BigEndian.PutUint32(file[end:], crc32.ChecksumIEEE(file[at+4:end]))
		at = end + 4
	}
	return file
}

func FuzzDecode(f *testing.F) {
	size := image.Rect(0, 0, 3, 2)
	for _, m := range []image.Image{
		image.NewGray(size), image.NewGray16(size), image.NewNRGBA(size), image.NewNRGBA64(size),
		image.NewPaletted(size, color.Palette{color.Transparent, color.White}),
	} {
		var lossless, lossy bytes.Buffer
		if png.Encode(&lossless, m) != nil || jpeg.Encode(&lossy, m, nil) != nil {
			f.Fatalf("cannot encode a %T", m)
		}
		f.Add(lossless.Bytes())
		f.Add(lossy.Bytes())
	}
	f.Add([]byte("RIFF\x1a\x00\x00\x00WEBPVP8L\r\x00\x00\x00/\x00\x00\x00\x10\a\x10\x11\x11\x88\x88\xfe\a\x00"))
	f.Add([]byte("RIFF\"\x00\x00\x00WEBPVP8 \x16\x00\x00\x000\x01\x00\x9d\x01*\x01\x00\x01\x00\x0e\xc0\xfe%\xa4\x00\x03p\x00\x00\x00\x00"))
	f.Add([]byte("RIFFJ\x00\x00\x00WEBPVP8X\n\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00\x00\x00ALPH\f\x00\x00\x00\x11\a\x10\x11\xfd\x0fDD\xff\x03\x00\x00" +
		"VP8 \x18\x00\x00\x00\x14\x01\x00\x9d\x01*\x01\x00\x01\x00\x00\x00\xfe\x00\x00\r\xc0\x00\xfe\xe6\xb5\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		file = mendChecksums(file)
		size, err := Size(file)
		if assettest.Refused(t, err) || size.X*size.Y > 1<<16 {
			return
		}
		var m image.NRGBA
		if assettest.Refused(t, Decode(t.Context(), &m, file)) {
			return
		}
		if m.Rect != (image.Rectangle{Max: size}) || len(m.Pix) < m.PixOffset(size.X, size.Y-1) {
			t.Fatalf("a header of %v gave %v, in %d bytes", size, m.Rect, len(m.Pix))
		}
	})
}
