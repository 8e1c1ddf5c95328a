package imagefile

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
)

func TestPNGChunksAreTakenAsTheFormatSays(t *testing.T) {
	want := color.NRGBA{10, 20, 30, 40}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{want})); err != nil {
		t.Fatal(err)
	}
	plain := encoded.Bytes()
	// with adds a chunk, whose checksum is wrong, before another.
	with := func(kind, before string) []byte {
		at := bytes.Index(plain, []byte(before)) - 4
		return slices.Concat(plain[:at], []byte("\x00\x00\x00\x04"+kind+"\x00\x00\x00\x01sum!"), plain[at:])
	}
	for name, c := range map[string]struct {
		file    []byte
		refusal string
	}{
		"damaged profile": {with("iCCP", "PLTE"), ""},
		"damaged text":    {with("tEXt", "IEND"), ""},
		"gamma":           {mendChecksums(with("gAMA", "PLTE")), ""},
		"trailer":         {slices.Concat(plain, []byte("\x00\x00\x00\x00JUNKJUNK")), ""},
		"critical":        {mendChecksums(with("NEWS", "IDAT")), `critical chunk "NEWS"`},
		"from Xcode":      {mendChecksums(with("CgBI", "IHDR")), `critical chunk "CgBI"`},
		"damaged palette": {bytes.Replace(plain, []byte("PLTE\x0a"), []byte("PLTE\x0b"), 1), "checksum"},
		"cut off":         {plain[:len(plain)-16], "broken PNG"},
	} {
		var m image.NRGBA
		_, err := Size(c.file)
		err = cmp.Or(err, Decode(t.Context(), &m, c.file))
		if !strings.Contains(fmt.Sprint(err), cmp.Or(c.refusal, "<nil>")) || err == nil && m.NRGBAAt(0, 0) != want {
			t.Errorf("%s: got %v, %v", name, m.Pix, err)
		}
	}
}

func TestOnlyImpossibleDensityIsRefused(t *testing.T) {
	flat := image.NewGray(image.Rect(0, 0, 1024, 1024))
	var lossless, lossy bytes.Buffer
	if err := cmp.Or((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&lossless, flat), jpeg.Encode(&lossy, flat, &jpeg.Options{Quality: 1})); err != nil {
		t.Fatal(err)
	}
	for _, file := range [][]byte{lossless.Bytes(), lossy.Bytes()} {
		if _, err := Size(file); err != nil {
			t.Error(err)
		}
		if _, err := Size(file[:900]); !strings.Contains(fmt.Sprint(err), "claims 1024×1024 texels in only 900 bytes") {
			t.Errorf("%q: %v", file[:4], err)
		}
	}
}
