package lighting

import (
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

// BenchmarkSponza bakes coarsely, in the default daylight.
func BenchmarkSponza(b *testing.B) {
	world := must(loadUnbaked(b.Context(), assettest.Path(b, "scene/Sponza.gltf"), false, true))
	for b.Loop() {
		bake(b, Options{Density: 4, Samples: 16, ProbeSpacing: 2}, world)
	}
}
