package fx

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/data/fxorigin"
)

func TestParticlesAreAsPreciseFarFromTheOrigin(t *testing.T) {
	e := Effect{Life: Range{1, 1}, Emitter: Emitter{Rate: 100, Speed: Range{0.1, 0.2}, Angle: 90}}
	origin, far := mgl64.Vec3{500000.123, 9000, 4000000.456}, play(t, e)
	fxorigin.RunTo(far, origin, 2, mgl32.Ident4(), Wind{})
	got, want := fxorigin.Sprites(far, origin, []Sprite{}, 1), spritesAt(play(t, e), 2, mgl32.Ident4(), Wind{})
	if len(got) != len(want) || len(want) < 90 {
		t.Fatalf("there are %d particles, and %d at the origin", len(got), len(want))
	}
	for i, s := range got {
		near(t, "a particle's error", mgl32.Vec3(s.Position).Sub(want[i].Position).Len(), 0, 1e-3)
	}
	near(t, "a particle's Z in the world", far.Sprites(nil, 1)[0].Position[2], 4000000.5, 0.5)
}
