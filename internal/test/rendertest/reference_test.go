package rendertest

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/keel/keel/hdr"
)

func onePixel(x float32) *hdr.Image { return &hdr.Image{Width: 1, Height: 1, Pix: []float32{x, x, x}} }

func TestHighlightsCountAndNaNFails(t *testing.T) {
	// 1,000 and 4,000 nits are codes 769 and 923.
	if d := Compare(onePixel(1000.0/whiteNits), onePixel(4000.0/whiteNits)); d != (Difference{154, 154}) {
		t.Errorf("two highlights differ by %v", d)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1} {
		if Compare(onePixel(float32(bad)), onePixel(1)).Within(Difference{topCode, topCode}) {
			t.Errorf("%v passes for light", bad)
		}
	}
}

func TestAStoredReferenceKeepsEveryCode(t *testing.T) {
	m, path := hdr.NewImage(topCode+1, 1), filepath.Join(t.TempDir(), "ramp.png")
	for i := range m.Pix {
		m.Pix[i] = float32(hdr.DecodePQ(float64(i/3)/topCode) / whiteNits)
	}
	Check(t, saveReference(path, m))
	MatchReference(t, path, m, Difference{})
}
