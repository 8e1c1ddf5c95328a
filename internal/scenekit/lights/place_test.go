package lights

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestAFlatLampFadesOnlyIfItHasACone(t *testing.T) {
	for outer, want := range map[float32]mgl32.Vec2{0: {0, 1}, 60: {2, -1}} {
		l, _ := Place(scene.Light{Kind: scene.Disc, Radius: 1, Intensity: 1, OuterAngle: outer}, mgl32.Ident4())
		if !l.Cone.ApproxEqualThreshold(want, 1e-5) || l.OuterAngle != math.Pi/2 {
			t.Errorf("with an outer angle of %v its cone is %v and it reaches %v radians", outer, l.Cone, l.OuterAngle)
		}
	}
}
