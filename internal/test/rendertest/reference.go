package rendertest

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"testing"

	"github.com/keel/keel/hdr"
)

var updateReferences = flag.Bool("update-references", false, "store what is drawn as the reference images; look at them before you commit")

const (
	whiteNits = 203 // What a linear 1 is encoded as.
	topCode   = 1023
)

// Difference is how far apart two images are, in 10-bit codes of ST 2084. A code is about 1% of the
// light, from 1 nit to 10,000, so a highlight counts as much as a mid-tone.
type Difference struct{ RMS, Largest float64 }

func (d Difference) String() string {
	return fmt.Sprintf("%.2f codes RMS, and %.0f at most", d.RMS, d.Largest)
}

// Within reports whether neither figure is over the limit's. NaN is within no limit.
func (d Difference) Within(limit Difference) bool {
	return d.RMS <= limit.RMS && d.Largest <= limit.Largest
}

// codeOf is NaN for what is no amount of light.
func codeOf(linear float32) float64 {
	if !(linear >= 0) || math.IsInf(float64(linear), 0) {
		return math.NaN()
	}
	return math.Round(topCode * hdr.EncodePQ(min(whiteNits*float64(linear), 10000)))
}

// Compare measures two images of one size.
func Compare(a, b *hdr.Image) (d Difference) {
	for i := range a.Pix {
		gap := math.Abs(codeOf(a.Pix[i]) - codeOf(b.Pix[i]))
		d.RMS, d.Largest = d.RMS+gap*gap, max(d.Largest, gap)
	}
	d.RMS = math.Sqrt(d.RMS / float64(len(a.Pix)))
	return d
}

// MatchReference fails unless an image is within a limit of the one that is stored at a path.
func MatchReference(t testing.TB, path string, got *hdr.Image, limit Difference) {
	t.Helper()
	if *updateReferences {
		Check(t, saveReference(path, got))
	}
	want, err := loadReference(path)
	Check(t, err)
	if got.Width != want.Width || got.Height != want.Height {
		t.Fatalf("the image is %dx%d, and %s is %dx%d", got.Width, got.Height, path, want.Width, want.Height)
	}
	if d := Compare(got, want); d.Within(limit) {
		t.Logf("it differs from %s by %v", path, d)
	} else {
		t.Errorf("it differs from %s by %v; the limit is %v", path, d, limit)
	}
}

// saveReference writes a 16-bit PNG whose high ten bits are the codes.
func saveReference(path string, m *hdr.Image) error {
	encoded := image.NewRGBA64(image.Rect(0, 0, m.Width, m.Height))
	for i := range m.Width * m.Height {
		sample := func(channel int) uint16 { return uint16(codeOf(m.Pix[3*i+channel])) << 6 }
		encoded.SetRGBA64(i%m.Width, i/m.Width, color.RGBA64{sample(0), sample(1), sample(2), math.MaxUint16})
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(file, encoded), file.Close())
}

func loadReference(path string) (*hdr.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	encoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m := hdr.NewImage(encoded.Bounds().Dx(), encoded.Bounds().Dy())
	for i := range m.Width * m.Height {
		r, g, b, _ := encoded.At(i%m.Width, i/m.Width).RGBA()
		for channel, sample := range [...]uint32{r, g, b} {
			m.Pix[3*i+channel] = float32(hdr.DecodePQ(float64(sample>>6)/topCode) / whiteNits)
		}
	}
	return m, nil
}
