package gltf

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"testing"
)

// Each is 2×2 texels of (240, 20, 30), encoded by libwebp. The first and last have alpha 128.
const (
	losslessWebP   = "data:image/webp;base64,UklGRh4AAABXRUJQVlA4TBEAAAAvAUAAEAdQisLXo4CBiOh/AAA="
	lossyWebP      = "data:image/webp;base64,UklGRkIAAABXRUJQVlA4IDYAAAAQAgCdASoCAAIAAAAAJaACdLoB+AH6AAPIAP7+67y/+12LgNwP/tdr//qi5WFysLn/6n6AAAA="
	lossyAlphaWebP = "data:image/webp;base64,UklGRmIAAABXRUJQVlA4WAoAAAAQAAAAAQAAAQAAQUxQSAUAAAAAgICAgABWUDggNgAAABACAJ0BKgIAAgAAAAAloAJ0ugH4AfoAA8gA/v7rvL/7XYuA3A/+12v/+qLlYXKwuf/qfoAAAA=="
)

// pictured returns a triangle whose emissive map is at uri.
func pictured(uri string) *file {
	return triangle().material(`{"emissiveTexture":{"index":0}}`).set("images", `[{"uri":%q}]`, uri)
}

// claiming returns a small PNG whose header gives another size.
func claiming(width, height uint32) string {
	data := encodePNG(image.NewGray(image.Rect(0, 0, 1, 1)))
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return dataURI(data)
}

func within(a, b color.NRGBA, tolerance uint8) bool {
	gap := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B), gap(a.A, b.A)) <= tolerance
}

func TestImageFormats(t *testing.T) {
	red, faint, hidden := color.NRGBA{240, 20, 30, 255}, color.NRGBA{240, 20, 30, 128}, color.NRGBA{240, 20, 30, 0}
	size := image.Rect(0, 0, 2, 2)
	flat, deep := image.NewNRGBA(size), image.NewNRGBA64(size)
	draw.Draw(flat, size, image.NewUniform(red), image.Point{}, draw.Src)
	deep.SetNRGBA64(1, 1, color.NRGBA64{240 * 257, 20*257 - 128, 30*257 + 128, 0})
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, flat, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		uri       string
		want      color.NRGBA
		tolerance uint8
	}{
		"PNG":                      {dataURI(encodePNG(flat)), red, 0},
		"transparent 16-bit PNG":   {dataURI(encodePNG(deep)), hidden, 0},
		"transparent paletted PNG": {dataURI(encodePNG(image.NewPaletted(size, color.Palette{hidden}))), hidden, 0},
		"JPEG":                     {dataURI(photo.Bytes()), red, 1},
		"lossless WebP":            {losslessWebP, faint, 0},
		"lossy WebP":               {lossyWebP, red, 2},
		"lossy WebP with alpha":    {lossyAlphaWebP, faint, 2},
	} {
		if got := first(pictured(c.uri).load(t)).Material.EmissiveMap.Image.NRGBAAt(1, 1); !within(got, c.want, c.tolerance) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOnlyUsedImagesAreDecodedAndOnlyOnce(t *testing.T) {
	f := triangle().material(`{"emissiveTexture":{"index":0},"occlusionTexture":{"index":1}}`)
	view := f.view(encodePNG(image.NewGray(image.Rect(0, 0, 5, 3))), "")
	m := first(f.set("images", `[{"uri":"missing.png"},{"bufferView":%d},{"bufferView":%[1]d}]`, view).
		set("textures", `[{"source":1},{"source":0,"extensions":{"EXT_texture_webp":{"source":2}}}]`).
		push("materials", `{"emissiveTexture":{"index":2}}`).push("textures", `{"source":0}`).load(t)).Material
	wantNear(t, "size", m.EmissiveMap.Image.Rect, image.Rect(0, 0, 5, 3))
	if m.EmissiveMap.Image != m.OcclusionMap.Image {
		t.Error("one image was decoded twice")
	}
}
