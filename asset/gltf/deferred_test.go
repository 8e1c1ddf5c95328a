package gltf

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/keel/keel/asset/internal/texture"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

func TestDeferredImagesDecodeToWhatALoadGives(t *testing.T) {
	defer func(usual int64) { eagerBytes = usual }(eagerBytes)
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 4))
	for i := range picture.Pix {
		picture.Pix[i] = byte(7 * i)
	}
	png, folder := encodePNG(picture), t.TempDir()
	cooked := write(t, filepath.Join(folder, "oak.texture"), texture.Encode(picture, png, mip.Options{SRGB: true}))
	load := func(f *file, deferred bool) scene.Map {
		s, err := Options{DeferImages: deferred}.Load(write(t, filepath.Join(folder, "model.glb"), f.glb()))
		if err != nil {
			t.Fatal(err)
		}
		return first(s).Material.EmissiveMap
	}
	if m := load(pictured(dataURI(png)), true); m.Source != nil || len(m.Image.Pix) == 0 {
		t.Error("a small model's image is deferred")
	}

	eagerBytes = 0
	withCooked := pictured("").set("images", `[{"uri":%q,"extras":{"cookedTexture":"oak.texture"}}]`, dataURI(png))
	for name, f := range map[string]*file{
		"PNG": pictured(dataURI(png)), "cooked": withCooked, "KTX2": withKTX2(ktx2File(t, "etc1s"), `{"emissiveTexture":{"index":0}}`),
	} {
		want, got := load(f, false), load(f, true)
		if got.Image.Pix != nil || got.Image.Rect != want.Image.Rect || want.Source != nil {
			t.Errorf("%s: deferred, it is %v with %d bytes", name, got.Image.Rect, len(got.Image.Pix))
		}
		if texels, err := got.Texels(); err != nil || !bytes.Equal(texels.Pix, want.Image.Pix) {
			t.Errorf("%s: its texels differ: %v", name, err)
		}
		if name == "PNG" {
			continue
		}
		if levels, err := got.Compressed.Read(); err != nil || got.Compressed.Levels != nil || !reflect.DeepEqual(levels, want.Compressed.Levels) {
			t.Errorf("%s: its blocks differ: %v", name, err)
		}
	}

	m := load(withCooked, true)
	write(t, cooked, texture.Encode(picture, []byte("another file"), mip.Options{SRGB: true}))
	_, ofChanged := m.Compressed.Read()
	_ = os.Remove(cooked)
	_, ofMissing := m.Compressed.Read()
	_, ofBroken := load(pictured(dataURI(png[:len(png)-20])), true).Texels()
	for want, err := range map[string]error{"oak.texture has been cooked anew": ofChanged, "oak.texture: ": ofMissing, "image 0: broken PNG": ofBroken} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
