package texture

import (
	"image"
	"testing"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/test/assettest"
)

func FuzzDecode(f *testing.F) {
	payload, err := format.Decode("", Encode(image.NewNRGBA(image.Rect(0, 0, 5, 2)), nil, mip.Options{SRGB: true}))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(payload, uint8(4), uint8(1))
	f.Add(payload[:40], uint8(4), uint8(1))
	f.Fuzz(func(t *testing.T, payload []byte, right, bottom uint8) {
		m := image.NewNRGBA(image.Rect(0, 0, int(right%16)+1, int(bottom%16)+1))
		c, err := Decode("a", format.Encode(payload), Checksum(nil), m.Rect.Max)
		if assettest.Refused(t, err) || c == nil {
			return
		}
		chain := mip.Chain(m, mip.Options{})
		if len(c.Levels) != len(chain) {
			t.Fatalf("%v has %d levels", m.Rect, len(c.Levels))
		}
		for i, level := range chain {
			if len(c.Levels[i]) != bc7.Size(level.Width, level.Height) {
				t.Fatalf("level %d of %v has %d bytes", i, m.Rect, len(c.Levels[i]))
			}
		}
	})
}
