package bakefile

import (
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/scene"
)

func TestVersion1KnowsItsPanoramaAtAnyStrength(t *testing.T) {
	spot := func(x int, radiance float32) scene.Environment {
		m := hdr.NewImage(16, 8)
		m.Set(x, 2, [3]float32{radiance, radiance, radiance})
		return scene.Environment{Panorama: m}
	}
	baked, want := momentsOf(spot(3, 8)), SkyOf(spot(3, 8), 1, 0)
	if got := baked.sky(spot(3, 2)); got != want {
		t.Errorf("under a dimmer one, its mean is %v, want %v and the same shape", got.Mean, want.Mean)
	}
	if got := baked.sky(spot(9, 8)); got != (lightmap.Sky{Mean: baked[0]}) {
		t.Error("it took the shape of another panorama")
	}
}
