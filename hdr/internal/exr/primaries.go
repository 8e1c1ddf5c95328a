package exr

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// chromaticities are the x and y of red, green, blue and white.
type chromaticities [4]mgl32.Vec2

var (
	bt709 = chromaticities{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}
	// bradford takes XYZ to the cone responses in which one white is scaled to another.
	bradford = mgl32.Mat3FromRows(
		mgl32.Vec3{0.8951, 0.2664, -0.1614}, mgl32.Vec3{-0.7502, 1.7135, 0.0367}, mgl32.Vec3{0.0389, -0.0685, 1.0296})
)

func (h *header) readChromaticities(in *cursor) error {
	var own chromaticities
	for i := range own {
		own[i] = mgl32.Vec2{math.Float32frombits(uint32(in.int())), math.Float32frombits(uint32(in.int()))}
	}
	h.hasChromaticities = true
	return h.setPrimaries(own)
}

func (h *header) setPrimaries(own chromaticities) error {
	differ := false
	for i := range own {
		differ = differ || own[i].Sub(bt709[i]).Len() > 1e-3
	}
	if h.toBT709 = nil; !differ {
		return nil
	}
	toBT709 := bt709.toCones().Inv().Mul3(own.toCones())
	if white := toBT709.Mul3x1(mgl32.Vec3{1, 1, 1}); !white.ApproxEqualThreshold(mgl32.Vec3{1, 1, 1}, 1e-2) {
		return errors.New("its chromaticities span no colour space; save it as linear BT.709")
	}
	h.toBT709 = &toBT709
	return nil
}

// toCones takes a colour to cone responses that are 1 for the space's own white.
func (c *chromaticities) toCones() mgl32.Mat3 {
	cones := func(xy mgl32.Vec2) mgl32.Vec3 { return bradford.Mul3x1(xy.Vec3(1 - xy.X() - xy.Y())) }
	primaries, white := mgl32.Mat3FromCols(cones(c[0]), cones(c[1]), cones(c[2])), cones(c[3])
	return mgl32.Diag3(white).Inv().Mul3(primaries).Mul3(mgl32.Diag3(primaries.Inv().Mul3x1(white)))
}
