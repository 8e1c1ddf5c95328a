package ktx2

import (
	"image"
	"os"
	"testing"

	"github.com/keel/keel/asset/internal/imagefile"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/test/assettest"
)

var samples = []string{"bulbs_occlusion-rough-metal", "grill_basecolor-alpha", "hardware_basecolor", "hardware_normal", "steel_occlusion-rough-metal"}

func sample(tb testing.TB, name string) []byte {
	return must(os.ReadFile(assettest.Path(tb, "extensions", "ktx2", name)))
}

func TestSamplesMatchTheirOriginals(t *testing.T) {
	for _, name := range samples {
		var original image.NRGBA
		if err := imagefile.Decode(t.Context(), &original, sample(t, name+".png")); err != nil {
			t.Fatal(err)
		}
		texture, level := must(decode(t.Context(), sample(t, name+".ktx2"))), 0
		for texture.file.levelSize(level).X > original.Rect.Dx() {
			level++
		}
		got := psnr(decodeBC7(must(texture.transcode(t.Context(), level)), original.Rect.Size()).Pix, original.Pix)
		if t.Logf("%s: %.1f dB", name, got); got < 30 {
			t.Errorf("%s is at %.1f dB, want 30", name, got)
		}
	}
}

func BenchmarkSamples(b *testing.B) {
	for name, c := range map[string]struct {
		file    string
		options mip.Options
	}{
		"ETC1S":   {"grill_basecolor-alpha", mip.Options{SRGB: true}},
		"cut-out": {"grill_basecolor-alpha", mip.Options{SRGB: true, AlphaWeighted: true, AlphaCutoff: 0.5}},
		"UASTC":   {"hardware_normal", mip.Options{}},
	} {
		data := sample(b, c.file+".ktx2")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(must(decode(b.Context(), data)).BC7(b.Context(), c.options))
			}
		})
	}
}
