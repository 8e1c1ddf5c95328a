package lightmap

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

var white = mgl32.Vec3{1, 1, 1}

// skyAndLamp returns the fit of a bake to its own lighting, in which the lamp has some share.
func skyAndLamp(share float32) *Fit {
	sky := NewSky(nil, white, 1, 0)
	f := NewFit(&Sources{Sky: sky, SkyWeight: (1 - share) / 3, LightStrength: 1, Lights: []Light{{Color: white, Weight: share / 3}}})
	f.SetSettings(&sky, 1)
	f.SetLight(0, white, 0)
	f.Update()
	return f
}

func TestHowMuchOfABakeMayBeWrong(t *testing.T) {
	for _, c := range []struct {
		share, lamp, strength float32
		scale                 float32 // 0 for stale.
	}{
		{0.04, 1, 0, 1}, {0.06, 1, 0, 0}, {0.24, 0, 1, 1}, {0.26, 0, 1, 0},
		{0.97, 1, 2, 2}, {0.97, 1, 0.01, 0}, {0.8, 0.5, 1, 0.5}, {0.5, 100, 0.01, 1},
	} {
		f := skyAndLamp(c.share)
		f.SetSettings(&f.baked.Sky, c.strength)
		f.SetLight(0, white.Mul(c.lamp), 0)
		if f.Update(); (f.Stale != "") != (c.scale == 0) || c.scale != 0 && !f.Scale.ApproxEqualThreshold(white.Mul(c.scale), 1e-5) {
			t.Errorf("%+v gives %v, %q", c, f.Scale, f.Stale)
		}
	}
}

func TestABakeComesBackOnceAFlickerHasEnded(t *testing.T) {
	f := skyAndLamp(0.5)
	for i, lamp := range []float32{0, 1, 0, 1, 0, 1} {
		f.SetLight(0, white.Mul(lamp), 0)
		if f.Update(); (f.Stale == "") != (i == 1) {
			t.Errorf("frame %d says %q", i, f.Stale)
		}
	}
	frames := 1
	for ; f.Stale != "" && frames < 1000; frames++ {
		f.Update()
	}
	if frames != settleFrames {
		t.Errorf("it came back after %d frames", frames)
	}
}

func TestAnEvenPanoramaIsAUniformSky(t *testing.T) {
	uniform := NewSky(nil, white, 2, 0)
	for _, size := range [][2]int{{1, 1}, {6, 3}, {300, 77}} {
		pix := make([]float32, 3*size[0]*size[1])
		for i := range pix {
			pix[i] = 2
		}
		if sky := NewSky(NewSkyMap(size[0], size[1], pix), mgl32.Vec3{}, 1, -33); sky.Mean.Sub(uniform.Mean).Len()+sky.misplaced(&uniform).Len() > 1e-4 {
			t.Errorf("one of %v has mean %v, and %v is misplaced", size, sky.Mean, sky.misplaced(&uniform))
		}
	}
}
