package wav

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

func FuzzDecode(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.*")
	for _, name := range names {
		f.Add(read(f, name))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		sound, err := Decode(file)
		if assettest.Refused(t, err) {
			return
		}
		if sound.Rate < MinRate || sound.Rate > MaxRate || len(sound.Samples) > len(file) {
			t.Fatalf("%d bytes gave %d samples at %d Hz", len(file), len(sound.Samples), sound.Rate)
		}
		sound.Samples = sound.Samples[:min(len(sound.Samples), 64)]
		if out := sound.Resample(8000).Samples; slices.ContainsFunc(out, func(x float32) bool { return x != x }) {
			t.Fatalf("resampled, it is %v", out)
		}
	})
}
